"""What a contest prints: the entry list, and the points."""

import shlex
import textwrap
from collections.abc import Iterator, Mapping

from mazekit.errors import counted, printable
from mazekit.terminal import styled, table
from mazekit.tournaments.contest.grades import Gradebook, grade_columns, lead
from mazekit.tournaments.contest.points import LOST
from mazekit.tournaments.contest.roster import Roster
from mazekit.tournaments.ranking.text import details, games_and_seed
from mazekit.tournaments.setup.differences import listed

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
    if dropped := [student.name for student in roster.students if student.is_dropped]:
        heading += printable(f" Dropped: {listed(dropped)}.")
    playing = [table(rows, left=(0, 1, 2))] if rows[1:] else []
    return "\n\n".join([styled(heading, bold=True), *playing, *_cannot_run(causes)]) + "\n"


def _cannot_run(causes: Mapping[str, str]) -> Iterator[str]:
    if causes:
        rows = [(name, causes[name][:_LONGEST_CAUSE]) for name in sorted(causes, key=str.casefold)]
        yield table([("cannot run", "cause"), *rows], left=(0, 1))


def gradebook_text(book: Gradebook) -> str:
    columns = grade_columns(book.grades)
    rows = list(zip(*([column.title, *column.cells] for column in columns), strict=True))
    export = ["maze", "export", "standings", str(book.summary.folder.path), "--out", "site"]
    parts = [
        styled(printable(lead(book.grades)), bold=True),
        f"Points ({games_and_seed(book.summary)})",
        table(rows, left=(1,)),
        textwrap.fill(book.scale.rule, 100),
        *_cannot_run({grade.name: grade.note for grade in book.grades if not grade.standing}),
        *details(book.summary, loss_counts_as=f"a score of \N{MINUS SIGN}{-LOST}"),
        printable(f"For grades.csv and the pages: {shlex.join(export)}"),
    ]
    return "\n\n".join(parts)
