"""`maze play`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.human import play_by_hand
from mazekit.cli.options import STRATEGY_FORMS, limit_options, seed_option, whole
from mazekit.cli.output.games import (
    Viewing,
    check_outputs,
    is_standard_output,
    present,
    save_text,
    viewing_options,
)
from mazekit.cli.output.watch import animate
from mazekit.cli.paths import PATH
from mazekit.errors import InputError, printable
from mazekit.files import STDIN, read_text, source_name
from mazekit.game.board import Board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board, read_board
from mazekit.game.caption import Caption, ending_of
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Outcome
from mazekit.game.seeds import GameSeeds, game_seeds
from mazekit.game.trace import trace_of_choices
from mazekit.game.turn import turns_of
from mazekit.generators.suites import suite_board
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.progress import ProgressBar
from mazekit.protocol.transcript import transcript_text
from mazekit.tournaments.setup.settings import Settings

if TYPE_CHECKING:
    from mazekit.tournaments.storage.games import StoredGame

HUMAN = "human"
_DEFAULT_STRATEGY = "champion"
_DEFAULT_BOARD = "n10-d0.3-000"


class _Match(NamedTuple):
    board_name: str
    board: Board
    entrant: Entrant | None
    """None for a person."""
    settings: Settings
    stored: "StoredGame | None" = None


@click.command("play")
@click.argument("board", required=False)
@click.option(
    "--strategy",
    metavar="STRATEGY",
    help=f"{STRATEGY_FORMS}, or {HUMAN}.  [default: {_DEFAULT_STRATEGY}]",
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
@limit_options
@click.option("--transcript", type=PATH, help="Save it as an .interaction.")
@viewing_options
def command(
    board: str | None,
    strategy: str | None,
    repeat: int,
    run: Path | None,
    live: bool,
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
    from standard input, or is a random one if nothing comes.
    """
    check_outputs(board, "board", transcript, html)
    if run:
        match = _match_of_run(run, board, strategy, repeat, Settings(**flags), live)
    else:
        match = _match(board, strategy, Settings(**flags))
    seed, viewing = match.settings.seed or 0, Viewing(html, review, query)
    seeds, choices = game_seeds(seed, match.board, repeat), bytearray()
    recording = Recording(choices, {} if html or query else None)
    player, dice = match.entrant.name if match.entrant else HUMAN, f"seed {seed}, repeat {repeat}"

    def save(ending: str, viewing: Viewing) -> str:
        if transcript:
            turns = turns_of(match.board, seeds.dice_key, choices)
            save_text(transcript, transcript_text(match.board, turns))
        if not any(viewing):
            return ""
        trace = trace_of_choices(match.board, seeds.dice_key, choices)
        caption = Caption(player, match.board_name, ending, dice)
        return present(trace, caption, viewing, recording.stderr)

    try:
        result = _play(match, seeds, recording)
    except KeyboardInterrupt:
        if choices:
            save(ending_of(None, len(choices)), Viewing(html, False, None))
        raise
    reviewed = save(ending := ending_of(result, len(choices)), viewing)
    if watch and strategy != HUMAN:
        animate(match.board, turns_of(match.board, seeds.dice_key, choices), delay)
    moves = sum(choice < 2 for choice in choices)
    click.echo(
        reviewed
        + printable(f"{player} on {match.board_name}: {ending}\n")
        + f"size {match.board.size}, {dice}; "
        f"COIN1 {moves} times, COIN2 {len(choices) - moves} times",
        err=is_standard_output(transcript) or is_standard_output(html),
    )
    if result is None or result.outcome is not Outcome.SOLVED:
        sys.exit(ANSWER_IS_NO)


def _entrant(strategy: str | None) -> Entrant | None:
    return None if strategy == HUMAN else parse_entrant(strategy or _DEFAULT_STRATEGY)


def _match(name: str | None, strategy: str | None, settings: Settings) -> _Match:
    entrant = _entrant(strategy)
    if name is None:
        has_pipe = not sys.stdin.isatty() and entrant is not None
        if has_pipe and (text := read_text(STDIN, MAX_FILE_BYTES)):
            name = source_name(STDIN)
            return _Match(name, parse_board(text, name), entrant, settings)
        name = _DEFAULT_BOARD
    board = None if Path(name).exists() else suite_board(name, settings.seed or 0)
    return _Match(source_name(name), board or read_board(name), entrant, settings)


def _match_of_run(
    run: Path, name: str | None, strategy: str | None, repeat: int, flags: Settings, live: bool
) -> _Match:
    # Here, since a game without a run should start at once.
    from mazekit.tournaments.storage.folder import RunFolder
    from mazekit.tournaments.storage.games import stored_game

    if name is None:
        raise InputError("--run needs a BOARD, named as in the run's games.csv")
    results = RunFolder(run).read_everything()
    plan, wanted = results.plan, strategy or _DEFAULT_STRATEGY
    row, settings = plan.row_of(name), flags.over(plan.terms())
    match = _Match(plan.boards[row].name, plan.boards[row].board, None, settings)
    stored = None
    if {wanted, wanted.removeprefix("'")} & set(plan.names):
        at = plan.entrant_index(wanted)
        match = match._replace(entrant=plan.entrants[at])
        if (settings.seed, settings.limits) == (plan.seed, plan.limits):
            stored = stored_game(results, at, row, repeat)
    else:
        match = match._replace(entrant=_entrant(wanted))
    if not stored and not live:
        click.echo("The run does not hold this game, so it is played now.", err=True)
    return match if live else match._replace(stored=stored)


def _play(match: _Match, seeds: GameSeeds, recording: Recording) -> GameResult | None:
    limits, choices = match.settings.limits, recording.choices
    if match.stored:
        choices += match.stored.choices()
        if tail := printable(match.stored.result.stderr).strip("\n"):
            click.echo(tail, err=True)
            recording.stderr = {len(choices): tail}
        return match.stored.result
    if match.entrant is None:
        return play_by_hand(match.board, seeds, limits.max_queries, choices)
    with ProgressBar("step") as bar:
        match.entrant.prepare([match.board], bar)
    with match.entrant.runner(limits, echo=True) as runner:
        return runner.play(match.board, seeds, recording)
