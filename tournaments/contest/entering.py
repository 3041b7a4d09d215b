"""From a download to the entrants of a run: one for each student, and those that they replace."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from mazekit.errors import counted
from mazekit.files import make_folder, trying_to
from mazekit.players.digests import content_digest
from mazekit.players.entrants.entrant import Entrant
from mazekit.players.sources.languages import extension_of
from mazekit.progress import Progress
from mazekit.tournaments.contest.download import MOST_FILES, Download, HandIn
from mazekit.tournaments.contest.roster import Roster, Student, Upload
from mazekit.tournaments.contest.trial import Trial, Untried
from mazekit.tournaments.execution.pool import LocalPool
from mazekit.tournaments.execution.workers import parallel_map
from mazekit.tournaments.setup.differences import listed

_OUR_ENDINGS = re.compile(r" \((version \d+|yardstick|for points)\)$")


class Entries:
    """The roster, with the entrant of each version. It changes the roster that it is given."""

    def __init__(self, roster: Roster, stored: Mapping[str, Entrant], progress: Progress) -> None:
        self.roster, self._progress = roster, progress
        self._entrants = {
            (student.key, position): stored[name]
            for student in roster.students
            for position in range(len(student.versions))
            if (name := student.entrant_name(position)) in stored
        }
        self._yardsticks = [name for name, entrant in stored.items() if not entrant.submission]
        self.renamed: dict[str, str] = {}
        """New names for the stored games of the versions that no longer count."""

    def take(self, download: Download, trial: Trial, jobs: int | None) -> None:
        """Try what is new in the download."""
        known = {student.key: len(student.versions) for student in self.roster.students}
        self._add_newcomers(download)
        with tempfile.TemporaryDirectory() as scratch, LocalPool(jobs) as pool:
            places, entries = list[tuple[Student, int]](), list[Untried]()
            for student in self.roster.entered:
                if student.key not in download.senders or _is_refused_as_before(student, download):
                    continue
                for position, hand_in in self._untried(student, download.hand_ins(student.key)):
                    folder = Path(scratch, str(len(entries)))
                    _write(hand_in.files, folder)
                    entries.append(Untried(student.name, folder, student.versions[: position + 1]))
                    places.append((student, position))
            if known:
                self._tell_changes(download, known)
            if entries:
                self._progress.note(f"Building and trying {counted(len(entries), 'submission')}.")
            for done, (at, tried) in enumerate(parallel_map(trial, entries, pool), 1):
                student, position = places[at]
                student.versions[position] = tried.version
                if tried.entrant:
                    self._entrants[student.key, position] = tried.entrant
                self._progress.update(done, len(entries))
        for student, _ in places:
            self._choose_version(student, is_new=student.key not in known)

    def split(self) -> tuple[list[Entrant], list[Entrant]]:
        """Those that play, by name, and those that the run only keeps."""
        playing, kept = list[Entrant](), list[Entrant]()
        for student in sorted(self.roster.students, key=lambda student: student.name):
            for position, version in enumerate(student.versions):
                if entrant := self._entrants.get((student.key, position)):
                    counts = position == student.counting and not student.is_dropped
                    plays = counts and (not version.problem or version.has_forfeited)
                    name, is_sandboxed = student.entrant_name(position), self.roster.is_sandboxed
                    entrant = replace(entrant, name=name, is_sandboxed=is_sandboxed)
                    (playing if plays else kept).append(entrant)
        return playing, kept

    def _add_newcomers(self, download: Download) -> None:
        """Namesakes are told apart by their numbers."""
        students = self.roster.students
        keys = {student.key for student in students}
        senders = [sender for sender in download.senders.values() if sender.key not in keys]
        uses = Counter(self._yardsticks)
        uses.update([*(each.name for each in students), *(each.name for each in senders)])
        for key, name, number in senders:
            if uses[name] > 1 or _OUR_ENDINGS.search(name):
                name += f" ({number or 'student'})"
            students.append(Student(key=key, name=name, id=number, versions=[]))

    def _untried(self, student: Student, hand_ins: list[HandIn]) -> Iterator[tuple[int, HandIn]]:
        """Each with its position among the student's versions, where it is put."""
        versions = student.versions

        def is_same(one: Upload, stored: Upload) -> bool:
            if self.roster.has_raw_names:  # release 0.3 also kept tests and documents
                return set(one.files.values()) <= set(stored.files.values())
            return one.files == stored.files

        found = [_version_of(hand_in) for hand_in in hand_ins]
        if versions and is_same(found[-1], versions[-1]):
            # The machine may have gained what it lacked, such as a library.
            if versions[-1].problem and not versions[-1].has_forfeited:
                versions[-1] = found[-1]
                yield len(versions) - 1, hand_ins[-1]
            return
        for hand_in, version in zip(hand_ins, found, strict=True):
            if version is found[-1] or not any(is_same(version, each) for each in versions):
                versions.append(version)
                yield len(versions) - 1, hand_in

    def _choose_version(self, student: Student, is_new: bool) -> None:
        """The last that runs, though the bare starter takes the place of no work."""
        before, versions = student.counting, student.versions

        def merit(position: int) -> tuple[bool, bool, int]:
            version = versions[position]
            if version.problem:
                return False, version.has_forfeited, position
            return True, not version.is_starter, position

        student.counting = max(range(len(versions)), key=merit)
        if student.counting != before and not is_new:
            self.renamed[student.name] = student.entrant_name(before)

    def _tell_changes(self, download: Download, known: Mapping[str, int]) -> None:
        students = self.roster.entered
        changes = {
            "New": [s for s in students if s.key not in known],
            "Resubmitted": [s for s in students if len(s.versions) > known.get(s.key, 0) > 0],
            f"Not in {download.path}, and kept": [
                s for s in students if s.key not in download.senders
            ],
        }
        for what, changed in changes.items():
            if changed:
                self._progress.note(f"{what}: {listed([student.name for student in changed])}")


def _is_refused_as_before(student: Student, download: Download) -> bool:
    """Release 0.3 kept only the cause, and no file, of an entry in which it found no program."""
    if not student.versions or student.versions[-1].files or not student.versions[-1].has_forfeited:
        return False
    cause, names = student.versions[-1].output, download.names(student.key)
    if rivals := re.search(r"several programs, such as (.*);", cause):
        return set(rivals[1].split(", ")) <= names
    if "passes the limit" in cause:
        return len(names) > MOST_FILES
    return not any(extension_of(name) in download.extensions for name in names)


def _version_of(hand_in: HandIn) -> Upload:
    digests = {name: content_digest(content) for name, content in hand_in.files.items()}
    return Upload(files=digests, is_late=hand_in.is_late, problem=hand_in.refusal)


def _write(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        make_folder((folder / name).parent)
        with trying_to("write it", folder / name):
            (folder / name).write_bytes(content)
