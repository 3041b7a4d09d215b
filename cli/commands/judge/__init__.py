"""`maze judge`"""

import contextlib
import math
import os
import shlex
import sys
from typing import Any

import click

from mazekit.cli.commands.judge.conventions import CONVENTIONS, Convention
from mazekit.cli.options import limit_options, seed_option
from mazekit.errors import InputError
from mazekit.files import STDIN
from mazekit.game.board import Board
from mazekit.game.board_file import read_board
from mazekit.game.result import GameResult, PlayerError
from mazekit.tournaments.setup.settings import Settings

_SOLUTION = "mazekit.solution"


class _JudgeCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            at = args.index("--")
            args, ctx.meta[_SOLUTION] = args[:at], args[at + 1 :]
        is_testlib = bool({"testlib", "--convention=testlib"} & set(args))
        # testlib's own flag is not one of ours; without its dash it passes as an argument.
        args = ["appes" if word.lower() == "-appes" and is_testlib else word for word in args]
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            if not is_testlib:
                raise
            sys.exit(_own_failure(CONVENTIONS["testlib"], error.format_message()))


@click.command("judge", cls=_JudgeCommand)
@click.argument("arguments", nargs=-1, metavar="BOARD [-- COMMAND...]")
@seed_option("Decides the dice.")
@click.option(
    "--convention",
    type=click.Choice(list(CONVENTIONS)),
    default="plain",
    show_default=True,
    help="testlib takes INPUT OUTPUT [ANSWER [REPORT]]; kattis takes INPUT ANSWER FEEDBACK_DIR.",
)
@limit_options
def command(arguments: tuple[str, ...], convention: str, **flags: Any) -> None:
    """Be the interactor for another tool.

    The player is on standard input and output, or is COMMAND, which the judge then starts. Exit 0
    for a win and 1 for a loss; standard error ends with `Score = QUERIES`, 0 for a loss.
    """
    chosen, solution = CONVENTIONS[convention], click.get_current_context().meta.get(_SOLUTION)
    path, *others = arguments or (STDIN,)
    try:
        if len(others) not in chosen.arguments or (path == STDIN and solution is None):
            raise InputError(f"expected {chosen.usage}")
        board, settings = read_board(path), Settings(**flags)
        if convention == "plain":
            facts = {"size": board.size, "density": round(board.density, 3)}
            click.echo(
                "\n".join(f"[DATA] {key} = {value}" for key, value in facts.items()), err=True
            )
        if solution is None:
            result = _judge_standard_streams(board, settings, chosen)
        else:
            result = _judge_solution(board, settings, solution)
        code = chosen.announce(result, others)
    except (InputError, OSError) as error:
        code = _own_failure(chosen, str(error))
    sys.exit(code)


def _own_failure(convention: Convention, message: str) -> int:
    click.echo(convention.error_prefix + message, err=True)
    return convention.error_code


def _judge_solution(board: Board, settings: Settings, solution: list[str]) -> GameResult:
    from mazekit.game.seeds import game_seeds
    from mazekit.progress import Silent
    from mazekit.strategies.entrants.entrant import PROGRAM_PREFIX, parse_entrant

    entrant = parse_entrant(PROGRAM_PREFIX + shlex.join(solution), name="solution")
    entrant.prepare([board], Silent())
    with entrant.runner(settings.limits, echo=True) as player:
        return player.play(board, game_seeds(settings.seed or 0, board))


def _judge_standard_streams(board: Board, settings: Settings, convention: Convention) -> GameResult:
    from mazekit.game.seeds import game_seeds
    from mazekit.protocol.judge import judge_game
    from mazekit.strategies.hosting.link import Link
    from mazekit.strategies.hosting.meter import WallClock

    usual_seconds = math.inf if sys.stdin.isatty() else convention.default_seconds
    incoming, outgoing = sys.stdin.fileno(), sys.stdout.fileno()
    was_blocking = os.get_blocking(outgoing)
    try:
        link = Link(incoming, outgoing, WallClock(settings.time_limit or usual_seconds))
        luck = game_seeds(settings.seed or 0, board).luck
        result, last_message = judge_game(
            board, luck, settings.limits.max_queries, link.ask, link.run_compiled
        )
        with contextlib.suppress(PlayerError):
            link.send(last_message)
        return result
    finally:
        os.set_blocking(outgoing, was_blocking)
