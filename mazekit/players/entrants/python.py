"""A user's Python as an entrant: a class in a file, or a pickled class or instance."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError
from mazekit.files import MEGABYTE, as_typed
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import content_digest, label_of, normal
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.loading import ClassInFile, Code, Pickled
from mazekit.players.hosting import janitor
from mazekit.players.hosting.sandbox import require_sandbox
from mazekit.players.sources import mentions
from mazekit.progress import Progress
from mazekit.system import require_unix

if TYPE_CHECKING:  # it needs Unix
    from mazekit.players.hosting.hosted_class import ClassRunner

_WHAT = "playing a class in a process of its own"
_FROM_HERE = "./"
"""Starts the label of a file that the player finds in the current folder, whichever that is."""
_MOST_PACKED_DATA = 16 * MEGABYTE
_unpacking = threading.Lock()


@dataclass(frozen=True)
class PythonEntrant(Entrant):
    """It plays in a host process, beside the simulator."""

    code: Code | None = field(compare=False)
    """None for an object that is read back from a stored run."""
    spec_of_file: str | None = None
    """How a pickled class can be named as FILE.py:Class, if it can."""
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """What has travelled with a class, by label."""

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        require_unix(_WHAT)
        if self.is_sandboxed:
            require_sandbox()
        if isinstance(self.code, Pickled):
            # Equal objects need not have equal pickles, so only stored games can show a change.
            return replace(self, fingerprint={"its pickle": content_digest(self.code.pickled)})
        return self._with_fingerprint(self._own_files())

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        entrant = self.ready(boards, progress)
        with entrant.runner(Limits()) as runner:
            runner.start()
        return entrant

    def runner(self, limits: Limits, echo: bool = False) -> "ClassRunner":
        require_unix(_WHAT)
        from mazekit.players.hosting.hosted_class import ClassRunner

        shown = list(self._own_files().values()) if self.is_sandboxed else None
        return ClassRunner(self._code_here(), limits, echo, shown)

    def maker(self) -> Callable[[], Strategy]:
        return self._code_here().load()

    @property
    def subject(self) -> object:
        return (self.code.path, self.code.name) if isinstance(self.code, ClassInFile) else self.spec

    def resuming(self, earlier: Entrant) -> Entrant:
        return earlier if earlier.spec == self.spec_of_file else super().resuming(earlier)

    def file_of(self, label: str) -> Path | None:
        """On another machine, a file is checked if it is there. If not, the games will tell."""
        if not isinstance(self.code, ClassInFile):
            return None
        path = (Path.cwd() if label.startswith(_FROM_HERE) else self._home(self.code)) / label
        return None if self.files and not path.exists() else path

    def may_write(self, label: str) -> bool:
        return os.path.abspath(label) in map(os.path.abspath, self._texts)  # noqa: PTH100

    def packed(self) -> Self:
        """Its modules travel, and so does the data beside them while it is small."""
        if not isinstance(self.code, ClassInFile):
            return self
        home = self._home(self.code)
        own = [path for path in self._own_files().values() if path.is_relative_to(home)]
        code = [path for path in own if path.suffix == ".py"]
        quoted = {path for module in code for path in mentions.quoted_paths(module, [home])}
        data = {*own, *(file for path in quoted for file in mentions.files_under(path))} - {*code}
        chosen, room = code, _MOST_PACKED_DATA
        for size, path in sorted((path.stat().st_size, path) for path in data):
            room -= size
            if room >= 0:
                chosen.append(path)
        files = {label_of(path, home): path.read_bytes() for path in chosen}
        return replace(self, files=files, inputs=())

    @property
    def _texts(self) -> list[str]:
        """Of its parameters."""
        values = self.code.parameters.values() if isinstance(self.code, ClassInFile) else ()
        return [value for value in values if isinstance(value, str)]

    def _home(self, code: ClassInFile) -> Path:
        """Where its fingerprint's labels start from."""
        with _unpacking:
            return _unpacked(tuple(self.files.items())) if self.files else code.path.parent

    def _code_here(self) -> Code:
        if self.code is None:
            raise InputError(
                f"{self.spec} lived in a Python process, and a run stores only its games; "
                "to play more, give the object to run_tournament again"
            )
        if isinstance(self.code, Pickled):
            return self.code
        path = self._home(self.code) / self.code.path.name
        if not path.is_file():
            raise InputError(f"{as_typed(path)}: no such file")
        return replace(self.code, path=path)

    def _own_files(self) -> dict[str, Path]:
        """By label: a class's file, its modules, its inputs and the files in its parameters."""
        if isinstance(code := self._code_here(), Pickled):
            return {}
        found = mentions.imported_files([code.path], code.path.parent)
        found += mentions.listed_files(self.inputs, self._working_folder)
        files = {label_of(path, code.path.parent): path for path in found}
        for name, path in mentions.files_in_arguments(self._texts, Path.cwd()).items():
            files[name if name[0] == "/" else _FROM_HERE + os.path.relpath(name)] = normal(path)
        return files


@lru_cache
def _unpacked(files: tuple[tuple[str, bytes], ...]) -> Path:
    """A folder with these files, which lasts as long as this process."""
    folder = janitor.scratch_folder(janitor.player_tag())
    for label, content in files:
        (folder / label).parent.mkdir(parents=True, exist_ok=True)
        (folder / label).write_bytes(content)
    return folder
