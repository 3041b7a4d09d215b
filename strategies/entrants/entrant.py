"""Entrants: picklable recipes for a built-in, a user's class or a program."""

import hashlib
import re
import tempfile
import threading
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from mazekit.errors import InputError, quoted, unknown
from mazekit.game.board import Board
from mazekit.game.recording import Recording
from mazekit.game.result import Limits
from mazekit.game.seeds import GameSeeds
from mazekit.game.state import Strategy
from mazekit.progress import Progress, Silent
from mazekit.strategies.builtin_runner import BuiltinRunner, CompiledRunner
from mazekit.strategies.builtins import BUILTINS
from mazekit.strategies.compiled import CompiledStrategy
from mazekit.strategies.entrants import commands
from mazekit.strategies.entrants.loading import (
    builtin_class,
    builtin_maker,
    load_class,
    parse_parameters,
)
from mazekit.strategies.runner import GameRunner

PROGRAM_PREFIX = "exec:"
_CLASS_SPEC = re.compile(r"(?P<file>.+?\.py):(?P<name>\w+)(?::(?P<parameters>.*))?")
_PROBE_QUERIES = 60
_unpacking = threading.Lock()


@dataclass(frozen=True)
class Entrant(ABC):
    name: str
    spec: str
    folder: Path
    """Where the spec's paths start from, and where a program runs."""
    fingerprint: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """Digests of what decides its play, by the name that a user knows it by; see `checked`."""

    @abstractmethod
    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        """With `echo`, the player's standard error is passed on."""

    @abstractmethod
    def maker(self) -> Callable[[], Strategy]:
        """What makes its strategy in this process, with no protection from it."""

    @abstractmethod
    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        """Do what must come before any game, or raise `InputError`."""

    @abstractmethod
    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        """This entrant with its fingerprint, ready to play; or an `InputError`."""

    def packed(self) -> Self:
        """This entrant with all that can travel to another machine."""
        return self

    def code_files(self) -> dict[str, Path]:
        return {}

    @property
    def generation(self) -> int | None:
        """Which release of a built-in plays, if it has had several."""
        return None

    def with_generation(self, generation: int) -> Self:
        """This entrant as an earlier run had it, unless its spec names a generation itself."""
        return self

    def check_unchanged(self) -> None:
        """A rebuild during a long run must not mix two players' games."""
        for label, path in self.code_files().items():
            if label in self.fingerprint and self.fingerprint[label] != file_digest(path):
                raise InputError(f"{label} changed while {self.name} was playing")


@dataclass(frozen=True)
class BuiltinEntrant(Entrant):
    builtin: str
    parameters: Mapping[str, Any]

    @property
    def generation(self) -> int | None:
        chosen = self.parameters.get("generation")
        return chosen if isinstance(chosen, int) else BUILTINS[self.builtin].newest_generation

    def with_generation(self, generation: int) -> Self:
        if self.generation is None:
            return self
        return replace(self, parameters={"generation": generation, **self.parameters})

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        strategy = builtin_class(self.builtin)
        if issubclass(strategy, CompiledStrategy):
            return CompiledRunner(strategy, limits)
        return BuiltinRunner(self.maker(), limits)

    def maker(self) -> Callable[[], Strategy]:
        return builtin_maker(self.builtin, self.parameters)

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        self.maker()()
        if prepare := getattr(builtin_class(self.builtin), "prepare", None):
            prepare(boards, progress)

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        """The first moves of two games compile its kernels, and tell its versions apart."""
        self.prepare(boards, progress)
        player, choices = self.runner(Limits(_PROBE_QUERIES)), bytearray()
        for pick in (min, max):
            board = pick(boards, key=lambda board: (board.size, board.digest))
            player.play(board, GameSeeds(0, 0), Recording(choices))
        if isinstance(player, CompiledRunner):
            player.play_repeats(board, 0, range(1), 0)
        digest = hashlib.blake2b(choices, digest_size=8).hexdigest()
        return replace(self, fingerprint={f"the play of the built-in {self.builtin}": digest})


@dataclass(frozen=True)
class ClassEntrant(Entrant):
    file: str
    class_name: str
    parameters: Mapping[str, Any]
    sources: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        if self.sources:
            with _unpacking:
                return _unpacked(tuple(self.sources.items()))[1] / Path(self.file).name
        return self.folder / Path(self.file).expanduser()

    def runner(self, limits: Limits, echo: bool = False) -> Any:
        from mazekit.strategies.hosting.hosted_class import ClassRunner

        return ClassRunner(self.path, self.class_name, self.parameters, limits, echo)

    def maker(self) -> Callable[[], Strategy]:
        self.prepare([], Silent())
        return load_class(self.path, self.class_name, self.parameters)

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        if not self.path.is_file():
            raise InputError(f"{self.file}: no such file")

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        self.prepare(boards, progress)
        with self.runner(Limits()) as player:
            player.start()
        digests = {name: file_digest(self.path.parent / name) for name in player.files}
        return replace(self, fingerprint=digests)

    def packed(self) -> Self:
        return replace(self, sources={n: p.read_bytes() for n, p in self.code_files().items()})

    def code_files(self) -> dict[str, Path]:
        return {name: self.path.parent / name for name in self.fingerprint}


@dataclass(frozen=True)
class ProgramEntrant(Entrant):
    command: tuple[str, ...]

    @property
    def _working_folder(self) -> Path:
        return self.folder if self.folder.is_dir() else Path.cwd()  # absent on a cluster's worker

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        from mazekit.strategies.hosting.program import ProgramRunner

        return ProgramRunner(self.command, self._working_folder, limits, echo)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError("a program speaks the protocol already; run it as it is")

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        from mazekit.strategies.hosting.exchange import load_kernels

        self.code_files()
        load_kernels()

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        self.prepare(boards, progress)
        files = self.code_files() | commands.data_files(self.command, self._working_folder)
        return replace(self, fingerprint={label: file_digest(p) for label, p in files.items()})

    def code_files(self) -> dict[str, Path]:
        return commands.code_files(self.command, self._working_folder)


def parse_entrant(spec: str, name: str | None = None, folder: Path | None = None) -> Entrant:
    """The entrant for a STRATEGY of the command line."""
    name = spec if name is None else name
    if not name.strip() or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a strategy's name must be printable text, not {quoted(name)}")
    common = name, spec, (folder or Path.cwd()).absolute()
    if spec.startswith(PROGRAM_PREFIX):
        return ProgramEntrant(*common, commands.split_command(spec.removeprefix(PROGRAM_PREFIX)))
    if match := _CLASS_SPEC.fullmatch(spec):
        parameters = parse_parameters(match["parameters"] or "")
        return ClassEntrant(*common, match["file"], match["name"], parameters)
    builtin, _, text = spec.partition(":")
    if builtin in BUILTINS:
        return BuiltinEntrant(*common, builtin, parse_parameters(text))
    if builtin == "human":
        raise InputError("the strategy human is for `maze play` only")
    if "/" in builtin or "." in builtin:
        raise InputError(
            f"unknown strategy {quoted(spec)}; write exec:COMMAND for a program, "
            "or FILE.py:Class for a Python class"
        )
    raise unknown("strategy", builtin, BUILTINS)


def file_digest(path: Path) -> str:
    try:
        status = path.stat()
        return _digest_of(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


@lru_cache(maxsize=256)
def _digest_of(path: Path, _changed_at: int, _size: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@lru_cache
def _unpacked(sources: tuple[tuple[str, bytes], ...]) -> tuple[object, Path]:
    """A folder with these files, and the object whose life it shares."""
    keeper = tempfile.TemporaryDirectory(prefix="maze-player-")
    for name, content in sources:
        path = Path(keeper.name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return keeper, Path(keeper.name)
