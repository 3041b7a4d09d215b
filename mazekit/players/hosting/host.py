"""The process in which a user's class or object plays, beside the simulator.

It speaks JSON lines with `ClassRunner`. What the player prints goes to standard error.
"""

import contextlib
import fcntl
import json
import mmap
import os
import pickle
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import asdict
from types import TracebackType
from typing import BinaryIO

from mazekit.errors import InputError, InternalError, printable
from mazekit.files import MEGABYTE
from mazekit.game import simulate
from mazekit.game.board import Board, mid_game_board
from mazekit.game.result import GameResult, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import State
from mazekit.game.words import COINS, DICE, Action, Coin, Die
from mazekit.kernels.jit import worth_compiling
from mazekit.players.entrants.loading import Code
from mazekit.players.hosting.processes import own_peak_bytes, restart_own_peak
from mazekit.players.hosting.sandbox import FIRST_FREE_DESCRIPTOR
from mazekit.players.hosting.seeding import IMPORT_SEED, seed_generators
from mazekit.players.hosting.stderr import END_OF_QUERY

_END = b"\xff"
_MOST_FILLED = 1 << 24


def unnamed_file() -> BinaryIO:
    """For a host to inherit."""
    in_memory = hasattr(os, "memfd_create")
    with os.fdopen(os.memfd_create("maze")) if in_memory else tempfile.TemporaryFile() as file:
        return os.fdopen(fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR), "w+b")


class SharedChoices:
    """A game's choices in memory that a host shares with its runner, so they survive its death.

    A byte for each query, and then `_END`. A count would cost a second write each query.
    """

    def __init__(self, descriptor: int, max_queries: int) -> None:
        os.ftruncate(descriptor, max_queries + 1)
        self._memory = mmap.mmap(descriptor, max_queries + 1)
        self._is_filled = max_queries <= _MOST_FILLED
        self._used = max_queries + 1 if self._is_filled else 1

    def clear(self) -> None:
        """The runner's, before each game."""
        self._memory[: self._used] = _END * self._used

    def take(self) -> bytes:
        """The runner's, after each game."""
        choices = self.so_far()
        self._used = len(choices) + 1
        return choices

    def so_far(self) -> bytes:
        return self._memory[: self._memory.find(_END, 0)]

    def recorder(self) -> Callable[[int], object]:
        """The host's, for one game."""
        self._memory.seek(0)
        return self._memory.write_byte if self._is_filled else self._record_and_move_end

    def _record_and_move_end(self, choice: int) -> None:
        self._memory[self._memory.tell() + 1] = _END[0]
        self._memory.write_byte(choice)


_STDERR = 2


class Host:
    def __init__(self) -> None:
        self._requests, self._answers = os.fdopen(os.dup(0)), os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._pid = os.getpid()
        self._own_bytes = 0
        """What the simulator holds, which is not charged to the player."""
        self._resting_bytes = 0
        self._has_kernels = False

    def answer(self, message: object) -> None:
        os.write(self._answers, json.dumps(message).encode() + b"\n")

    def serve(self, code_descriptor: int, choices_descriptor: int) -> None:
        max_queries = json.loads(self._requests.readline())
        self._choices = SharedChoices(choices_descriptor, max_queries)
        with os.fdopen(code_descriptor, "rb") as file:
            code: Code = pickle.load(file)
        seed_generators(IMPORT_SEED)
        self._own_bytes = restart_own_peak()
        self.answer({"own_bytes": self._own_bytes})
        try:
            self._make = code.load()
        except InputError as error:
            self.answer({"refusal": str(error)})
            return
        self.answer({})
        board = None
        for line in self._requests:
            request = json.loads(line)
            if request:
                fields, dice_key, seed, marks_queries = request
                board = mid_game_board(*fields) if fields else board
                assert board
                self._play(board, GameSeeds(dice_key, seed), max_queries, marks_queries)
            else:
                self._load_kernels()

    def _load_kernels(self) -> None:
        """Between two games, so that neither is charged the time or the memory."""
        before = restart_own_peak()
        simulate.load_kernels()
        self._own_bytes += restart_own_peak() - before
        self._has_kernels = True
        self.answer({"own_bytes": self._own_bytes})

    def _play(self, board: Board, seeds: GameSeeds, max_queries: int, marks_queries: bool) -> None:
        record = self._choices.recorder()
        record = _marking(record) if marks_queries else record
        started = time.process_time()
        seed_generators(seeds.player)
        try:
            result = simulate.play(
                board, self._make(), seeds, max_queries, record, may_compile=False
            )
        except InternalError:
            raise
        except BaseException as error:
            self._leave_if_forked()
            result = self._lost(error, board, seeds)
        self._leave_if_forked()
        _flush()
        cpu_seconds, peak = time.process_time() - started, own_peak_bytes()
        if peak > self._resting_bytes + MEGABYTE:  # or it would count for the next game too
            self._resting_bytes = restart_own_peak()
        self.answer(
            {
                "result": asdict(result),
                "cpu_seconds": cpu_seconds,
                "peak_bytes": max(0, peak - self._own_bytes),
                "wants_kernels": not self._has_kernels and worth_compiling(),
            }
        )

    def _leave_if_forked(self) -> None:
        if os.getpid() != self._pid:
            os._exit(0)

    def _lost(self, error: BaseException, board: Board, seeds: GameSeeds) -> GameResult:
        choices = self._choices.so_far()
        if isinstance(error, PlayerError):
            return error.as_result(len(choices))
        trace = _without_our_frames(error)
        if trace is None or _is_ours(trace):
            _check_simulator(board, seeds, choices)
        lines = traceback.format_exception(type(error), error, trace)
        _flush()
        with contextlib.suppress(OSError):
            os.write(_STDERR, printable("".join(lines)).encode())
        try:
            raised = printable(f"{type(error).__name__}: {error!s:.200}")
        except Exception:  # its __str__ is the player's code too
            raised = type(error).__name__
        message = f"query {len(choices) + 1}: expected a choice, but it raised {raised}"
        return GameResult(len(choices), Outcome.CRASHED, message)


def _marking(record: Callable[[int], object]) -> Callable[[int], None]:
    def record_and_mark(choice: int) -> None:
        record(choice)
        _flush()
        os.write(_STDERR, END_OF_QUERY)

    return record_and_mark


def _flush() -> None:
    try:  # noqa: SIM105 (suppress is slow, and this may run for each query)
        sys.stderr.flush()
    except Exception:
        pass


class _Scripted:
    def __init__(self, choices: Iterator[int]) -> None:
        self._choices = choices

    def choose_coin(self, state: State) -> Coin:
        coin, self._die = divmod(next(self._choices, 0), 2)
        return COINS[coin]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[self._die]


def _check_simulator(board: Board, seeds: GameSeeds, choices: bytes) -> None:
    """The same game without the player's code, and one more query. What that raises is ours."""
    simulate.play(board, _Scripted(iter(choices)), seeds, len(choices) + 1, may_compile=False)


def _is_ours(trace: TracebackType) -> bool:
    return str(trace.tb_frame.f_globals.get("__name__")).startswith(("mazekit.", "numba.", "numpy"))


def _without_our_frames(error: BaseException) -> TracebackType | None:
    trace, ours = error.__traceback__, (__file__, simulate.__file__)
    while trace and trace.tb_frame.f_code.co_filename in ours:
        trace = trace.tb_next
    return trace


if __name__ == "__main__":
    host = Host()
    try:
        host.serve(*map(int, sys.argv[1:]))
    except Exception:
        host.answer({"failure": traceback.format_exc()[-2000:]})
