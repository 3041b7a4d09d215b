"""The exit codes that scripts rely on, where 0 is done, and what to say of an exception."""

import os
import traceback
from pathlib import Path

from mazekit.errors import InputError, InternalError, printable

ANSWER_IS_NO = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130


_DEBUG = "MAZE_DEBUG"


def failure_message(error: BaseException) -> str:
    if os.environ.get(_DEBUG):
        return printable("".join(traceback.format_exception(error)).rstrip())
    if isinstance(error, InputError):
        return printable(str(error))
    if isinstance(error, OSError) and error.strerror:
        return printable(f"{error.filename or 'input or output'}: {error.strerror}")
    if isinstance(error, MemoryError):
        return "this machine ran out of memory"
    cause = str(error) if isinstance(error, InternalError) else repr(error)
    frames = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1:]
    place = "".join(f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in frames)
    return printable(f"maze itself failed: {cause:.500}{place}. Set {_DEBUG}=1 to see more.")
