"""The story of a run of any kind: plan it, check it, claim its folder, play, and finish."""

import itertools
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace

import msgspec

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress, Silent
from mazekit.system import core_count
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.execution.admission import checked_entrants
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds, open_workers
from mazekit.tournaments.execution.run_log import gathering_logs
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.luck import LuckMeter, is_luck_kept
from mazekit.tournaments.project.failures import RETESTS_KEY, UNREPEATABLE_KEY, Retest, retests_of
from mazekit.tournaments.project.history import keep_record
from mazekit.tournaments.project.project import project_of
from mazekit.tournaments.project.regressions import Memory
from mazekit.tournaments.ranking.conclusion import (
    adjusted_means,
    with_title,
    with_verdict,
    write_failures_only,
    write_results,
)
from mazekit.tournaments.ranking.page import report_page, stopped_page
from mazekit.tournaments.ranking.summary import RunSummary, summarize
from mazekit.tournaments.ready import with_entrants
from mazekit.tournaments.recheck import JournalRecheck
from mazekit.tournaments.setup.plan import Plan, make_plan, with_boards
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import Fault, first_fault
from mazekit.tournaments.storage.manifest import Manifest, Origin
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.storage.resuming import Claim, continued, resumed_plan
from mazekit.tournaments.storage.stored_entrants import check_sources_folder, keep_sources
from mazekit.tournaments.views.failures import Alarm

_log = logging.getLogger(__name__)

Page = Callable[[], str]
"""Makes a feature's own `report.html`, in place of the tournament's."""
Ranking = Callable[[Leaderboard], Leaderboard]
"""Puts a feature's own verdict in the ranks and ties."""


@dataclass(frozen=True)
class Draft:
    """A run that is planned, and has touched nothing yet. A feature may add to it."""

    claim: Claim
    settings: Settings
    plan: Plan
    baseline: Baseline | None
    memory: Memory
    extras: Mapping[str, object]
    kept: Sequence[Entrant] = ()
    """Entrants whose sources and games the run keeps, though they do not play."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """New names for stored games."""


def claim_tournament(settings: Settings) -> Claim:
    if (settings.exact or settings.loss_tolerance is not None) and not settings.baseline:
        flag = "--exact" if settings.exact else "--loss-tolerance"
        raise InputError(f"{flag} needs a --baseline to compare with")
    is_said = bool(settings.strategies or settings.submissions or settings.names_boards)
    return Claim("tournament", settings, says_what_to_play=is_said)


def draft_run(claim: Claim, settings: Settings, progress: Progress, state: object = None) -> Draft:
    """Plan a new run, or what follows `claim.earlier`.

    `state` is JSON data that a resume finds in `manifest.extras`, under the run's kind.
    """
    baseline = Baseline(settings.baseline, settings.solution) if settings.baseline else None
    if earlier := claim.earlier:
        settings = with_entrants(settings, earlier.plan.entrants, earlier.everyone, progress)
        plan = resumed_plan(settings, earlier, progress)
    else:
        settings = baseline.filled(settings, progress) if baseline else settings
        settings = with_entrants(settings, (), (), progress)
        plan = make_plan(settings, progress)
    extras: dict[str, object] = {} if state is None else {claim.kind: state}
    return Draft(claim, settings, plan, baseline, Memory(project_of(settings), progress), extras)


@contextmanager
def start_run(draft: Draft, progress: Progress) -> Iterator["ActiveRun"]:
    """All is checked before the folder is touched."""
    settings = draft.settings
    with ExitStack() as stack:
        # It ends after the workers, whose last records it gets.
        logs = stack.enter_context(ExitStack())
        workers = stack.enter_context(open_workers(settings.jobs, settings.scheduler, progress))
        manifest = _checked(draft, workers, progress)
        folder = stack.enter_context(draft.claim.held())
        manifest = _moved_in(draft, manifest, folder, progress)
        logs.enter_context(gathering_logs(folder.log))
        yield stack.enter_context(closing(ActiveRun(draft, manifest, folder, workers, progress)))


def _checked(draft: Draft, workers: Workers, progress: Progress) -> Manifest:
    """Once the baseline is known to fit, and every worker can play every entrant."""
    plan, settings = draft.plan, draft.settings
    if not plan.entrants:
        raise InputError("no entrant is left to play")
    if draft.baseline:
        plan = replace(plan, entrants=tuple(map(draft.baseline.pinned, plan.entrants)))
        draft.baseline.check(plan)
    plan = replace(plan, entrants=checked_entrants(plan, settings.jobs, progress))
    workers.admit(plan.entrants, plan.distinct[:1])
    return Manifest(
        plan,
        Origin.now(settings.label),
        settings.board_paths,
        kind=draft.claim.kind,
        retired=tuple(draft.kept),
        extras=draft.extras,
    )


def _moved_in(draft: Draft, manifest: Manifest, folder: RunFolder, progress: Progress) -> Manifest:
    """Clear the locked folder, or join the run there, and keep the entrants' sources in it."""
    entrants = manifest.plan.entrants
    check_sources_folder(folder.path, entrants)
    if draft.claim.earlier:
        manifest = continued(manifest, draft.claim.earlier, progress)
    else:
        folder.clear(draft.settings.baseline)
    # A kept entrant's files may still lie under the name that another now takes.
    for path in keep_sources(folder.path, [*draft.kept, *entrants]):
        progress.note(f"An edited copy of a source was in the run's way; it is now {path}")
    if draft.renamed:
        folder.journal_of(manifest).rename(draft.renamed)
    return manifest


class ActiveRun:
    """Valid in every part, and holding its folder's lock. `start_run` makes one.

    `run` does all. A caller that works in rounds calls `play` and `extend` in turn, then `finish`.
    """

    def __init__(
        self,
        draft: Draft,
        manifest: Manifest,
        folder: RunFolder,
        workers: Workers,
        progress: Progress,
    ) -> None:
        self._draft, self.settings, self.memory = draft, draft.settings, draft.memory
        self.manifest, self.folder = manifest, folder
        self.workers, self.progress = workers, progress
        self._jobs = self.settings.jobs or core_count()
        self.rounds = Rounds(workers, manifest.plan.seed, manifest.plan.limits)
        self._journal = folder.journal_of(manifest)
        self.results = Results(manifest.plan, self._journal)
        if self._journal.is_damaged:
            progress.note(
                f"Part of {folder.journal} is damaged or cut off; its games are played again."
            )
            self._journal.mend()
            self.results = Results(manifest.plan, self._journal)
        kept_in = None if self.settings.is_scratch else folder.path
        self._alarm = Alarm(kept_in, self._jobs, Silent() if self.settings.fail_fast else progress)
        self._have_played: set[str] = set()
        self._last_played = self.results
        if done := self.results.total - self.results.count_pending():
            names = manifest.plan.names
            stored = [name for at, name in enumerate(names) if self.results.is_played(at).any()]
            for recheck in self._rechecks(stored):
                recheck.before_resuming()
            progress.note(f"Resuming: {done:,} of {self.results.total:,} games are already played.")
        self._save(manifest)

    def run(self) -> RunSummary:
        self.play()
        return self.finish()

    def play(
        self,
        should_stop: Callable[[BatchResult], bool] = lambda _: False,
        results: Results | None = None,
    ) -> None:
        """Play what the journal lacks, or until `should_stop` says so of a batch just stored.

        Other `results` of this journal are for games that `extend` may take in afterwards.
        """
        self.play_regressions()
        results = self._last_played = results or self.results
        done = results.total - results.count_pending()
        _log.info("%d of %d games to play", results.total - done, results.total)
        self.progress.update(done, results.total)
        entrants = enumerate(results.plan.entrants)
        pending = ((entrant, results.pending(at)) for at, entrant in entrants)
        with closing(self.rounds.stream(pending)) as batches:
            for batch in batches:
                results.add(batch)
                self._have_played.add(batch.entrant_name)
                self._alarm.observe(batch, results)
                done += batch.games
                self.progress.update(done, results.total)
                if should_stop(batch):
                    return

    def play_regressions(self) -> list[Retest]:
        """Have a project's solution play its remembered games, unless it has. Those that it fails.

        A long game becomes a runaway only once the run shows what is usual, so ask again then.
        """
        if retests := self.memory.play(self.manifest, self.results, self.workers):
            self._save_extra(RETESTS_KEY, msgspec.to_builtins(retests))
        return [retest for retest in retests_of(self.manifest, self.results) if retest.is_fatal]

    def play_until_fault(self) -> Fault | None:
        """As `play`, but it stops at the first crash, timeout or protocol error."""
        results = self.results
        if not first_fault(results):
            self.play(lambda _: any(results.faults) and bool(first_fault(results)))
        return first_fault(results)

    def extend(
        self,
        boards: Sequence[NamedBoard] = (),
        games: int | None = None,
        state: object = None,
    ) -> None:
        """Add boards, or set the games a board, for the next `play`. `results` is replaced.

        A new `state` is stored in the same write.
        """
        plan = self.manifest.plan
        self._replan(with_boards(plan, boards, games or plan.games), self.manifest.retired, state)

    def enter(self, entrant: Entrant) -> None:
        """Put a ready entrant first. Another of its name keeps its games, as NAME-1 or the like."""
        plan, retired = self.manifest.plan, self.manifest.retired
        known = {each.name: each for each in self.manifest.everyone}
        if namesake := known.get(entrant.name):
            if namesake.spec == entrant.spec:
                return
            names = (f"{entrant.name}-{number}" for number in itertools.count(1))
            namesake = replace(namesake, name=next(name for name in names if name not in known))
            keep_sources(self.folder.path, [namesake])
            self._journal.rename({entrant.name: namesake.name})
            retired += (namesake,)
        keep_sources(self.folder.path, [entrant])
        self.workers.admit([entrant], plan.distinct[:1])
        others = [each for each in plan.entrants if each.name != entrant.name]
        self._replan(replace(plan, entrants=(entrant, *others)), retired)

    def remember(self, state: object) -> None:
        """Replace the `state` that `draft_run` was given."""
        self._save(self.manifest, state)

    def finish(
        self, page: Page | None = None, ranking: Ranking | None = None, verdict: str | None = None
    ) -> RunSummary:
        """Write the files of a run that has all its games."""
        settings, baseline = self.settings, self._draft.baseline
        assert not self.results.count_pending()
        self._recheck_new_games()
        summary = summarize(self.folder, self.manifest, self.results)
        if ranking:
            summary = replace(summary, leaderboard=ranking(summary.leaderboard))
        if baseline:
            summary = with_verdict(summary, baseline, settings)
        writes_files = not self._is_only_shown()
        if writes_files:
            write_results(summary, settings.baseline, self.progress)
        if not page:
            summary = with_title(summary, settings.solution, self.progress)
            if settings.luck or (settings.luck is None and is_luck_kept(self.results)):
                meter = LuckMeter(self.workers, self.progress)
                summary = replace(summary, adjusted=tuple(adjusted_means(summary, meter)))
        if writes_files and settings.report is not False:
            write_text(self.folder.report, page() if page else report_page(summary))
        means = {each.strategy: each.mean_queries for each in summary.leaderboard.standings}
        self._save(replace(self.manifest, means=means, verdict=verdict or self.manifest.verdict))
        return summary

    def finish_early(self, page: Page | None = None, verdict: str | None = None) -> None:
        """Write the files of a run that stops at a failure. It can be resumed."""
        folder, results = self.folder, self.results
        write_failures_only(folder, results, self.settings.baseline)
        if self.settings.report is not False:
            write_text(folder.report, page() if page else stopped_page(folder, results))
        self._save(replace(self.manifest, verdict=verdict or self.manifest.verdict))

    def close(self) -> None:
        """However the run has ended, its failures are remembered."""
        with closing(self._journal):
            self.memory.keep(self.results)
            if self._last_played.count_pending():  # it may be ahead of the plan
                self.memory.keep(self._last_played)
            keep_record(self.folder, self.manifest, self.results)

    def _recheck_new_games(self) -> None:
        """The manifest names those of the user's players that do not repeat their games."""
        users = [e.name for e in self.results.plan.entrants if not isinstance(e, BuiltinEntrant)]
        was_parallel = self._jobs > 1 or bool(self.settings.scheduler)
        for recheck in self._rechecks([name for name in users if name in self._have_played]):
            if not recheck.after_playing(was_parallel=was_parallel):
                self._save_extra(UNREPEATABLE_KEY, [recheck.name])

    def _rechecks(self, names: Sequence[str]) -> list[JournalRecheck]:
        """A submission is known exactly, and one that plays oddly must not stop the rest."""
        plan = self.results.plan
        entrants = [at for at in map(plan.entrant_index, names) if not plan.entrants[at].submission]
        rechecks = [JournalRecheck(self.results, at, self.rounds, self.progress) for at in entrants]
        return [] if self.settings.recheck is False else rechecks

    def _is_only_shown(self) -> bool:
        """Whether `maze tournament` has added nothing to a finished duel or tuning."""
        claim = self._draft.claim
        if not claim.earlier or claim.kind == claim.earlier.kind or self._have_played:
            return False
        is_same = claim.earlier.plan.names == self.manifest.plan.names
        return is_same and self.folder.leaderboard_yaml.exists()

    def _replan(self, plan: Plan, retired: tuple[Entrant, ...], state: object = None) -> None:
        manifest = replace(self.manifest, plan=plan, retired=retired, means=None, verdict=None)
        self._save(manifest, state)
        self.results = Results(plan, self._journal)

    def _save_extra(self, key: str, items: Sequence[object]) -> None:
        """Add them to that list of the manifest."""
        extras = self.manifest.extras
        self._save(replace(self.manifest, extras={**extras, key: [*extras.get(key, ()), *items]}))

    def _save(self, manifest: Manifest, state: object = None) -> None:
        if state is not None:
            manifest = replace(manifest, extras={**manifest.extras, manifest.kind: state})
        write_text(self.folder.manifest, manifest.text())
        self.manifest = manifest
