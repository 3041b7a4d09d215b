"""What a contest prints: the entry list, the points, and where the pages went."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping

from mazekit.errors import counted, printable
from mazekit.terminal import styled, table
from mazekit.tournaments.analysis.standing import ShownColumn
from mazekit.tournaments.contest.grades import Gradebook, grade_columns, lead
from mazekit.tournaments.contest.result import StandingsSite
from mazekit.tournaments.contest.roster import Roster
from mazekit.tournaments.ranking.text import details, terms_of

_LONGEST_CAUSE = 200


def entry_list(roster: Roster) -> str:
    students, notes = roster.entered, roster.notes()
    rows = [("student", "file", "note")]
    for student in students:
        if not student.version.problem:
            late = "late" if student.version.is_late else ""
            note = "; ".join(filter(None, [late, notes[student.name]]))
            rows.append((student.name, student.version.file, note))
    heading = f"{len(rows) - 1:,} of {counted(len(students), 'student')} can play."
    causes = {each.name: notes[each.name] for each in students if each.version.problem}
    playing = [table(rows, left=(0, 1, 2))] if rows[1:] else []
    return "\n\n".join([styled(heading, bold=True), *playing, *_cannot_run(causes)]) + "\n"


def _cannot_run(causes: Mapping[str, str]) -> Iterator[str]:
    if rows := [(name, cause[:_LONGEST_CAUSE]) for name, cause in causes.items()]:
        yield table([("cannot run", "cause"), *rows], left=(0, 1))


def gradebook_text(book: Gradebook) -> str:
    grades = [grade for grade in book.grades if grade.standing]
    names = [grade.name for grade in grades]
    rank, *figures = grade_columns(book, grades)
    columns = [rank, ShownColumn("student", names), *figures]
    rows = list(zip(*([column.title, *column.cells] for column in columns), strict=True))
    export = ["maze", "export", "standings", str(book.summary.folder.path), "--out", "site"]
    parts = [
        styled(printable(lead(grades, names)), bold=True),
        f"Points ({terms_of(book.summary)})",
        table(rows, left=(1,)),
        textwrap.fill(book.scale.rule, 100),
        *_cannot_run({grade.name: grade.note for grade in book.grades if not grade.standing}),
        *details(book.summary),
        printable(f"For grades.csv and the pages: {shlex.join(export)}"),
    ]
    return "\n\n".join(parts)


def standings_text(site: StandingsSite) -> str:
    pages = site.feedback_pages
    folder = next(iter(pages.values())).parent
    lines = [
        f"To publish: {site.public_page}",
        "  It has no seed, board, path, source or standard error.",
        f"For each entrant alone: {counted(len(pages), 'page')} in {folder}",
        "  They show boards, so hand them out only after the deadline.",
        *(f"  {name} is in {page.name}" for name, page in pages.items() if page.stem != name),
    ]
    if site.has_short_seed:
        lines.append(
            "The run's seed is short enough to be guessed from those boards. "
            "Give the next contest a new --seed of 13 digits or more."
        )
    return printable("\n".join(lines))
