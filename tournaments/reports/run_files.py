"""All the files that a finished run gets."""

from mazekit.files import write_text
from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.reports.data_files import write_data_files
from mazekit.tournaments.reports.failures import failures_text
from mazekit.tournaments.reports.pages.report import report_page
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.results import Results


def write_run_files(
    folder: RunFolder,
    results: Results,
    leaderboard: Leaderboard,
    with_report: bool,
    spare_baseline: bool,
) -> None:
    """With `spare_baseline`, `leaderboard.yaml` stays as it is, and the new one goes beside it."""
    yaml_path = folder.failed_leaderboard if spare_baseline else folder.leaderboard_yaml
    folder.own_files()  # the user may have saved something there while the games were played
    write_data_files(folder, results, leaderboard, yaml_path)
    for outdated in {folder.failures, folder.report, folder.failed_leaderboard} - {yaml_path}:
        outdated.unlink(missing_ok=True)
    if failures := failures_text(folder.path, results):
        write_text(folder.failures, failures)
    if with_report:
        write_text(folder.report, report_page(folder.path, results, leaderboard))
