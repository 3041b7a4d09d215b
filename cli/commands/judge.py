"""`maze judge`"""

import secrets
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from mazekit.cli.exits import failure_message
from mazekit.cli.options import limit_options, setting_option, settings_of
from mazekit.cli.streams import was_closed
from mazekit.errors import InputError, printable
from mazekit.files import STDIN
from mazekit.game.board_file import read_board
from mazekit.judge.conventions import CONVENTIONS, Announcement, Invocation
from mazekit.system import require_unix

_CONVENTION = "--convention"
_SOLUTION, _IGNORED = "mazekit.solution", "mazekit.ignored"


def _end(announcement: Announcement) -> NoReturn:
    if announcement.message:
        click.echo(announcement.message, err=True)
    sys.exit(announcement.exit_code)


class _JudgeCommand(click.Command):
    """Tells the judge's own options from what a contest system adds to the call."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            at = args.index("--")
            args, ctx.meta[_SOLUTION] = args[:at], args[at + 1 :]
        convention = _convention_in(args)
        if convention == "testlib":
            # testlib's own flag is not one of ours; without its dash it passes as an argument.
            args = ["appes" if word.lower() == "-appes" else word for word in args]
        if convention == "kattis":
            args, ctx.meta[_IGNORED] = _without_foreign_flags(self, args, after=3)
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError as error:
            if convention not in ("testlib", "kattis"):
                raise
            files = [args[at] for at in _positionals(self, args)[1:]]
            _end(CONVENTIONS[convention].fail(printable(error.format_message()), files))


@click.command("judge", cls=_JudgeCommand)
@click.argument("arguments", nargs=-1, metavar="BOARD [-- COMMAND...]")
@setting_option("seed", "Decides the dice", default="0; for testlib and kattis, fresh and secret")
@click.option(
    _CONVENTION,
    type=click.Choice(list(CONVENTIONS)),
    default="plain",
    show_default=True,
    help="testlib takes INPUT OUTPUT [ANSWER [REPORT]]; kattis takes INPUT ANSWER FEEDBACK_DIR.",
)
@click.option(
    "--charge-loss",
    is_flag=True,
    help="Exit 0 after a loss too, for runners that ignore the score of a failed run.",
)
@click.option("--score", is_flag=True, help="For kattis: write a win's queries to score.txt.")
@limit_options
def command(
    arguments: tuple[str, ...],
    seed: int | None,
    convention: str,
    charge_loss: bool,
    score: bool,
    **flags: Any,
) -> None:
    """Judge one game, as the interactor for another tool.

    The player is on standard input and output, or is COMMAND, which the judge then starts. Exit 0
    for a win and 1 for a loss; standard error ends with `Score = QUERIES`. A loss scores the
    query limit.
    """
    chosen, context = CONVENTIONS[convention], click.get_current_context()
    solution, (path, *files) = context.meta.get(_SOLUTION), arguments or (STDIN,)
    settings = settings_of(**flags)
    limits = settings.limits
    fresh_seed = secrets.randbits(64) if seed is None and convention != "plain" else None
    seed = seed or fresh_seed or 0
    try:
        if len(files) not in chosen.arguments or (path == STDIN and solution is None):
            raise InputError(f"expected {chosen.usage}")
        if solution == []:
            raise InputError("expected a COMMAND after --")
        if charge_loss and convention != "plain":
            raise InputError(f"--charge-loss is not for --convention {convention}")
        if score and convention != "kattis":
            raise InputError("--score is for --convention kattis")
        require_unix("`maze judge`")
        # Imported here so that even a broken installation gets the convention's code.
        from mazekit.judge.games import judge_solution, judge_standard_streams

        board = read_board(path)
        if convention == "plain":
            click.echo(f"[DATA] size = {board.size}", err=True)
            click.echo(f"[DATA] density = {round(board.density, 3)}", err=True)
        if solution is None:
            if was_closed(0) or was_closed(1):
                raise InputError(
                    "the player is to be on standard input and output, but one is closed"
                )
            usual = None if sys.stdin.isatty() else chosen.default_seconds
            seconds = settings.time_limit or usual
            result = judge_standard_streams(board, seed, limits.max_queries, seconds)
        else:
            result = judge_solution(board, seed, limits, solution)
        call = Invocation(
            files=files,
            max_queries=limits.max_queries,
            charges_loss=charge_loss,
            wants_score_file=score,
            ignored=context.meta.get(_IGNORED, ()),
            fresh_seed=fresh_seed,
        )
        announcement = chosen.announce(result, call)
    except Exception as error:
        announcement = chosen.fail(failure_message(error), files)
    _end(announcement)


def _convention_in(args: Sequence[str]) -> str | None:
    """Known before the options are parsed, since even a wrong option must be told its way."""
    words = [part for word in args for part in word.split("=", 1)]
    return next((words[at + 1] for at in range(len(words) - 1) if words[at] == _CONVENTION), None)


def _positionals(command: click.Command, args: Sequence[str]) -> list[int]:
    """Their places, up to the first unknown option, which might take the next word as its value."""
    places, at = [], 0
    while at < len(args):
        length = _option_length(command, args[at])
        if not length:
            if args[at].startswith("-") and args[at] != "-":
                break
            places.append(at)
        at += length or 1
    return places


def _without_foreign_flags(
    command: click.Command, args: list[str], after: int
) -> tuple[list[str], list[str]]:
    """What is kept, and what is dropped: all but our options, after that many positionals."""
    places = _positionals(command, args)
    at = places[after - 1] + 1 if len(places) >= after else len(args)
    kept, dropped = args[:at], list[str]()
    while at < len(args):
        length = _option_length(command, args[at])
        (kept if length else dropped).extend(args[at : at + (length or 1)])
        at += length or 1
    return kept, dropped


def _option_length(command: click.Command, word: str) -> int:
    """In words; 0 unless it is one of the command's."""
    name, equals, _ = word.partition("=")
    for option in command.params:
        if isinstance(option, click.Option) and name in option.opts:
            return 1 if equals or option.is_flag else 2
    return 0
