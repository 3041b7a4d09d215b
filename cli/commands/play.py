"""`maze play`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from mazekit.cli.exit_codes import ANSWER_IS_NO
from mazekit.cli.options import STRATEGY_FORMS, limit_options, seed_option, whole
from mazekit.cli.output.games import (
    check_outputs,
    is_standard_output,
    save_page,
    save_text,
    viewing_options,
)
from mazekit.errors import InputError
from mazekit.files import STDIN, read_text, source_name
from mazekit.game.board import Board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board, read_board
from mazekit.game.recording import Recording
from mazekit.game.result import GameResult, Outcome
from mazekit.tournaments.setup.settings import Nomination, Settings

if TYPE_CHECKING:
    from mazekit.game.seeds import GameSeeds

HUMAN = "human"
_DEFAULT_STRATEGY = "champion"
_DEFAULT_BOARD = "n10-d0.3-000"


class _Match(NamedTuple):
    board_name: str
    board: Board
    nomination: Nomination
    settings: Settings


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
    type=click.Path(path_type=Path),
    help="Take the seed, the limits, and boards and strategies by name from this run's folder.",
)
@limit_options
@click.option("--transcript", type=click.Path(path_type=Path), help="Save it as an .interaction.")
@viewing_options
def command(
    board: str | None,
    strategy: str | None,
    repeat: int,
    run: Path | None,
    transcript: Path | None,
    watch: bool,
    delay: float,
    html: Path | None,
    **flags: Any,
) -> None:
    """Play one game; exit 1 if it is lost.

    BOARD is a file, - for standard input, or a suite's id for a board. Without it, the board comes
    from standard input, or is a random one if nothing comes.
    """
    from mazekit.cli.output.watch import animate
    from mazekit.game.seeds import game_seeds
    from mazekit.game.turn import turns_of
    from mazekit.protocol.transcript import transcript_text

    check_outputs(board, "board", transcript, html)
    arrange = _arrange_from_run if run else _arrange
    match = arrange(board, strategy, Settings(out=run, **flags))
    seeds, choices = game_seeds(match.settings.seed or 0, match.board, repeat), bytearray()
    title = f"{match.nomination.name or match.nomination.spec} on {match.board_name}"

    def save(ending: str) -> None:
        if transcript:
            turns = turns_of(match.board, seeds.luck, choices)
            save_text(transcript, transcript_text(match.board, turns))
        if html:
            save_page(html, match.board, turns_of(match.board, seeds.luck, choices), title, ending)

    try:
        result = _play(match, seeds, choices)
    except KeyboardInterrupt:
        if choices:
            save(_ending(None, len(choices)))
        raise
    save(ending := _ending(result, len(choices)))
    if watch and strategy != HUMAN:
        animate(match.board, turns_of(match.board, seeds.luck, choices), delay)
    moves = sum(choice < 2 for choice in choices)
    click.echo(
        f"{title}: {ending}\n"
        f"size {match.board.size}, seed {match.settings.seed or 0}, repeat {repeat}; "
        f"COIN1 {moves} times, COIN2 {len(choices) - moves} times",
        err=is_standard_output(transcript) or is_standard_output(html),
    )
    if result is None or result.outcome is not Outcome.SOLVED:
        sys.exit(ANSWER_IS_NO)


def _ending(result: GameResult | None, played: int) -> str:
    """A game that was left has no result."""
    queries = f"{played} {'query' if played == 1 else 'queries'}"
    if result is None:
        return f"left unfinished after {queries}"
    if result.outcome is Outcome.SOLVED:
        return f"solved in {queries}"
    return f"{result.outcome} after {queries}" + (f": {result.message}" if result.message else "")


def _arrange(name: str | None, strategy: str | None, settings: Settings) -> _Match:
    from mazekit.generators.suites import suite_board

    nomination = Nomination(strategy or _DEFAULT_STRATEGY)
    if name is None:
        has_pipe = not sys.stdin.isatty() and strategy != HUMAN
        if has_pipe and (text := read_text(STDIN, MAX_FILE_BYTES)):
            name = source_name(STDIN)
            return _Match(name, parse_board(text, name), nomination, settings)
        name = _DEFAULT_BOARD
    board = None if Path(name).exists() else suite_board(name, settings.seed or 0)
    return _Match(source_name(name), board or read_board(name), nomination, settings)


def _arrange_from_run(name: str | None, strategy: str | None, settings: Settings) -> _Match:
    from mazekit.tournaments.storage.folder import RunFolder

    if name is None or settings.out is None:
        raise InputError("--run needs a BOARD, named as in the run's games.csv")
    manifest = RunFolder(settings.out).read_manifest()
    entry = manifest.plan.boards[manifest.plan.row_of(name)]
    stored = manifest.settings()
    entered = {nomination.name: nomination for nomination in stored.strategies or ()}
    spec = strategy or _DEFAULT_STRATEGY
    nomination = entered.get(spec) or entered.get(spec.removeprefix("'")) or Nomination(spec)
    return _Match(entry.name, entry.board, nomination, settings.over(stored))


def _play(match: _Match, seeds: "GameSeeds", choices: bytearray) -> GameResult | None:
    from mazekit.cli.human import play_by_hand
    from mazekit.cli.output.progress import ProgressBar
    from mazekit.strategies.entrants.entrant import parse_entrant

    limits = match.settings.limits
    if match.nomination.spec == HUMAN:
        return play_by_hand(match.board, seeds, limits.max_queries, choices)
    entrant = parse_entrant(*match.nomination)
    with ProgressBar("step") as bar:
        entrant.prepare([match.board], bar)
    with entrant.runner(limits, echo=True) as player:
        return player.play(match.board, seeds, Recording(choices))
