"""The judge's one game, with a player that it starts or with one that another tool started."""

import contextlib
import math
import os
import shlex
import shutil
import sys

from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits, PlayerError
from mazekit.game.seeds import game_seeds
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.entrants.program import PROGRAM_PREFIX
from mazekit.players.hosting.link import Link
from mazekit.players.hosting.meter import WallClock
from mazekit.players.sources.languages import LANGUAGES, extension_of
from mazekit.progress import Silent
from mazekit.protocol.judge import judge_game
from mazekit.tournaments.ready import as_in_project, ready
from mazekit.tournaments.setup.settings import Settings


def judge_solution(board: Board, seed: int, limits: Limits, solution: list[str]) -> GameResult:
    """`solution` is a command, or a source file that cannot be run as it is, with its arguments."""
    settings = as_in_project(Settings())
    is_source = extension_of(solution[0]) in (settings.languages or LANGUAGES)
    prefix = "" if is_source and not shutil.which(solution[0]) else PROGRAM_PREFIX
    named = parse_entrant(prefix + shlex.join(solution), name="solution")
    entrant = ready(named, settings, Silent(), [board])
    with entrant.runner(limits, echo=True) as runner:
        return runner.play(board, game_seeds(seed, board))


def judge_standard_streams(
    board: Board, seed: int, max_queries: int, seconds: float | None
) -> GameResult:
    incoming, outgoing = sys.stdin.fileno(), sys.stdout.fileno()
    was_blocking = os.get_blocking(outgoing)
    try:
        link = Link(incoming, outgoing, WallClock(seconds or math.inf))
        dice_key = game_seeds(seed, board).dice_key
        result, last_message = judge_game(board, dice_key, max_queries, link.ask, link.run_compiled)
        with contextlib.suppress(PlayerError):
            link.send(last_message)
        return result
    finally:
        os.set_blocking(outgoing, was_blocking)
