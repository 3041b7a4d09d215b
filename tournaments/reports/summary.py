"""The result of a tournament, which the terminal, the files and the page render."""

from dataclasses import dataclass

from mazekit.tournaments.analysis.leaderboard import Leaderboard
from mazekit.tournaments.analysis.regression import GateVerdict
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.results import Results


@dataclass(frozen=True)
class RunSummary:
    folder: RunFolder
    manifest: Manifest
    results: Results
    leaderboard: Leaderboard
    verdict: GateVerdict | None
    """On the baseline, if there is one."""
