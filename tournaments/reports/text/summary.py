"""What `maze tournament` prints."""

from mazekit.errors import printable
from mazekit.tournaments.reports.summary import RunSummary
from mazekit.tournaments.reports.text.leaderboard import leaderboard_text
from mazekit.tournaments.storage.folder import RunFolder


def summary_text(summary: RunSummary) -> str:
    table = leaderboard_text(summary.results, summary.leaderboard)
    return "\n\n".join([table, _files(summary.folder)])


def _files(folder: RunFolder) -> str:
    files = [folder.leaderboard_yaml, folder.leaderboard_csv, folder.games_csv]
    files += [file for file in (folder.report, folder.failures) if file.exists()]
    return printable(f"Files in {folder.path}: {', '.join(file.name for file in files)}")
