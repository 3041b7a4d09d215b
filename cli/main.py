"""The entry point. It imports next to nothing until Ctrl-C and the streams are taken care of."""

import gc
import os
import sys
from typing import NoReturn

from mazekit.cli.exits import BAD_INPUT, INTERRUPTED, failure_message
from mazekit.cli.interrupts import Interrupts
from mazekit.cli.streams import guard_streams, lost_output


def main() -> NoReturn:
    interrupts = Interrupts()
    try:
        try:
            interrupts.install()
            _run()
        finally:
            interrupts.finish()
    except BaseException as error:
        gc.freeze()  # spares the exit a last collection
        sys.exit(_exit_code(error, interrupts.has_arrived))


def _run() -> NoReturn:
    guard_streams()
    # The work is spread over processes; a pool of BLAS threads in each would only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # importing and compiling make many objects and little garbage
    from mazekit.cli.group import maze

    maze.main(prog_name="maze")


def _exit_code(error: BaseException, was_interrupted: bool) -> int | str | None:
    if not isinstance(error, SystemExit):
        # An interrupt may come out of an import or a compiler as any other exception.
        if was_interrupted or isinstance(error, KeyboardInterrupt):
            print("Interrupted.", file=sys.stderr)
            return INTERRUPTED
        print(f"Error: {failure_message(error)}", file=sys.stderr)
        return BAD_INPUT
    if lost := lost_output():
        print(f"Error: standard output: cannot write it: {lost.strerror}", file=sys.stderr)
        return error.code or BAD_INPUT
    return error.code
