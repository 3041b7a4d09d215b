"""One game to play or to show: a new one, one that a run holds, or the rest of another."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError, counted, printable
from mazekit.files import STDIN, as_typed, read_text, source_name
from mazekit.game.board import Board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board, read_board
from mazekit.game.caption import STOPPED, Caption, ending_of
from mazekit.game.result import GameResult, Limits, Recording
from mazekit.game.seeds import GameSeeds, game_seeds, shown_seed
from mazekit.game.trace import Trace, trace_of_choices
from mazekit.game.turn import turns_of
from mazekit.generators.suites import named, suite_board
from mazekit.players.crashes import crash_place
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant, is_source
from mazekit.progress import Progress
from mazekit.protocol.transcript import transcript_text
from mazekit.tournaments.ready import configured, note_other_folder, ready, run_build_step
from mazekit.tournaments.setup.settings import Settings, refuse_unread_config
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import StoredGame, stored_game
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

if TYPE_CHECKING:
    from mazekit.tournaments.project.regressions import Memory

HUMAN = "human"
DEFAULT_STRATEGY = "champion"
_DEFAULT_BOARD = "n10-d0.3-000"

ByHand = Callable[[Board, GameSeeds, int, bytearray], GameResult | None]
"""Lets a person play at most so many queries, and adds the choices. None if they leave."""


@dataclass(frozen=True)
class Match:
    board_name: str
    board: Board
    entrant: Entrant | None
    """None for a person."""
    seed: int
    repeat: int
    limits: Limits
    stored: StoredGame | None = None
    opening: bytes = b""
    """The choices that another player made before this one took over."""
    memory: "Memory | None" = None
    """A project's, which keeps the game if its solution fails."""

    @property
    def player(self) -> str:
        return self.entrant.name if self.entrant else HUMAN

    @property
    def seeds(self) -> GameSeeds:
        return game_seeds(self.seed, self.board, self.repeat)


def new_match(
    board_name: str | None, strategy: str | None, flags: Settings, settings: Settings
) -> Match:
    """Without a name, the board comes from standard input, or is a random one if nothing comes.

    `settings` are the `flags` over the project's. Only flags change a remembered game's dice.
    """
    if strategy is None and not settings.solution:
        refuse_unread_config()
    entrant = _entrant_or_person(strategy, settings)
    if board_name and board_name.lower().endswith(".json"):
        from mazekit.tournaments.project.regressions import read_regression

        kept = read_regression(Path(board_name))
        name, board = kept.name, kept.named_board().board
        dice = flags.over(Settings(seed=kept.seed, repeat=kept.repeat))
    else:
        name, board = _board(board_name, settings.seed or 0, may_read_pipe=entrant is not None)
        dice = settings
    return Match(name, board, entrant, dice.seed or 0, dice.repeat or 0, settings.limits)


def _board(name: str | None, seed: int, may_read_pipe: bool) -> tuple[str, Board]:
    if name is None:
        has_pipe = may_read_pipe and not sys.stdin.isatty()
        text = read_text(STDIN, MAX_FILE_BYTES) if has_pipe else ""
        if text:
            return source_name(STDIN), parse_board(text, source_name(STDIN))
        name = _DEFAULT_BOARD
    board = None if Path(name).exists() else suite_board(name, seed)
    return source_name(name), board or read_board(name)


def _entrant_or_person(strategy: str | None, settings: Settings) -> Entrant | None:
    if strategy == HUMAN:
        return None
    if strategy is None:
        return configured(settings.solution or parse_entrant(DEFAULT_STRATEGY), settings)
    return configured(parse_entrant(strategy), settings)


def with_ready_players(
    match: Match, next_entrant: Entrant | None, settings: Settings, progress: Progress
) -> tuple[Match, Entrant | None]:
    """Build those who are to play. Each has its settings already, a run's or the project's."""
    entrants = [each for each in (None if match.stored else match.entrant, next_entrant) if each]
    if not all(isinstance(entrant, BuiltinEntrant) for entrant in entrants):
        run_build_step(settings, progress)
    if match.entrant and not match.stored:
        match = replace(match, entrant=ready(match.entrant, Settings(), progress, [match.board]))
    if settings.solution:  # outside a project, a game starts without these modules
        from mazekit.tournaments.project.project import project_of
        from mazekit.tournaments.project.regressions import Memory

        match = replace(match, memory=Memory(project_of(settings), progress))
    return match, next_entrant and ready(next_entrant, Settings(), progress, [match.board])


def users_own(entrants: Sequence[Entrant], solution: Entrant | None) -> str | None:
    """The entrant of a run that is meant if none is named: the only one, or else the user's."""
    names = [entrant.name for entrant in entrants]
    if solution and solution.name in names:
        return solution.name
    own = [entrant.name for entrant in entrants if not isinstance(entrant, BuiltinEntrant)]
    return next((some[0] for some in (names, own) if len(some) == 1), None)


class PlayedGame:
    """It holds the completed queries however `play` ends, also by Ctrl-C."""

    def __init__(self, match: Match, keeps_stderr: bool) -> None:
        self.match = match
        self.result: GameResult | None = None
        self._place = ""
        self._recording = Recording(bytearray(), {} if keeps_stderr else None)

    def play(self, by_hand: ByHand, progress: Progress) -> None:
        match, recording, before = self.match, self._recording, len(self.match.opening)
        if match.stored:
            recording.choices += match.stored.choices()
            if written := printable(match.stored.result.stderr).strip("\n"):
                progress.note(written)
                recording.stderr = {len(recording.choices): written}
            self.result = match.stored.result
            self._place = crash_place(
                match.entrant, match.board, match.seeds, match.limits, self.result
            )
            return
        board = self.trace().state_before(before).as_board() if before else match.board
        seeds = match.seeds.after(before)
        limits = replace(match.limits, max_queries=match.limits.max_queries - before)
        if match.entrant is None:
            result = by_hand(board, seeds, limits.max_queries, recording.choices)
        else:
            with match.entrant.runner(limits, echo=True) as runner:
                result = runner.play(board, seeds, recording)
            self._place = crash_place(match.entrant, board, seeds, limits, result)
        self.result = result and _counted_from(before, result)
        if match.memory and match.entrant and result and not before:
            entry, dice = named(match.board_name, board), (match.seed, match.repeat)
            match.memory.keep_game(match.entrant, entry, *dice, limits, result, self.choices)

    def handed_over(self, query: int, entrant: Entrant | None) -> Self:
        """The game in which `entrant` plays on from before this query, with the same dice."""
        opening = self.choices[: query - 1]
        match = replace(self.match, entrant=entrant, stored=None, opening=opening)
        return type(self)(match, self._recording.stderr is not None)

    @property
    def choices(self) -> bytes:
        return self.match.opening + self._recording.choices

    @property
    def stderr(self) -> dict[int, str]:
        before, written = len(self.match.opening), self._recording.stderr or {}
        return {before + query: text for query, text in written.items()}

    @property
    def caption(self) -> Caption:
        match, ending = self.match, ending_of(self.result, len(self.choices))
        start = f" from query {len(match.opening) + 1}" if match.opening else ""
        dice = f"seed {shown_seed(match.seed)}, repeat {match.repeat}"
        outcome = self.result.outcome if self.result else STOPPED
        return Caption(match.player + start, match.board_name, ending, dice, outcome)

    @property
    def summary(self) -> str:
        caption, choices = self.caption, self.choices
        moves = sum(choice < 2 for choice in choices)
        place = self._place and f"  {self._place}\n"
        return printable(
            f"{caption.player} on {caption.board}: {caption.ending}\n{place}"
            f"size {self.match.board.size}, {caption.dice}; "
            f"COIN1 {counted(moves, 'time')}, COIN2 {counted(len(choices) - moves, 'time')}"
        )

    def trace(self) -> Trace:
        return trace_of_choices(self.match.board, self.match.seeds.dice_key, self.choices)

    def transcript(self) -> str:
        turns = turns_of(self.match.board, self.match.seeds.dice_key, self.choices)
        return transcript_text(self.match.board, turns, self.result.words if self.result else ())


def _counted_from(before: int, result: GameResult) -> GameResult:
    message = re.sub(r"(?<=^query )\d+", lambda found: str(before + int(found[0])), result.message)
    return replace(result, queries=before + result.queries, message=message)


def match_of_run(
    run: Path,
    board_name: str | None,
    strategy: str | None,
    flags: Settings,
    project: Settings,
    live: bool,
    progress: Progress,
) -> Match:
    """The game as the run holds it, or else played anew, which a note then explains."""
    if board_name is None:
        raise InputError("--run needs a BOARD, named as in the run's games.csv")
    folder = RunFolder(run)
    manifest = folder.read_manifest()
    match = _match_in(folder, manifest, board_name, strategy, flags, project)
    if match.stored and not live:
        return match
    if not live:
        is_meant = strategy or match.player in manifest.plan.names
        hint = "" if is_meant else " Name one of the run's entrants with --strategy."
        progress.note(
            f"The run does not hold this game of {match.player}, so it is played now.{hint}"
        )
    entrant = match.entrant
    if is_source(entrant):
        if entrant.snapshot:
            progress.note(_which_version(entrant, run))
    elif entrant:
        note_other_folder(entrant, progress)
    return replace(match, stored=None)


def _which_version(kept: ProgramEntrant, run: Path) -> str:
    """A STRATEGY that is an entrant's name means the kept version, so today's needs another."""
    note = f"This is the version of {kept.name} that {run} keeps."
    if not kept.path.is_file():
        return note
    file = kept.path if kept.name.startswith("./") else os.path.join(".", as_typed(kept.path))  # noqa: PTH118
    today = shlex.join([str(file), *kept.arguments])
    return f"{note} To play today's, give --strategy {shlex.quote(today)}"


def _match_in(
    folder: RunFolder,
    manifest: Manifest,
    board_name: str,
    strategy: str | None,
    flags: Settings,
    project: Settings,
) -> Match:
    """The `project` has no say in the run's terms, nor in how the run's own entrants play."""
    repeat = flags.repeat or 0
    plan = replace(manifest.plan, entrants=manifest.everyone)
    entry, settings = plan.boards[plan.row_of(board_name)], flags.over(plan.as_settings())
    own = users_own(manifest.plan.entrants, project.solution)
    has_default = DEFAULT_STRATEGY in plan.names and not project.solution
    usual = own if own and not has_default else DEFAULT_STRATEGY
    wanted = usual if strategy is None else strategy
    match = Match(entry.name, entry.board, None, settings.seed or 0, repeat, settings.limits)
    if not {wanted, wanted.removeprefix("'")} & set(plan.names):
        return replace(match, entrant=_entrant_or_person(wanted, project))
    entrant = configured(plan.entrants[plan.entrant_index(wanted)], flags)
    journal = folder.journal_of(manifest)
    # The journal keeps repeats that a later, smaller --games left out of the plan.
    is_held = repeat < plan.games or any(
        repeat < first + games for _, record in journal.records() for _, first, games in record.keys
    )
    if not is_held or (match.seed, match.limits) != (plan.seed, plan.limits):
        return replace(match, entrant=entrant)
    results = Results(
        replace(plan, entrants=(entrant,), boards=(entry,), games=repeat + 1), journal
    )
    return replace(match, entrant=entrant, stored=stored_game(results, 0, 0, repeat))


def successor(
    strategy: str, run: Path | None, flags: Settings, project: Settings
) -> Entrant | None:
    """Who plays on. A file is the one of today, even where the run has an entrant of that name."""
    try:
        return _entrant_or_person(strategy, project)
    except InputError:
        for entrant in RunFolder(run).read_manifest().everyone if run else ():
            if entrant.name == strategy:
                return configured(entrant, flags)
        raise
