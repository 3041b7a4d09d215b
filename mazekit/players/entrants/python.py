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
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.loading import ClassSource, PickledSource, Source
from mazekit.players.fingerprint.digests import file_digest, is_users_file, label_of, normal
from mazekit.players.fingerprint.probes import EASY_BOARD, PROBE_LIMITS, answers_in_time, largest
from mazekit.players.hosting import janitor
from mazekit.players.hosting.runner import GameRunner
from mazekit.progress import Progress, Silent
from mazekit.system import require_unix

if TYPE_CHECKING:
    from mazekit.players.hosting.hosted_class import ClassRunner

_FROM_HERE = "./"
"""Starts the label of a file that the player finds in the current folder, whichever that is."""
_MOST_PACKED_DATA = 16 * MEGABYTE
_unpacking = threading.Lock()


@dataclass(frozen=True)
class _PythonEntrant(Entrant):
    @property
    def plays_probe_games(self) -> bool:
        return True

    @abstractmethod
    def _source(self) -> Source:
        """Raises `InputError` if the player is not to be had."""

    @property
    @abstractmethod
    def _home(self) -> Path:
        """Where its fingerprint's labels start from."""

    def _shown_files(self) -> list[Path]:
        """Its own files in a sandbox."""
        return []

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        return self._class_runner(limits, echo, reports_files=False)

    def _class_runner(self, limits: Limits, echo: bool, reports_files: bool) -> "ClassRunner":
        self.prepare([], Silent())
        from mazekit.players.hosting.hosted_class import ClassRunner
        from mazekit.players.hosting.sandbox import Sandbox

        sandbox = Sandbox.of_files(self._shown_files()) if self.is_sandboxed else None
        return ClassRunner(self._source(), limits, echo, reports_files, sandbox)

    def maker(self) -> Callable[[], Strategy]:
        return self._source().load()

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        require_unix("playing a class in a process of its own")
        self._source()
        if self.is_sandboxed:
            from mazekit.players.hosting.sandbox import require_sandbox

            require_sandbox()

    def file_of(self, label: str) -> Path | None:
        return (Path.cwd() if label.startswith(_FROM_HERE) else self._home) / label

    def _digests_of_inputs(self, boards: Sequence[Board], named: Sequence[str]) -> dict[str, str]:
        """What it reads and never writes in two short games. Compiled code may read `named`."""
        from mazekit.players.fingerprint.opened_files import Opened

        with self._class_runner(PROBE_LIMITS, echo=False, reports_files=True) as runner:
            runner.start()
            if boards and answers_in_time(runner, largest(boards)):
                answers_in_time(runner, EASY_BOARD)
        seen = {opened.path for opened in runner.opened}
        written = {opened.path for opened in runner.opened if opened.is_written}
        unseen = {Opened(str(normal(n)), n[0] != "/", False) for n in named}
        unseen = {opened for opened in unseen if opened.path not in seen}
        digests, inputs = {}, runner.opened | unseen
        if self.is_sandboxed:  # it could only try the others
            shown = {str(normal(path)) for path in self._shown_files()}
            inputs = {opened for opened in inputs if opened.path in shown}
        for opened in sorted(inputs):
            path = Path(opened.path)
            home = Path.cwd() if opened.is_relative else self._home
            if opened.path not in written and is_users_file(path, home):
                from_here = _FROM_HERE + os.path.relpath(path)
                label = from_here if opened.is_relative else label_of(path, home)
                digests[label] = file_digest(path, may_grow=opened in unseen)
        return digests

    def _on_another_machine(self, fingerprint: Mapping[str, str]) -> Mapping[str, str]:
        """A worker's copy of a file is checked if it has one. If not, its games will tell."""
        return {
            label: digest
            for label, digest in fingerprint.items()
            if (path := self.file_of(label)) is None or path.exists()
        }


@dataclass(frozen=True)
class ClassEntrant(_PythonEntrant):
    file: str
    class_name: str
    parameters: Mapping[str, Any]
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """What has travelled with it, by label."""

    @property
    def _home(self) -> Path:
        if self.files:
            with _unpacking:
                return _unpacked(tuple(self.files.items()))
        return normal(self.folder / expand_home(self.file)).parent

    def _source(self) -> ClassSource:
        path = self._home / Path(self.file).name
        if not path.is_file():
            raise InputError(f"{self.file}: no such file")
        return ClassSource(path, self.class_name, self.parameters)

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        super().prepare(boards, progress)
        self._note_other_copy([self.file], progress)

    @property
    def _named(self) -> list[str]:
        """The parameters that may be files."""
        return [value for value in self.parameters.values() if isinstance(value, str)]

    def _shown_files(self) -> list[Path]:
        from mazekit.players.fingerprint.mentions import sources

        path = self._source().path
        named = filter(os.path.isfile, map(Path, self._named))
        return [path, *sources((), [path], path.parent), *named]

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        digests, path = self._digests_of_inputs(boards, self._named), self._source().path
        return replace(self, fingerprint={path.name: file_digest(path), **digests})

    def packed(self) -> Self:
        """Its modules travel, and so do the data files beside them while they are small."""
        beside = [label for label in self.fingerprint if not label.startswith((_FROM_HERE, "/"))]
        files, room = {}, _MOST_PACKED_DATA
        for size, label in sorted(((self._home / b).stat().st_size, b) for b in beside):
            if label.endswith(".py") or (room := room - size) >= 0:
                files[label] = (self._home / label).read_bytes()
        return replace(self, files=files)

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        compared = self._on_another_machine(fingerprint) if self.files else fingerprint
        return super().changes_since(compared)


@dataclass(frozen=True)
class ObjectEntrant(_PythonEntrant):
    """Read back from a stored run, it has its name and its fingerprint but no `source`."""

    source: PickledSource | None = field(default=None, compare=False)
    digest: str = ""
    spec_of_file: str | None = None
    """How its class can be named as FILE.py:Class, if it can."""
    is_packed: bool = False

    @property
    def _home(self) -> Path:
        return self.folder

    @property
    def _label(self) -> str:
        return f"the {self.spec.replace(':', ' ', 1)}"

    def _source(self) -> PickledSource:
        if self.source is None:
            raise InputError(
                f"{self.spec} lived in a Python process, and a run stores only its games; "
                "to play more, give the object to run_tournament again"
            )
        return self.source

    def file_of(self, label: str) -> Path | None:
        return None if label == self._label else super().file_of(label)

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        digests = self._digests_of_inputs(boards, named=())
        return replace(self, fingerprint={self._label: self.digest, **digests})

    def packed(self) -> Self:
        return replace(self, is_packed=True)

    def resuming(self, earlier: Entrant) -> Entrant:
        return replace(earlier, fingerprint={}) if earlier.spec == self.spec_of_file else self

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        compared = self._on_another_machine(fingerprint) if self.is_packed else fingerprint
        return super().changes_since(compared)


@lru_cache
def _unpacked(files: tuple[tuple[str, bytes], ...]) -> Path:
    """A folder with these files, which lasts as long as this process."""
    folder = janitor.scratch_folder(janitor.player_tag())
    for label, content in files:
        (folder / label).parent.mkdir(parents=True, exist_ok=True)
        (folder / label).write_bytes(content)
    return folder
