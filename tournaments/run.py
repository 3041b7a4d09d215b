"""The story of a run of any kind: plan it, check it, claim its folder, play, and finish."""

import itertools
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace

import msgspec

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress, Silent
from mazekit.system import core_count
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.execution.admission import checked_entrants, probe_boards
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds, open_workers
from mazekit.tournaments.execution.run_log import gathering_logs
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.project.failures import REPLAYS_KEY, UNREPEATABLE_KEY, Replay, replays_of
from mazekit.tournaments.project.history import keep_record
from mazekit.tournaments.project.project import project_of
from mazekit.tournaments.project.regressions import Memory
from mazekit.tournaments.ranking.conclusion import Page, Ranking, conclude, conclude_early
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.ready import with_entrants
from mazekit.tournaments.recheck import Recheck
from mazekit.tournaments.setup.plan import Plan, make_plan, with_boards
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import Fault, first_fault
from mazekit.tournaments.storage.manifest import Manifest, Origin
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.storage.resuming import Claim, continued, resumed_plan
from mazekit.tournaments.storage.stored_entrants import (
    check_sources_folder,
    keep_sources,
)
from mazekit.tournaments.views.failures import Alarm

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Draft:
    """A run that is planned, and has touched nothing yet. A feature may add to it."""

    claim: Claim
    settings: Settings
    plan: Plan
    baseline: Baseline | None
    extras: Mapping[str, object] = field(default_factory=dict)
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


def start_run(
    claim: Claim, settings: Settings, progress: Progress, state: object = None
) -> AbstractContextManager["ActiveRun"]:
    """Start a run, or go on with `claim.earlier`.

    `state` is JSON data that a resume finds in `manifest.extras`, under the run's kind.
    """
    extras: dict[str, object] = {} if state is None else {claim.kind: state}
    return start_draft(replace(draft_run(claim, settings, progress), extras=extras), progress)


def draft_run(claim: Claim, settings: Settings, progress: Progress) -> Draft:
    baseline = Baseline(settings.baseline, settings.solution) if settings.baseline else None
    if earlier := claim.earlier:
        settings = with_entrants(settings, earlier.plan.entrants, earlier.everyone, progress)
        return Draft(claim, settings, resumed_plan(settings, earlier, progress), baseline)
    if baseline:
        settings = baseline.filled(settings, progress)
    settings = with_entrants(settings, (), (), progress)
    return Draft(claim, settings, make_plan(settings, progress), baseline)


@contextmanager
def start_draft(draft: Draft, progress: Progress) -> Iterator["ActiveRun"]:
    """All is checked before the folder is touched."""
    claim, settings, plan, baseline = draft.claim, draft.settings, draft.plan, draft.baseline
    earlier = claim.earlier
    if not plan.entrants:
        raise InputError("no entrant is left to play")
    if baseline:
        plan = replace(plan, entrants=tuple(map(baseline.pinned, plan.entrants)))
        baseline.check(plan)
    memory = Memory(project_of(settings), progress)
    with ExitStack() as stack:
        # It ends after the workers, whose last records it gets.
        logs = stack.enter_context(ExitStack())
        workers = stack.enter_context(open_workers(settings.jobs, settings.scheduler, progress))
        probes = (earlier.probe_boards if earlier else ()) or probe_boards(plan.distinct)
        plan = replace(plan, entrants=checked_entrants(plan, settings.jobs, progress, probes))
        workers.admit(plan.entrants, [board for board in plan.distinct if board.digest in probes])

        folder = stack.enter_context(claim.held())
        check_sources_folder(folder.path, plan.entrants)
        manifest = Manifest(
            plan,
            Origin.now(settings.label),
            probes,
            settings.board_paths,
            kind=claim.kind,
            retired=tuple(draft.kept),
            extras=draft.extras,
        )
        if claim.earlier:
            manifest = continued(manifest, claim.earlier, progress)
        else:
            folder.clear(settings.baseline)
        # A kept entrant's files may still lie under the name that another now takes.
        for path in keep_sources(folder.path, [*draft.kept, *plan.entrants]):
            progress.note(f"An edited copy of a source was in the run's way; it is now {path}")
        if draft.renamed:
            folder.journal_of(manifest).rename(draft.renamed)
        logs.enter_context(gathering_logs(folder.log))
        run = ActiveRun(claim, settings, folder, manifest, baseline, memory, workers, progress)
        stack.callback(run.close)
        yield run


class ActiveRun:
    """Valid in every part, and holding its folder's lock. `start_run` makes one.

    `run` does all. A caller that works in rounds calls `play` and `extend` in turn, then `finish`.
    """

    def __init__(
        self,
        claim: Claim,
        settings: Settings,
        folder: RunFolder,
        manifest: Manifest,
        baseline: Baseline | None,
        memory: Memory,
        workers: Workers,
        progress: Progress,
    ) -> None:
        self.settings, self.folder, self.manifest = settings, folder, manifest
        self.workers, self.progress = workers, progress
        self._baseline, self._jobs = baseline, settings.jobs or core_count()
        self.memory = memory
        self.rounds = Rounds(workers, manifest.plan.seed, manifest.plan.limits)
        self._journal = folder.journal_of(manifest)
        self.results = Results(manifest.plan, self._journal)
        if self._journal.is_damaged:
            progress.note(
                f"Part of {folder.journal} is damaged or cut off; its games are played again."
            )
            self._journal.mend()
            self.results = Results(manifest.plan, self._journal)
        self._is_other_kind = claim.kind != manifest.kind
        self._earlier_plan = claim.earlier.plan if claim.earlier else None
        kept_in = None if settings.is_scratch else folder.path
        self._alarm = Alarm(kept_in, self._jobs, Silent() if settings.fail_fast else progress)
        self._have_played: set[str] = set()
        self._last_played = self.results
        if done := self.results.total - self.results.count_pending():
            for recheck in self._rechecks(manifest.plan.names):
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
                self.progress.update(done := done + batch.games, results.total)
                if should_stop(batch):
                    return

    def play_regressions(self) -> list[Replay]:
        """Have a project's solution play its remembered games, unless it has. Those that it fails.

        A long game becomes a runaway only once the run shows what is usual, so ask again then.
        """
        if replays := self.memory.play(self.manifest, self.results, self.workers):
            self._save_extra(REPLAYS_KEY, msgspec.to_builtins(replays))
        entrants = range(len(self.results.plan.entrants))
        found = (replays_of(self.manifest, self.results, at) for at in entrants)
        return [replay for replays in found for replay in replays if replay.is_fatal]

    def play_until_fault(self) -> Fault | None:
        """As `play`, but it stops at the first crash, timeout or protocol error."""
        if not first_fault(results := self.results):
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
        """Replace the `state` that `start_run` was given."""
        self._save(self.manifest, state)

    def finish(
        self, page: Page | None = None, ranking: Ranking | None = None, verdict: str | None = None
    ) -> RunSummary:
        """Write the files of a run that has all its games."""
        results, plan, settings = self.results, self.results.plan, self.settings
        assert not results.count_pending()
        users = [e.name for e in plan.entrants if not isinstance(e, BuiltinEntrant)]
        for recheck in self._rechecks([name for name in users if name in self._have_played]):
            if not recheck.after_playing(was_parallel=self._jobs > 1 or bool(settings.scheduler)):
                self._save_extra(UNREPEATABLE_KEY, [recheck.name])
        summary = conclude(
            self.folder,
            self.manifest,
            results,
            settings,
            self._baseline,
            self.workers,
            self.progress,
            page,
            ranking,
            keeps_files=self._is_only_shown(),
        )
        means = {each.strategy: each.mean_queries for each in summary.leaderboard.standings}
        self._save(replace(self.manifest, means=means, verdict=verdict or self.manifest.verdict))
        return summary

    def finish_early(self, page: Page | None = None, verdict: str | None = None) -> None:
        """Write the files of a run that stops at a failure. It can be resumed."""
        conclude_early(self.folder, self.results, self.settings, page)
        self._save(replace(self.manifest, verdict=verdict or self.manifest.verdict))

    def close(self) -> None:
        """However the run has ended, its failures are remembered."""
        with closing(self._journal):
            self.memory.keep(self.results)
            if self._last_played.count_pending():  # it may be ahead of the plan
                self.memory.keep(self._last_played)
            keep_record(self.folder, self.manifest, self.results)

    def _rechecks(self, names: Sequence[str]) -> list[Recheck]:
        """A submission is known exactly, and one that plays oddly must not stop the rest."""
        plan = self.results.plan
        entrants = [at for at in map(plan.entrant_index, names) if not plan.entrants[at].submission]
        rechecks = [Recheck(self.results, at, self.rounds, self.progress) for at in entrants]
        return [] if self.settings.recheck is False else rechecks

    def _is_only_shown(self) -> bool:
        """Whether `maze tournament` has added nothing to a finished duel or tuning."""
        if not self._is_other_kind or self._have_played or not self._earlier_plan:
            return False
        is_same = self._earlier_plan.names == self.manifest.plan.names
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
