"""The story of a contest: draft a run, enter the students, let it play, and give points."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import msgspec
import numpy as np

from mazekit.errors import InputError, unknown
from mazekit.files import as_typed
from mazekit.game.result import TIMEOUT_CODE, GameResult, Outcome, Reason
from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.players.hosting.sandbox import require_sandbox
from mazekit.players.sources.languages import LANGUAGES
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
from mazekit.tournaments.storage.resuming import Claim

_UNBUILT = GameResult(0, Outcome.CRASHED, "it did not build")
_FORFEITED = GameResult(
    0, Outcome.TIMEOUT, "forfeited: it ran out of time in its first games", reason=Reason.FORFEIT
)


def draft_tournament(
    settings: Settings,
    progress: Progress,
    resume: bool,
    overwrite: bool,
    dropped: Sequence[str] = (),
) -> tuple[Draft, Roster | None]:
    """With a roster if it has submissions, which are then built and tried."""
    claim = claim_tournament(settings, resume, overwrite)
    roster = roster_of(claim.earlier) if claim.earlier else None
    if dropped and not claim.earlier:
        raise InputError("--drop takes an entrant out of a stored run, and so needs --resume")
    if claim.earlier:
        known = [*claim.earlier.plan.names, *(s.name for s in (roster.students if roster else ()))]
        if strangers := [name for name in dropped if name not in known]:
            raise unknown("entrant", strangers[0], dict.fromkeys(known))
    if roster or settings.submissions:
        roster = roster or _new_roster(settings)
        draft = _draft_contest(claim, settings, roster, dropped, progress)
    else:
        draft = draft_run(claim, settings, progress)
    entrants = tuple(entrant for entrant in draft.plan.entrants if entrant.name not in dropped)
    return replace(draft, plan=replace(draft.plan, entrants=entrants)), roster


def _draft_contest(
    claim: Claim, settings: Settings, roster: Roster, dropped: Sequence[str], progress: Progress
) -> Draft:
    earlier = claim.earlier
    if settings.sandbox is not None:
        roster.is_sandboxed = settings.sandbox
    if roster.is_sandboxed:
        require_sandbox()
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
    plan = draft.plan
    entries = Entries(roster, {e.name: e for e in earlier.everyone} if earlier else {}, progress)
    if path := _download_path(settings, roster, progress):
        languages = {**LANGUAGES, **roster.languages}
        known = {student.key for student in roster.students}
        download = Download(path, languages, known, roster.has_raw_names)
        if download.skipped:
            progress.note(f"Not entered, as no student's: {listed(download.skipped)}")
        if not (download.senders or known):
            raise InputError(f"{path}: no source files, folders or archives in it")
        boards = [board for board in plan.distinct if board.start != board.target] or plan.distinct
        smallest = list(islice(cycle(sorted(boards, key=lambda board: board.size)), TRIAL_GAMES))
        trial = Trial(smallest, plan.seed, plan.limits, languages, roster.is_sandboxed)
        entries.take(download, trial, settings.jobs)

    playing, kept = entries.split()
    students = {student.name for student in roster.students}
    yardsticks = [
        replace(entrant, name=f"{entrant.name} (yardstick)")
        if entrant.name in students
        else entrant
        for entrant in plan.entrants
        if others
    ]
    plan = replace(plan, entrants=(*playing, *yardsticks))
    extras = {KEY: msgspec.to_builtins(roster)}
    return replace(draft, plan=plan, kept=kept, renamed=entries.renamed, extras=extras)


def play_contest(run: ActiveRun) -> Gradebook:
    _forfeit(run)
    run.play()
    scale = scale_of(run.results, run.workers, run.progress, stores=True)
    return graded(run.finish(), scale)


def _new_roster(settings: Settings) -> Roster:
    languages = (settings.languages or {}).items()
    return Roster(languages={key: each for key, each in languages if each != LANGUAGES.get(key)})


def _with_fair_defaults(settings: Settings) -> Settings:
    """A program that knows the seed knows the dice. A baseline brings its own games."""
    if settings.baseline:
        return settings
    if not (settings.names_boards or settings.count):
        settings = replace(settings, suite=PROJECT_SUITE)
    secret = LEAST_SECRET_SEED + secrets.randbelow(2**64 - LEAST_SECRET_SEED)
    return replace(settings, seed=secret) if settings.seed is None else settings


def _download_path(settings: Settings, roster: Roster, progress: Progress) -> Path | None:
    run = (settings.out or Path("runs", "new")).resolve()
    if path := settings.submissions:
        roster.download = [os.path.relpath(path.resolve(), run), str(path.absolute())]
        return path
    for place in roster.download:
        if (run / place).exists():
            return as_typed((run / place).resolve())
    progress.note(f"{roster.download[-1]} is gone; the run goes on with the files that it kept.")
    return None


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
