"""The students of a contest and all that each handed in, as the run stores them."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from mazekit.game.seeds import derive
from mazekit.players.sources.languages import LANGUAGES, Language, Languages
from mazekit.tournaments.setup.differences import listed
from mazekit.tournaments.storage.manifest import Manifest

KEY = "contest"
"""Of the roster in a manifest's extras."""

_COLOURS = "amber azure bronze coral golden green indigo ivory olive ruby silver violet".split()  # noqa: SIM905
_ANIMALS = "badger crane falcon gecko heron ibis lynx marten otter owl puffin seal".split()  # noqa: SIM905


class Upload(msgspec.Struct, kw_only=True, omit_defaults=True):
    """What a student handed in at one time, and how its trial went."""

    files: dict[str, str]
    """Their digests, by name."""
    file: str = ""
    """The program among them."""
    is_late: bool = False
    problem: str = ""
    """In one line, why it cannot run."""
    output: str = ""
    """What its compiler or the program itself printed about that."""
    remark: str = ""
    """How the program was chosen, if there was a choice."""
    code: str = ""
    """A digest of the program's source, whatever its name and its spacing."""
    is_starter: bool = False
    is_champion: bool = False
    has_forfeited: bool = False
    """Release 0.3 entered one that did not build, with all its games lost. It stays so."""


class Student(msgspec.Struct, kw_only=True, omit_defaults=True):
    key: str
    name: str
    id: str = ""
    versions: list[Upload]
    counting: int = 0
    """The position of the version that has the student's name in the run."""
    is_dropped: bool = False

    @property
    def version(self) -> Upload:
        return self.versions[self.counting]

    def entrant_name(self, position: int) -> str:
        return self.name if position == self.counting else f"{self.name} (version {position + 1})"

    def own_notes(self) -> Iterator[str]:
        """What the student may read too."""
        version, last = self.version, self.versions[-1]
        if version.problem:
            yield last.problem
        elif last is not version:
            cause = last.problem or "only the starter runs"
            yield f"version {self.counting + 1} counts, as the last does not run: {cause}"
        if version.remark:
            yield version.remark


class Roster(msgspec.Struct, kw_only=True):
    students: list[Student] = []
    """In the order of their entry, which keeps their aliases as they are."""
    download: list[str] = []
    """Where to look: from the run's folder, since both may be copied, and then by a full path."""
    languages: dict[str, Language] = {}
    """Those that a config changed."""
    is_sandboxed: bool = True
    has_raw_names: bool = False
    """Up to release 0.3 each file or folder was an entrant, under its own name."""

    @property
    def all_languages(self) -> Languages:
        return {**LANGUAGES, **self.languages}

    @property
    def entered(self) -> list[Student]:
        kept = (student for student in self.students if not student.is_dropped)
        return sorted(kept, key=lambda student: student.name.casefold())

    def notes(self) -> dict[str, str]:
        """By name, for the organiser alone."""
        students, sharing = self.entered, defaultdict(list)
        for student in students:
            sharing[student.version.code].append(student.name)
        notes = {}
        for student in students:
            version, marks = student.version, list(student.own_notes())
            others = [name for name in sharing[version.code] if name != student.name]
            if version.is_starter:
                marks.append("the untouched starter")
            elif version.is_champion:
                marks.append("the exported champion")
            elif version.code and others:
                marks.append(f"the same source as {listed(others)}")
            notes[student.name] = "; ".join(marks)
        return notes


def roster_of(manifest: Manifest) -> Roster | None:
    """None for a run without submissions."""
    return msgspec.convert(manifest.extras.get(KEY), Roster | None)


def aliases(roster: Roster, manifest: Manifest) -> dict[str, str]:
    """By name. They cannot be worked out without the run, and the next contest has others."""
    chosen: dict[str, str] = {}
    for student in roster.students:
        number = derive("alias", manifest.plan.seed, manifest.origin.started, student.key)
        while (alias := _alias(number)) in chosen:
            number = derive(number)
        chosen[alias] = student.name
    return {name: alias for alias, name in chosen.items()}


def _alias(number: int) -> str:
    number, colour = divmod(number, len(_COLOURS))
    number, animal = divmod(number, len(_ANIMALS))
    return f"{_COLOURS[colour]}-{_ANIMALS[animal]}-{100 + number % 900}"
