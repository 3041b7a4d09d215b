"""What an export came to. The terminal, the JSON and the setter's notes show only this."""

from dataclasses import dataclass
from pathlib import Path

from mazekit.export.problem.query_limit import QueryLimit
from mazekit.export.problem.scoring import ScoreGroup


@dataclass(frozen=True, kw_only=True)
class ExportedProblem:
    folder: Path
    format_name: str
    tests: int
    """The sample included."""
    limit: QueryLimit
    solution_fails: tuple[str, ...]
    """The tests that the accepted solution loses with the package's own dice."""
    groups: tuple[ScoreGroup, ...]
    """Empty in a package that is pass or fail."""
    scores: dict[str, float]
    """Of the solutions in a scored package, by their paths under `submissions/`."""
    set_aside: tuple[Path, ...] = ()
    """Where files went that were in the way."""
