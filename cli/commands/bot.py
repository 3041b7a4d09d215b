"""`maze bot`"""

import contextlib
import os
import sys
import traceback
from io import BufferedIOBase
from typing import cast

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.options import Checked
from mazekit.errors import InputError, printable
from mazekit.game.board import Board
from mazekit.game.state import Strategy
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.entrants.python import PythonEntrant
from mazekit.players.hosting.seeding import HASH_SEED, IMPORT_SEED, seed_generators
from mazekit.progress import ProgressBar
from mazekit.protocol.player import play_as_bot
from mazekit.tournaments.setup.settings import KEYS


@click.command("bot")
@click.argument("strategy")
@click.option(
    "--seed",
    type=Checked("integer", KEYS["seed"].read),
    envvar="MAZE_SEED",
    default=0,
    help="The player's own random stream.  [default: MAZE_SEED, or 0]",
)
def command(strategy: str, seed: int) -> None:
    """Play one game over the contest protocol.

    STRATEGY is a built-in or FILE.py:Class. It reads the judge on standard input and answers on
    standard output. Exit 2 if the judge breaks the rules.
    """
    entrant = parse_entrant(strategy)
    is_class = isinstance(entrant, PythonEntrant)
    if is_class and os.environ.get("PYTHONHASHSEED") != HASH_SEED and os.name == "posix":
        again = [sys.executable, "-P", "-m", "mazekit", "bot", f"--seed={seed}", "--", strategy]
        os.execve(sys.executable, again, {**os.environ, "PYTHONHASHSEED": HASH_SEED})
    # What a user's class prints, even from compiled code, must not reach the judge.
    answers = os.dup(1)
    os.dup2(2, 1)

    def strategy_for(board: Board) -> Strategy:
        if not is_class:
            with ProgressBar("step") as bar:
                entrant.ready([board], bar)
        seed_generators(seed)
        return make()

    def say(word: str) -> None:
        try:
            os.write(answers, f"{word}\n".encode())
        except BrokenPipeError:
            raise InputError("it stopped listening before the game was won") from None

    with contextlib.redirect_stdout(sys.stderr):
        seed_generators(IMPORT_SEED)
        make = entrant.maker()
        try:
            play_as_bot(strategy_for, seed, cast(BufferedIOBase, sys.stdin.buffer), say)
        except Exception as error:
            if isinstance(error, InputError) or not is_class:
                raise
            click.echo(printable(traceback.format_exc()), err=True, nl=False)
            sys.exit(ANSWER_IS_NO)
