"""A tournament from settings to files."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from mazekit.cores import core_count
from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.progress import Progress
from mazekit.tournaments.analysis.leaderboard import Leaderboard, build_leaderboard
from mazekit.tournaments.analysis.optima import known_optima
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.execution.admission import checked_entrants
from mazekit.tournaments.execution.cluster import Cluster
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.run_log import gathering_logs
from mazekit.tournaments.execution.schedule import Backlog, play_all
from mazekit.tournaments.reports.data_files import write_data_files
from mazekit.tournaments.reports.failures import Alarm, failures_text
from mazekit.tournaments.setup.plan import make_plan
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder, fresh_folder
from mazekit.tournaments.storage.journal import Journal, read_journal
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

_log = logging.getLogger(__name__)


@dataclass
class Tournament:
    """Valid in every part, and holding its folder's lock. `open_tournament` makes one."""

    settings: Settings
    folder: RunFolder
    results: Results
    baseline: Baseline | None
    cluster: Cluster | None
    progress: Progress

    def run(self) -> Leaderboard:
        """Play what the journal lacks, and write the run's files."""
        try:
            self._play()
        except OSError as error:  # such as a disk too full to open the log
            raise InputError(f"{error.filename or self.folder.path}: {error.strerror}") from None
        folder, results = self.folder, self.results
        leaderboard = build_leaderboard(results, known_optima(results.plan))
        write_data_files(folder, results, leaderboard)
        for outdated in (folder.failures, folder.report):
            outdated.unlink(missing_ok=True)
        if failures := failures_text(folder.path, results):
            write_text(folder.failures, failures)
        if self.settings.report is not False:
            from mazekit.tournaments.reports.pages.report import report_page  # imports matplotlib

            write_text(folder.report, report_page(folder.path, results, leaderboard))
        return leaderboard

    def _play(self) -> None:
        results, plan, progress = self.results, self.results.plan, self.progress
        journal_end = read_journal(self.folder.journal, results.add)
        done = results.total - results.count_pending()
        if done:
            progress.note(f"Resuming: {done:,} of {results.total:,} games are already played.")
        backlogs = [
            Backlog(entrant, results.pending(at)) for at, entrant in enumerate(plan.entrants)
        ]
        alarm = Alarm(self.folder.path, results, self.settings.jobs or core_count(), progress)
        with (
            Journal(self.folder.journal, journal_end) as journal,
            gathering_logs(self.folder.log) as log_queue,
            LocalPool(self.settings.jobs, log_queue) as pool,
        ):
            _log.info("%d of %d games to play", results.total - done, results.total)
            progress.update(done, results.total)
            for report in play_all(backlogs, plan.seed, plan.limits, self.cluster or pool):
                journal.append(report)
                results.add(report)
                alarm.observe(report)
                progress.update(done := done + report.games, results.total)


@contextmanager
def open_tournament(
    settings: Settings, progress: Progress, resume: bool = False, overwrite: bool = False
) -> Iterator[Tournament]:
    """Check everything, and only then touch the folder."""
    if earlier := _earlier_run(settings, resume, overwrite):
        settings = settings.over(earlier.settings())
    if settings.exact and not settings.baseline:
        raise InputError("--exact needs a --baseline to compare with")
    plan = make_plan(settings, progress)
    baseline = Baseline(settings.baseline, plan) if settings.baseline else None
    with ExitStack() as stack:
        cluster = None
        if settings.scheduler:
            cluster = stack.enter_context(Cluster(settings.scheduler, progress))
        plan = replace(plan, entrants=checked_entrants(plan, settings.jobs, progress))
        if cluster:
            cluster.admit(plan.entrants, plan.distinct)
        folder = RunFolder(settings.out or fresh_folder())
        stack.enter_context(folder.locked())
        manifest = Manifest.of(plan, settings)
        # Looked at again under the lock: another run may have come and gone meanwhile.
        if earlier := _earlier_run(settings, resume, overwrite):
            manifest = manifest.continuing(earlier)
            if left_out := ", ".join(entrant.name for entrant in manifest.retired):
                progress.note(f"Kept in the journal, but not entered this time: {left_out}")
        else:
            for file in folder.existing_files():
                file.unlink()
        write_text(folder.manifest, manifest.text())
        yield Tournament(settings, folder, Results(plan), baseline, cluster, progress)


def _earlier_run(settings: Settings, resume: bool, overwrite: bool) -> Manifest | None:
    if resume and overwrite:
        raise InputError("--resume and --overwrite contradict each other")
    if settings.out is None:
        if resume:
            raise InputError("--resume needs --out, the folder of the run")
        return None
    folder = RunFolder(settings.out)
    files = folder.existing_files()
    # A command killed before its first write can be resumed too, if it says what to play.
    says_what_to_play = settings.strategies or settings.suite or settings.boards
    if resume and (files or not says_what_to_play):
        return folder.read_manifest()
    if files and not overwrite:
        raise InputError(
            f"{folder.path} already holds a run; continue it with --resume, "
            "replace it with --overwrite, or choose another --out"
        )
    return None
