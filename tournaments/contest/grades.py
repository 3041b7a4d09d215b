"""The result of a contest, which the terminal, `grades.csv` and the pages only render."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mazekit.errors import printable
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.analysis.standing import ShownColumn, Standing
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.contest.points import Scale
from mazekit.tournaments.contest.roster import Student, aliases, roster_of
from mazekit.tournaments.ranking.summary import RunSummary


@dataclass(frozen=True)
class Grade:
    name: str
    points: Estimate
    standing: Standing | None
    """None for a student whose entry cannot run."""
    rank: int | None = None
    mean_of_wins: float | None = None
    """In queries. No figure beside the points counts a lost game as a million."""
    student: Student | None = None
    alias: str = ""
    note: str = ""
    """For the organiser alone."""

    def row(self) -> dict[str, object]:
        """Its line of `grades.csv`."""
        standing, student = self.standing, self.student
        return {
            "name": self.name,
            "id": student.id if student else "",
            "alias": self.alias,
            "points": self.points.value,
            "rank": self.rank,
            "games": standing.games if standing else 0,
            "solved": standing.solved if standing else 0,
            "mean_queries": standing.mean_queries if standing else None,
            "file": printable(student.version.file) if student else "",
            "late": student.version.is_late if student else False,
            "note": self.note,
        }


@dataclass(frozen=True)
class Gradebook:
    summary: RunSummary
    scale: Scale
    grades: Sequence[Grade]
    """In the order of their ranks. Those that cannot run are last."""
    has_students: bool
    """If so, other entrants are yardsticks with no rank. If not, ranks go by the mean."""

    def rows(self) -> Iterator[dict[str, object]]:
        return (grade.row() for grade in self.grades if grade.student or not self.has_students)


def graded(summary: RunSummary, scale: Scale) -> Gradebook:
    grades = {}
    for standing in summary.standings:
        name, losses = standing.strategy, summary.losses.get(standing.strategy)
        points = scale.points(summary.results, summary.entrants[name])
        points = points._replace(value=round(points.value, 1))
        mean = losses.mean_of_wins if losses else standing.mean_queries
        grades[name] = Grade(name, points, standing, standing.rank, mean)
    if not (roster := roster_of(summary.manifest)):
        return Gradebook(summary, scale, list(grades.values()), has_students=False)

    grades = {name: replace(grade, rank=None) for name, grade in grades.items()}
    alias_of, notes = aliases(roster, summary.manifest), roster.notes()
    running = [student.name for student in roster.entered if not student.version.problem]
    all_points = sorted((grades[name].points.value for name in running), reverse=True)
    for student in roster.entered:
        name = student.name
        if student.version.problem:
            grade = Grade(name, Estimate(0.0), None)
        else:
            grade = replace(grades[name], rank=all_points.index(grades[name].points.value) + 1)
        grades[name] = replace(grade, student=student, alias=alias_of[name], note=notes[name])
    # Equals stand by alias, since an order by name would tell who they are.
    order = sorted(grades.values(), key=lambda g: (not g.standing, -g.points.value, g.alias))
    return Gradebook(summary, scale, order, has_students=True)


def lead(grades: Sequence[Grade]) -> str:
    """The sentence that the points begin with."""
    first = [grade for grade in grades if grade.rank == 1]
    if not first:
        return "No student's entry ran."
    who = f"{len(first):,} students lead" if first[1:] else f"{first[0].name} leads"
    return f"{who} with {first[0].points.value:.1f} points."


def grade_columns(grades: Sequence[Grade]) -> list[ShownColumn]:
    """Of those that played."""
    rows = [
        {
            "rank": str(grade.rank or "-"),
            "entrant": grade.name,
            "points": f"{grade.points.value:.1f}",
            "95% interval": _interval(grade.points),
            "solved": f"{grade.standing.solved:,}/{grade.standing.games:,}",
            "queries a win": "-" if grade.mean_of_wins is None else amount(grade.mean_of_wins),
        }
        for grade in grades
        if grade.standing
    ]
    return [ShownColumn(title, [row[title] for row in rows]) for title in rows[0]]


def _interval(points: Estimate) -> str:
    _, low, high = points
    return "-" if low is None else f"{low:.0f} to {high:.0f}"
