"""The process in which a user's class plays, beside the simulator.

It speaks JSON lines with `ClassRunner`. What the class prints goes to standard error.
"""

import json
import os
import random
import resource
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import psutil

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Outcome, PlayerError
from mazekit.game.seeds import GameSeeds
from mazekit.game.simulate import Recorder, play
from mazekit.game.state import State, Strategy
from mazekit.game.words import Action, Direction
from mazekit.strategies.entrants.loading import load_class, modules_under
from mazekit.strategies.uniform import Uniform


def serve(path: Path, class_name: str, parameters: dict[str, Any]) -> None:
    requests, answers = _take_over_pipes()

    def answer(message: object) -> None:
        answers.write(json.dumps(message) + "\n")
        answers.flush()

    _load_kernels()
    resident, peak_before = psutil.Process().memory_info().rss, _peak_bytes()
    try:
        make = load_class(path, class_name, parameters)
    except InputError as error:
        answer({"error": str(error)})
        return
    answer({"resident": resident, "files": modules_under(path.parent)})
    board = None
    for line in requests:
        fields, luck, seed, max_queries, recording = json.loads(line)
        board = Board(*fields) if fields else board
        assert board
        seeds = GameSeeds(luck, seed)
        result = _guarded_game(make, board, seeds, max_queries, answer if recording else None)
        answer([result.queries, result.outcome, result.message, _peak_bytes() - peak_before])


def _take_over_pipes() -> tuple[Any, Any]:
    pipes = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def _load_kernels() -> None:
    """So that the first game is not charged for it."""
    board = Board(("...",) * 3, (2, 2), (1, 1))
    play(board, Uniform(), GameSeeds(0, 0), max_queries=1)
    State(board).after(Action.RAM, Direction.S)


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _guarded_game(
    make: Callable[[], Strategy],
    board: Board,
    seeds: GameSeeds,
    max_queries: int,
    record: Recorder | None,
) -> GameResult:
    # A class that uses the global generators then repeats its games too.
    random.seed(seeds.player)
    np.random.seed(seeds.player % 2**32)
    try:
        return play(board, make(), seeds, max_queries, record)
    except BaseException as error:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        queries = _queries_done(frames)
        if isinstance(error, PlayerError):
            return GameResult(queries, error.outcome, str(error))
        traceback.print_exception(error.with_traceback(_without_our_frames(error)))
        raised = f"{type(error).__name__}: {error!s:.200}"
        message = f"query {queries + 1}: expected a choice, but it raised {raised}"
        return GameResult(queries, Outcome.CRASHED, message)


def _queries_done(frames: list[FrameType]) -> int:
    return next((int(f.f_locals.get("queries", 0)) for f in frames if f.f_code is play.__code__), 0)


def _without_our_frames(error: BaseException) -> Any:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code in (_guarded_game.__code__, play.__code__):
        trace = trace.tb_next
    return trace


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2], json.loads(sys.argv[3]))
