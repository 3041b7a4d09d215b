"""`maze play`"""

import re
import sys
from pathlib import Path
from typing import Any

import click

from mazekit.cli.exits import ANSWER_IS_NO
from mazekit.cli.options import (
    PATH,
    STRATEGY_FORMS,
    in_project,
    limit_options,
    setting_option,
)
from mazekit.cli.terminal_games import animate, play_by_hand
from mazekit.cli.viewing import (
    Viewing,
    check_outputs,
    check_query,
    is_standard_output,
    present,
    save_text,
    viewing_options,
)
from mazekit.errors import InputError
from mazekit.game.result import Outcome
from mazekit.game.turn import turns_of
from mazekit.progress import ProgressBar
from mazekit.tournaments.play.match import (
    DEFAULT_STRATEGY,
    HUMAN,
    PlayedGame,
    match_of_run,
    new_match,
    successor,
    with_ready_players,
)
from mazekit.tournaments.setup.settings import Settings


@click.command("play")
@click.argument("board", required=False)
@click.argument("player", metavar="[STRATEGY]", required=False)
@click.option(
    "--strategy",
    metavar="STRATEGY",
    help=f"{STRATEGY_FORMS}, or {HUMAN}.  "
    f"[default: a run's only entrant, a project's solution, or {DEFAULT_STRATEGY}]",
)
@setting_option("seed", "Decides the dice")
@setting_option("repeat")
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
@setting_option("sandbox")
@click.option("--transcript", type=PATH, help="Save it as an .interaction.")
@viewing_options
def command(
    board: str | None,
    player: str | None,
    strategy: str | None,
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
    with ProgressBar("step") as bar:
        if run:
            match = match_of_run(run, board, strategy, given, settings, live, bar)
        else:
            match = new_match(board, strategy, given, settings)
        next_entrant = None
        if continue_with is not None:
            next_entrant = successor(continue_with, run, given, settings)
        match, next_entrant = with_ready_players(match, next_entrant, settings, bar)
    first = game = PlayedGame(match, keeps_stderr=bool(html or query))
    try:
        game.play(play_by_hand, ProgressBar("step"))
        if query and continue_with is not None:
            check_query(query, first.trace(), first.caption)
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
    click.echo("\n\n".join([game.summary, *details]), err=is_crowded_out)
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
    from mazekit.cli.words import is_player_file  # loads the YAML reader

    return is_player_file(file)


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
