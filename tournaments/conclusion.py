"""From a run's games to its result and its files."""

from collections.abc import Callable

from mazekit.files import write_text
from mazekit.progress import Progress
from mazekit.tournaments.analysis.leaderboard import build_leaderboard
from mazekit.tournaments.analysis.optima import known_optima
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.execution.workers import Workers
from mazekit.tournaments.reports.failures import failures_text
from mazekit.tournaments.reports.run_files import write_run_files
from mazekit.tournaments.reports.summary import RunSummary
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder, is_same_file
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results

Page = Callable[[], str]
"""Makes a feature's own `report.html`, in place of the tournament's."""


def conclude(
    folder: RunFolder,
    manifest: Manifest,
    results: Results,
    settings: Settings,
    baseline: Baseline | None,
    workers: Workers,
    progress: Progress,
    page: Page | None,
) -> RunSummary:
    """For a run that has all its games."""
    leaderboard = build_leaderboard(results, known_optima(results.plan))
    verdict = None
    if baseline:
        verdict = baseline.judge(results, bool(settings.exact), settings.loss_tolerance)
    has_failed = verdict is not None and not verdict.passed
    spare = has_failed and is_same_file(folder.leaderboard_yaml, settings.baseline)
    if verdict and spare:
        verdict = verdict.with_renewal(folder.failed_leaderboard)
    elif verdict and not is_same_file(folder.leaderboard_yaml, settings.baseline):
        verdict = verdict.with_renewal(folder.leaderboard_yaml)
    has_report = settings.report is not False
    write_run_files(folder, results, leaderboard, has_report and not page, spare)
    if has_report and page:
        write_text(folder.report, page())
    if spare:
        progress.note(
            f"The baseline {settings.baseline} is kept; "
            f"this run's figures are in {folder.failed_leaderboard}."
        )
    return RunSummary(folder, manifest, results, leaderboard, verdict)


def conclude_early(
    folder: RunFolder, results: Results, settings: Settings, page: Page | None
) -> None:
    """For a run that stops at a failure: no figure of its earlier games may stand for it."""
    for file in set(folder.own_files()) - {folder.journal, folder.manifest, folder.log}:
        if not is_same_file(file, settings.baseline):
            file.unlink()
    write_text(folder.failures, failures_text(folder.path, results))
    if page and settings.report is not False:
        write_text(folder.report, page())
