"""`maze play`"""

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.human import play_by_hand
from mazekit.cli.options import (
    PATH,
    STRATEGY_FORMS,
    limit_options,
    seed_option,
    setting_options,
    whole,
)
from mazekit.cli.output.games import (
    Viewing,
    check_outputs,
    is_standard_output,
    present,
    save_text,
    viewing_options,
)
from mazekit.cli.output.watch import animate
from mazekit.cli.project import in_project
from mazekit.errors import InputError, printable
from mazekit.files import STDIN, read_text, source_name
from mazekit.game.board import Board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board, read_board
from mazekit.game.result import Outcome
from mazekit.game.turn import turns_of
from mazekit.generators.suites import suite_board
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.entrants.python import ClassEntrant
from mazekit.progress import ProgressBar
from mazekit.tournaments.play.match import (
    DEFAULT_STRATEGY,
    HUMAN,
    Match,
    PlayedGame,
    entrant_or_person,
    match_of_run,
    successor,
)
from mazekit.tournaments.setup.entrant_settings import run_build_step
from mazekit.tournaments.setup.settings import Settings

_DEFAULT_BOARD = "n10-d0.3-000"


@click.command("play")
@click.argument("board", required=False)
@click.argument("player", metavar="[STRATEGY]", required=False)
@click.option(
    "--strategy",
    metavar="STRATEGY",
    help=f"{STRATEGY_FORMS}, or {HUMAN}.  "
    f"[default: a run's only entrant, a project's solution, or {DEFAULT_STRATEGY}]",
)
@seed_option("Decides the dice.")
@click.option(
    "--repeat",
    type=whole("repeat"),
    default=0,
    help="Which of the seed's games on this board, as in games.csv.  [default: 0]",
)
@click.option(
    "--run",
    type=PATH,
    help="Show the game that this run played; BOARD and STRATEGY are named as in its games.csv.",
)
@click.option("--live", is_flag=True, help="With --run: play the game anew, as for debugging.")
@click.option(
    "--continue-with",
    metavar="STRATEGY",
    help="With --query N: let this strategy play on from there, with the same dice.",
)
@limit_options
@setting_options("sandbox")
@click.option("--transcript", type=PATH, help="Save it as an .interaction.")
@viewing_options
def command(
    board: str | None,
    player: str | None,
    strategy: str | None,
    repeat: int,
    run: Path | None,
    live: bool,
    continue_with: str | None,
    transcript: Path | None,
    watch: bool,
    delay: float,
    html: Path | None,
    review: bool,
    query: int | None,
    **flags: Any,
) -> None:
    """Play one game; exit 1 if it is lost.

    BOARD is a file, - for standard input, or a suite's id for a board. Without it, the board comes
    from standard input, or is a random one if nothing comes. A source file alone is the STRATEGY.
    """
    if continue_with is not None and not query:
        raise InputError("--continue-with needs --query N, the query to play on from")
    board, strategy = _board_and_strategy(board, player, strategy, is_of_run=run is not None)
    check_outputs(html, transcript)
    if board and transcript and transcript.resolve() == Path(board).resolve():
        raise InputError(f"{transcript} is the board, and would be replaced")
    given, viewing = Settings(**flags), Viewing(html, review, query)
    settings = in_project(given, "game")
    if run:
        match = _match_of_run(run, board, strategy, repeat, given, settings, live)
    else:
        entrant = entrant_or_person(strategy, settings)
        name, found = _board(board, settings.seed or 0, may_read_pipe=entrant is not None)
        match = Match(name, found, entrant, settings.seed or 0, repeat, settings.limits)
    next_entrant = None if continue_with is None else successor(continue_with, run, given, settings)
    _prepare(match.board, settings, None if match.stored else match.entrant, next_entrant)
    first = game = PlayedGame(match, keeps_stderr=bool(html or query))
    try:
        game.play(play_by_hand, ProgressBar("step"))
        if query and continue_with is not None:
            game = first.handed_over(query, next_entrant)
            game.play(play_by_hand, ProgressBar("step"))
    except KeyboardInterrupt:
        if game.choices:
            _save(game, transcript, Viewing(html, False, None))
        raise
    details = _save(game, transcript, viewing, None if game is first else first)
    if watch and game.match.entrant:
        animate(match.board, turns_of(match.board, match.seeds.dice_key, game.choices), delay)
    is_crowded_out = is_standard_output(transcript) or is_standard_output(html)
    click.echo("\n\n".join([_summary(game), *details]), err=is_crowded_out)
    if game.result is None or game.result.outcome is not Outcome.SOLVED:
        sys.exit(ANSWER_IS_NO)


def _board_and_strategy(
    first: str | None, second: str | None, option: str | None, is_of_run: bool
) -> tuple[str | None, str | None]:
    if second is not None and option is not None:
        raise click.UsageError("Name the strategy once: after the BOARD, or with --strategy.")
    strategy = option if second is None else second
    if first and strategy is None and not is_of_run and _names_a_player(first):
        return None, first
    return first, strategy


def _names_a_player(word: str) -> bool:
    """A source file or a program, also with a version or arguments."""
    file = Path(word if Path(word).exists() else re.split("[@ :]", word)[0])
    if not file.is_file() or file.suffix == ".txt":
        return False
    from mazekit.cli.strategies import is_player_file  # loads the YAML reader

    return is_player_file(file)


def _board(name: str | None, seed: int, may_read_pipe: bool) -> tuple[str, Board]:
    if name is None:
        has_pipe = may_read_pipe and not sys.stdin.isatty()
        if has_pipe and (text := read_text(STDIN, MAX_FILE_BYTES)):
            return source_name(STDIN), parse_board(text, source_name(STDIN))
        name = _DEFAULT_BOARD
    board = None if Path(name).exists() else suite_board(name, seed)
    return source_name(name), board or read_board(name)


def _match_of_run(
    run: Path,
    board: str | None,
    strategy: str | None,
    repeat: int,
    flags: Settings,
    project: Settings,
    live: bool,
) -> Match:
    if board is None:
        raise InputError("--run needs a BOARD, named as in the run's games.csv")
    match = match_of_run(run, board, strategy, repeat, flags, project)
    if match.stored and not live:
        return match
    if not live:
        hint = "" if strategy else " Name one of the run's entrants with --strategy."
        note = f"The run does not hold this game of {match.player}, so it is played now.{hint}"
        click.echo(printable(note), err=True)
    is_outside_the_run = isinstance(match.entrant, ProgramEntrant | ClassEntrant)
    if match.entrant and is_outside_the_run and match.entrant.folder != Path.cwd():
        note = f"{match.player} is played from {match.entrant.folder}, as in the run."
        click.echo(printable(note), err=True)
    return replace(match, stored=None)


def _prepare(board: Board, settings: Settings, *players: Entrant | None) -> None:
    entrants = [entrant for entrant in players if entrant]
    with ProgressBar("step") as bar:
        if not all(isinstance(entrant, BuiltinEntrant) for entrant in entrants):
            run_build_step(settings, bar)
        for entrant in entrants:
            entrant.prepare([board], bar)


def _save(
    game: PlayedGame, transcript: Path | None, viewing: Viewing, earlier: PlayedGame | None = None
) -> list[str]:
    """Save the files that were asked for, and return what to print of the review."""
    if transcript:
        save_text(transcript, game.transcript())
    if not any(viewing):
        return []
    before = (earlier.trace(), earlier.caption) if earlier else None
    return present(game.trace(), game.caption, viewing, game.stderr, before)


def _summary(game: PlayedGame) -> str:
    caption, choices = game.caption, game.choices
    moves = sum(choice < 2 for choice in choices)
    return printable(
        f"{caption.player} on {caption.board}: {caption.ending}\n"
        f"size {game.match.board.size}, {caption.dice}; "
        f"COIN1 {moves} times, COIN2 {len(choices) - moves} times"
    )
