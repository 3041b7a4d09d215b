"""`maze bot`"""

import contextlib
import os
import sys
from io import BufferedIOBase
from typing import cast

import click

from mazekit.cli.options import whole
from mazekit.errors import InputError
from mazekit.game.board import Board


@click.command("bot")
@click.argument("strategy")
@click.option(
    "--seed",
    type=whole("seed"),
    envvar="MAZE_SEED",
    default=0,
    help="The player's own random stream.  [default: MAZE_SEED, or 0]",
)
def command(strategy: str, seed: int) -> None:
    """Play one game over the contest protocol.

    STRATEGY is a built-in or FILE.py:Class. It reads the judge on standard input and answers on
    standard output. Exit 2 if the judge breaks the rules.
    """
    from mazekit.cli.output.progress import ProgressBar
    from mazekit.game.state import Strategy
    from mazekit.protocol.player import play_as_bot
    from mazekit.strategies.entrants.entrant import parse_entrant

    entrant, answers = parse_entrant(strategy), sys.stdout.fileno()

    def strategy_for(board: Board) -> Strategy:
        with ProgressBar("step") as bar:
            entrant.prepare([board], bar)
        return make()

    def say(word: str) -> None:
        try:
            os.write(answers, f"{word}\n".encode())
        except BrokenPipeError:
            raise InputError("it stopped listening before the game was won") from None

    # What a user's class prints must not reach the judge.
    with contextlib.redirect_stdout(sys.stderr):
        make = entrant.maker()
        play_as_bot(strategy_for, seed, cast(BufferedIOBase, sys.stdin.buffer), say)
