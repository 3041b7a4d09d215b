"""A user's Python as an entrant: a class in a file, or a pickled class or instance."""

import os
import threading
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mazekit.errors import InputError
from mazekit.files import MEGABYTE, expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import content_digest, digests_of, label_of, normal
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.loading import ClassSource, PickledSource, Source
from mazekit.players.hosting import janitor
from mazekit.players.sources import mentions
from mazekit.progress import Progress
from mazekit.system import require_unix

if TYPE_CHECKING:
    from mazekit.players.hosting.hosted_class import ClassRunner

_WHAT = "playing a class in a process of its own"
_FROM_HERE = "./"
"""Starts the label of a file that the player finds in the current folder, whichever that is."""
_MOST_PACKED_DATA = 16 * MEGABYTE
_unpacking = threading.Lock()


@dataclass(frozen=True)
class PythonEntrant(Entrant):
    """It plays in a host process, beside the simulator."""

    @abstractmethod
    def _source(self) -> Source:
        """Raises `InputError` if the player is not to be had."""

    def _own_files(self) -> dict[str, Path]:
        return {}

    def runner(self, limits: Limits, echo: bool = False) -> "ClassRunner":
        require_unix(_WHAT)
        # Not at the top: these need Unix.
        from mazekit.players.hosting.hosted_class import ClassRunner
        from mazekit.players.hosting.sandbox import Sandbox

        sandbox = Sandbox.of_files(self._own_files().values()) if self.is_sandboxed else None
        return ClassRunner(self._source(), limits, echo, sandbox)

    def maker(self) -> Callable[[], Strategy]:
        return self._source().load()

    def admitted(self, boards: Sequence[Board], progress: Progress) -> Self:
        entrant = self.ready(boards, progress)
        with entrant.runner(Limits()) as runner:
            runner.start()
        return entrant


@dataclass(frozen=True)
class ClassEntrant(PythonEntrant):
    file: str
    class_name: str
    parameters: Mapping[str, Any]
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """What has travelled with it, by label."""

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        require_unix(_WHAT)
        self._note_other_copy([self.file], progress)
        self._require_sandbox()
        return replace(self, fingerprint=digests_of(self._own_files()))

    @property
    def subject(self) -> object:
        return normal(self.folder / expand_home(self.file)), self.class_name

    def file_of(self, label: str) -> Path:
        return (Path.cwd() if label.startswith(_FROM_HERE) else self._home) / label

    def packed(self) -> Self:
        """Its modules travel, and so does the data beside them while it is small."""
        home = self._home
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

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """On another machine, a file is checked if it is there. If not, the games will tell."""
        changes = super().changes_since(fingerprint)
        return [label for label in changes if not self.files or self.file_of(label).exists()]

    @property
    def _home(self) -> Path:
        """Where its fingerprint's labels start from."""
        if self.files:
            with _unpacking:
                return _unpacked(tuple(self.files.items()))
        return normal(self.folder / expand_home(self.file)).parent

    def _source(self) -> ClassSource:
        path = self._home / Path(self.file).name
        if not path.is_file():
            raise InputError(f"{self.file}: no such file")
        return ClassSource(path, self.class_name, self.parameters)

    def _is_in_arguments(self, label: str) -> bool:
        return normal(self.file_of(label)) in map(normal, map(str, self.parameters.values()))

    def _own_files(self) -> dict[str, Path]:
        """By label: its file, its modules, its inputs and the files in its parameters."""
        found = mentions.imported_files([self._source().path], self._home)
        found += mentions.listed_files(self.inputs, self._working_folder)
        files = {label_of(path, self._home): path for path in found}
        texts = [value for value in self.parameters.values() if isinstance(value, str)]
        for name, path in mentions.files_in_arguments(texts, Path.cwd()).items():
            files[name if name[0] == "/" else _FROM_HERE + os.path.relpath(name)] = normal(path)
        return files


@dataclass(frozen=True)
class ObjectEntrant(PythonEntrant):
    """Read back from a stored run, it has its name and its fingerprint but no `source`."""

    source: PickledSource | None = field(default=None, compare=False)
    spec_of_file: str | None = None
    """How its class can be named as FILE.py:Class, if it can."""

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        self._require_sandbox()
        return replace(self, fingerprint={"its pickle": content_digest(self._source().pickled)})

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        """Equal objects need not have equal pickles, so only stored games can show a change."""
        return []

    def resuming(self, earlier: Entrant) -> Entrant:
        return replace(earlier, fingerprint={}) if earlier.spec == self.spec_of_file else self

    def _source(self) -> PickledSource:
        if self.source is None:
            raise InputError(
                f"{self.spec} lived in a Python process, and a run stores only its games; "
                "to play more, give the object to run_tournament again"
            )
        return self.source


@lru_cache
def _unpacked(files: tuple[tuple[str, bytes], ...]) -> Path:
    """A folder with these files, which lasts as long as this process."""
    folder = janitor.scratch_folder(janitor.player_tag())
    for label, content in files:
        (folder / label).parent.mkdir(parents=True, exist_ok=True)
        (folder / label).write_bytes(content)
    return folder
