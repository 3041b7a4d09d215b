"""Kinds of a user's own: `def spiral(size, density, rng, **parameters) -> Board`."""

import contextlib
import inspect
import random
import re
import sys
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from mazekit.errors import InputError, printable, quoted, unknown
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.generators.kinds import Kind
from mazekit.players.entrants.loading import parse_parameters, run_module
from mazekit.players.hosting.generators import IMPORT_SEED, seeded_generators

BoardFunction = Callable[..., object]

_SPEC = re.compile(r"(?P<file>.+?\.py):(?P<function>\w+)(?::(?P<parameters>.*))?")
_MODULE = "maze_generator"
_being_loaded: set[Path] = set()


@dataclass(frozen=True)
class UsersKind(Kind):
    """It runs in this process, with the global random generators seeded as well as `rng`."""

    _repeats_at: set[int] = field(default_factory=set, init=False, compare=False, repr=False)
    """The sizes at which it has been seen to give one board twice."""

    @property
    @abstractmethod
    def _function(self) -> BoardFunction:
        """With its parameters bound."""

    def _make(self, size: int, density: float, seed: int, index: int) -> Board:
        function, key = self._function, derive("generator", size, density, seed, index)
        try:
            board = _called(function, size, density, key)
            if size not in self._repeats_at and board != _called(function, size, density, key):
                raise InputError("it gave two boards for one seed; draw only from its `rng`")
        except InputError as error:
            asked = f"size {size}, density {density:g}, seed {seed}, board {index}"
            message = f"the generator {self.name} failed at {asked}: {error}"
            raise InputError(printable(message)) from error.__cause__
        self._repeats_at.add(size)
        return board


@dataclass(frozen=True)
class FileKind(UsersKind):
    path: Path
    function_name: str
    parameters: Mapping[str, Any] = field(hash=False)

    @property
    def stem(self) -> str:
        if not _SPEC.fullmatch(self.name):  # it was given as NAME=KIND
            return self.name
        settings = (f"{key}_{value}" for key, value in self.parameters.items())
        return "-".join([self.function_name, *settings])

    def stored(self) -> object:
        return {
            "file": str(self.path),
            "function": self.function_name,
            "parameters": dict(self.parameters),
        }

    @cached_property
    def _function(self) -> BoardFunction:
        members = _members_of(self.path)
        if not callable(function := members.get(self.function_name)):
            own = [key for key, each in members.items() if _is_own_function(each)]
            raise InputError(f"{self.path}: {unknown('generator', self.function_name, own)}")
        return partial(function, **self.parameters)

    def __getstate__(self) -> dict[str, object]:
        """A copy loads the file for itself, as no other process knows the module."""
        return {key: value for key, value in vars(self).items() if key != "_function"}


@dataclass(frozen=True)
class FunctionKind(UsersKind):
    function: BoardFunction | None
    """None once it is read back from a stored run."""

    def stored(self) -> object:
        return {"file": None}

    @property
    def _function(self) -> BoardFunction:
        if self.function is None:
            raise InputError(
                f"the generator {self.name} lived in a Python process; "
                "to draw more boards, give it as `kind` again"
            )
        return self.function


def file_kind(spec: str, folder: Path) -> FileKind:
    """For `FILE.py:function[:key=value,...]`."""
    if not (match := _SPEC.fullmatch(spec)):
        raise InputError(f"unknown kind {quoted(spec)}; write FILE.py:function for a generator")
    path = (folder / expand_home(match["file"])).absolute()
    return FileKind(spec, path, match["function"], parse_parameters(match["parameters"] or ""))


def function_kind(function: BoardFunction) -> FunctionKind:
    inner, keywords = function, {}
    if isinstance(function, partial):
        inner, keywords = function.func, function.keywords
    name = getattr(inner, "__name__", type(inner).__name__)
    settings = ",".join(f"{key}={value}" for key, value in keywords.items())
    return FunctionKind(f"{name}:{settings}" if settings else name, function)


def users_kind_from(name: str, stored: Mapping[str, Any]) -> UsersKind:
    if stored["file"] is None:
        return FunctionKind(name, None)
    return FileKind(name, Path(stored["file"]), stored["function"], stored["parameters"])


def _members_of(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"{path}: no such file, which should hold a generator")
    if path in _being_loaded:
        raise InputError(
            'a generator\'s file must keep this call under `if __name__ == "__main__":`'
        )
    _being_loaded.add(path)
    writes_no_bytecode = sys.dont_write_bytecode
    try:
        with _as_users_code(IMPORT_SEED):
            return run_module(path, _MODULE)
    finally:
        _being_loaded.discard(path)
        sys.dont_write_bytecode = writes_no_bytecode


def _is_own_function(member: object) -> bool:
    return inspect.isfunction(member) and member.__module__ == _MODULE


@contextlib.contextmanager
def _as_users_code(seed: int) -> Iterator[None]:
    """What it prints must not end up among boards or in JSON."""
    with seeded_generators(seed), contextlib.redirect_stdout(sys.stderr):
        yield


def _called(function: BoardFunction, size: int, density: float, key: int) -> Board:
    try:
        with _as_users_code(derive("global", key)):
            board = function(size, density, random.Random(key))
    except (Exception, SystemExit) as error:
        raise InputError(_cause(error)) from error
    if not isinstance(board, Board):
        raise InputError(f"it returned {board!r:.40}, not a mazekit.Board(rows, target, start)")
    if board.size != size:
        raise InputError(f"it returned a board of size {board.size}")
    return Board(board.rows, board.target, board.start)  # no subclass, which may check less


def _cause(error: BaseException) -> str:
    """With the last line that ran in the generator's own file."""
    _, *frames = traceback.extract_tb(error.__traceback__)
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if not frames:
        return f"{text}; it is called with (size, density, rng, **parameters)"
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"{Path(last.filename).name}, line {last.lineno}: {text}"
