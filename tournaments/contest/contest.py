"""The story of a contest: draft a run, enter the students, let it play, and give points."""

import os
import secrets
import shlex
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import msgspec
import numpy as np

from mazekit.errors import InputError, unknown
from mazekit.files import as_typed, write_text
from mazekit.game.result import TIMEOUT_CODE, GameResult, Outcome, Reason
from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.players.hosting.sandbox import require_sandbox
from mazekit.players.sources.compiler import MissingTool
from mazekit.players.sources.languages import LANGUAGES, extension_of
from mazekit.progress import Progress
from mazekit.tournaments.analysis.leaderboard import is_unbuilt
from mazekit.tournaments.contest.download import Download
from mazekit.tournaments.contest.entering import Entries
from mazekit.tournaments.contest.grades import Gradebook, graded
from mazekit.tournaments.contest.points import scale_of
from mazekit.tournaments.contest.roster import KEY, Roster, roster_of
from mazekit.tournaments.contest.trial import MOST_SLOW_LOSSES, TRIAL_GAMES, Trial
from mazekit.tournaments.execution.batches import BatchResult, lost_games
from mazekit.tournaments.run import ActiveRun, Draft, claim_tournament, draft_run
from mazekit.tournaments.setup.differences import listed
from mazekit.tournaments.setup.settings import PROJECT_SUITE, Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest, Origin
from mazekit.tournaments.storage.resuming import Claim

_UNBUILT = GameResult(0, Outcome.CRASHED, "it did not build")
_FORFEITED = GameResult(
    0, Outcome.TIMEOUT, "forfeited: it ran out of time in its first games", reason=Reason.FORFEIT
)


def draft_tournament(
    settings: Settings, progress: Progress, dropped: Sequence[str] = ()
) -> tuple[Draft, Roster | None]:
    """With a roster if it has submissions, which are then built and tried."""
    claim = claim_tournament(settings)
    roster = roster_of(claim.earlier) if claim.earlier else None
    if dropped and not claim.earlier:
        raise InputError("--drop takes an entrant out of a stored run, and so needs --resume")
    if claim.earlier:
        known = [*claim.earlier.plan.names, *(s.name for s in (roster.students if roster else ()))]
        # As in the download, an accent may come apart from its letter.
        dropped = [
            name if name in known else unicodedata.normalize("NFC", name) for name in dropped
        ]
        if strangers := [name for name in dropped if name not in known]:
            raise unknown("entrant", strangers[0], dict.fromkeys(known))
    if roster or settings.submissions:
        roster = roster or Roster()
        draft = _draft_contest(claim, settings, roster, dropped, progress)
    else:
        draft = draft_run(claim, settings, progress)
    entrants = tuple(entrant for entrant in draft.plan.entrants if entrant.name not in dropped)
    return replace(draft, plan=replace(draft.plan, entrants=entrants)), roster


def _draft_contest(
    claim: Claim, settings: Settings, roster: Roster, dropped: Sequence[str], progress: Progress
) -> Draft:
    earlier = claim.earlier
    _take_settings(roster, settings, progress)
    if not earlier:
        settings = _with_fair_defaults(settings)
    named = settings.strategies or ()
    returning = {entrant.name for entrant in named if entrant.submission}
    for student in roster.students:
        student.is_dropped &= student.name not in returning
        student.is_dropped |= student.name in dropped

    others = [e for e in named if not e.submission]
    others = others or [e for e in (earlier.plan.entrants if earlier else ()) if not e.submission]
    draft = draft_run(claim, replace(settings, strategies=tuple(others) or None), progress)
    plan = draft.plan if others else replace(draft.plan, entrants=())
    entries = Entries(roster, {e.name: e for e in earlier.everyone} if earlier else {}, progress)
    if download := _download(settings, roster, progress):
        boards = [board for board in plan.distinct if board.start != board.target] or plan.distinct
        smallest = list(islice(cycle(sorted(boards, key=lambda board: board.size)), TRIAL_GAMES))
        trial = Trial(smallest, plan.seed, plan.limits, roster.all_languages, roster.is_sandboxed)
        with _resumable(replace(draft, plan=plan), roster):
            entries.take(download, trial, settings.jobs)

    playing, kept = entries.split()
    # If nobody can run, the students still get their grades and their causes.
    yardsticks = plan.entrants or (() if playing else (parse_entrant("random"),))
    students = {student.name for student in roster.students}
    for each in yardsticks:
        name = f"{each.name} (yardstick)" if each.name in students else each.name
        playing.append(replace(each, name=name))
    plan, extras = replace(plan, entrants=tuple(playing)), {KEY: msgspec.to_builtins(roster)}
    return replace(draft, plan=plan, kept=kept, renamed=entries.renamed, extras=extras)


@contextmanager
def _resumable(draft: Draft, roster: Roster) -> Iterator[None]:
    """If this machine fails in the first builds, a run with no student yet is left to resume."""
    settings, extras = draft.settings, {KEY: msgspec.to_builtins(roster)}
    try:
        yield
    except InputError as error:
        out = settings.out
        if isinstance(error, MissingTool) or not out or RunFolder(out).own_files():
            raise
        origin = Origin.now(settings.label)
        with draft.claim.held() as folder:
            manifest = Manifest(draft.plan, origin, settings.board_paths, extras=extras)
            write_text(folder.manifest, manifest.text())
        resume = shlex.join(["maze", "tournament", "--resume", "--out", str(out)])
        raise InputError(f"{error}\nOnce that is mended, go on with:\n  {resume}") from None


def play_contest(run: ActiveRun) -> Gradebook:
    roster = roster_of(run.manifest)
    if roster and roster.has_raw_names:
        _forfeit(run)
    run.play()
    scale = scale_of(run.results, run.workers, run.progress, stores=True)
    return graded(run.finish(), scale)


def _take_settings(roster: Roster, settings: Settings, progress: Progress) -> None:
    """A language that somebody has used stays as it is, so that all are built alike."""
    used = {extension_of(each.file) for student in roster.students for each in student.versions}
    for extension, language in (settings.languages or {}).items():
        if language in (LANGUAGES.get(extension), roster.languages.get(extension)):
            continue
        if extension in used:
            progress.note(f"The contest keeps its own commands for .{extension} files.")
        else:
            roster.languages[extension] = language
    if settings.sandbox is not None:
        roster.is_sandboxed = settings.sandbox
    if roster.is_sandboxed:
        require_sandbox()


def _with_fair_defaults(settings: Settings) -> Settings:
    """A program that knows the seed knows the dice. A baseline brings its own games."""
    if settings.baseline:
        return settings
    if not (settings.names_boards or settings.count):
        settings = replace(settings, suite=PROJECT_SUITE)
    secret = LEAST_SECRET_SEED + secrets.randbelow(2**64 - LEAST_SECRET_SEED)
    return replace(settings, seed=secret) if settings.seed is None else settings


def _download(settings: Settings, roster: Roster, progress: Progress) -> Download | None:
    run = (settings.out or Path("runs", "new")).resolve()
    if path := settings.submissions:
        roster.download = [os.path.relpath(path.resolve(), run), str(path.absolute())]
    elif places := [run / place for place in roster.download if (run / place).exists()]:
        path = as_typed(places[0].resolve())
    else:
        progress.note(f"{roster.download[-1]} is gone; the run goes on with what it has kept.")
        return None
    known = {student.key for student in roster.students}
    download = Download(path, roster.all_languages, known, roster.has_raw_names)
    if download.skipped:
        progress.note(f"Not entered, as no student's: {listed(download.skipped)}")
    if not (download.senders or known):
        raise InputError(f"{path}: no source files, folders or archives in it")
    return download


def _forfeit(run: ActiveRun) -> None:
    """Release 0.3 entered those that did not build or only timed out. They lose unplayed."""
    results = run.results
    for at, entrant in enumerate(results.plan.entrants):
        outcomes = results.outcomes(at)[results.is_played(at)]
        only_times_out = len(outcomes) >= MOST_SLOW_LOSSES and np.all(outcomes == TIMEOUT_CODE)
        gives_up = is_unbuilt(entrant) or (entrant.submission and only_times_out)
        if gives_up and results.count_pending(at):
            loss = _UNBUILT if is_unbuilt(entrant) else _FORFEITED
            pieces = [lost_games(games, loss, results.plan.limits) for games in results.pending(at)]
            results.add(BatchResult(entrant.name, pieces, 0))
