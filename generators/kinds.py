"""The kinds of board. A board is a function of its kind, size, density, seed and index alone."""

import contextlib
import inspect
import random
import re
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property, partial
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from mazekit.errors import InputError, printable, quoted, unknown
from mazekit.files import expand_home
from mazekit.game.board import Board, check_size
from mazekit.game.seeds import derive, shown_seed
from mazekit.generators.layouts import (
    Builder,
    Stream,
    checkerboard,
    corridors,
    on_floor,
    random_blocks,
    rooms,
    walled_start,
    walled_target,
)
from mazekit.players.entrants.loading import parse_parameters, run_module
from mazekit.players.hosting.seeding import IMPORT_SEED, seeded_generators

_USUAL_DENSITY = 0.3


@dataclass(frozen=True)
class Kind(ABC):
    name: str
    """The family of its boards in a run."""

    @property
    def takes_density(self) -> bool:
        return True

    @property
    def usual_density(self) -> float:
        """What it is given if none is asked for; if it takes none, about what its boards have."""
        return _USUAL_DENSITY

    @property
    def stem(self) -> str:
        """How the names of its boards' files start."""
        return self.name

    def board(self, size: int, density: float | None, seed: int, index: int) -> Board:
        size, seed, index = map(_as_whole, (size, seed, index))
        if not isinstance(size, int):
            raise InputError(f"size must be a whole number, not {size!r:.40}")
        check_size(size)
        if density is None:
            density = self.usual_density
        elif not self.takes_density:
            raise InputError(f"the kind {self.name!r} takes no density")
        elif not isinstance(density, Real | Decimal) or not 0 <= float(density) <= 1:
            raise InputError(f"density {density!r:.40} is out of range; it must be 0 to 1")
        return self._make(size, abs(float(density)), seed, index)  # 0, 0.0 and -0.0 are one

    @abstractmethod
    def _make(self, size: int, density: float, seed: int, index: int) -> Board: ...

    @abstractmethod
    def stored(self) -> object:
        """JSON data for `kind_from`."""


KindLike = str | Callable[..., Board] | Kind


@dataclass(frozen=True)
class BuiltinKind(Kind):
    builtin: str
    summary: str
    build: Builder
    density: float
    is_density_fixed: bool

    @property
    def takes_density(self) -> bool:
        return not self.is_density_fixed

    @property
    def usual_density(self) -> float:
        return self.density

    def stored(self) -> object:
        return self.builtin

    def _make(self, size: int, density: float, seed: int, index: int) -> Board:
        named_density = density if self.takes_density else 0.0
        stream = Stream("board", self.builtin, size, named_density, seed, index)
        return self.build(size, density, stream)

    def __reduce__(self) -> tuple[Callable[..., Kind], tuple[str, str]]:
        return kind_from, (self.name, self.builtin)


def _kind(
    name: str, summary: str, build: Builder, density: float, takes_density: bool = False
) -> BuiltinKind:
    return BuiltinKind(name, name, summary, build, density, not takes_density)


_BUILTIN_KINDS = (
    _kind(
        "random",
        "each cell is a block with the density's probability",
        random_blocks,
        _USUAL_DENSITY,
        takes_density=True,
    ),
    _kind("empty", "no blocks, so every stop must be built", random_blocks, 0.0),
    _kind("full", "all blocks, so every step must be dug", random_blocks, 1.0),
    _kind("maze", "one-cell corridors without loops", on_floor(corridors), 0.5),
    _kind("rooms", "open rooms joined by doors", on_floor(rooms), 0.2),
    _kind("checkerboard", "only diagonals are open", on_floor(checkerboard), 0.5),
    _kind("walled-target", "blocks all round the target", walled_target, 0.1, takes_density=True),
    _kind("walled-start", "blocks all round the start", walled_start, 0.1, takes_density=True),
)
KINDS = {kind.name: kind for kind in _BUILTIN_KINDS}

ADVERSARIAL, REINDEER = "adversarial", "reindeer"
GEN_ONLY_KINDS = {
    ADVERSARIAL: "searched for, to cost the --against strategy the most queries",
    REINDEER: "a maze for `maze solve reindeer`",
}


def kind_of(kind: object, folder: Path = Path()) -> Kind:
    """For a built-in's name, `FILE.py:function[:key=value]`, or a function."""
    if isinstance(kind, Kind):
        return kind
    if isinstance(kind, str) and not set(kind) & set("./"):
        if kind in GEN_ONLY_KINDS:
            raise InputError(f"the kind {kind!r} is only for `maze gen`, which writes files")
        if kind not in KINDS:
            raise unknown("kind", kind, [*KINDS, *GEN_ONLY_KINDS])
        return KINDS[kind]
    if isinstance(kind, str):
        return file_kind(kind, folder)
    if not callable(kind):
        raise InputError(f"a kind is a name, FILE.py:function or a function, not {kind!r:.40}")
    return function_kind(kind)


def kind_from(name: str, stored: str | Mapping[str, Any]) -> Kind:
    """No user's file is read until it is asked for a board."""
    if isinstance(stored, str):
        return replace(KINDS[stored], name=name)
    return users_kind_from(name, stored)


def generate(
    kind: KindLike, size: int, density: float | None = None, seed: int = 0, index: int = 0
) -> Board:
    """Board number `index` of those that `maze gen` makes for the seed."""
    return kind_of(kind).board(size, density, seed, index)


def _as_whole(number: Any) -> Any:
    """A stream is named by its numbers' text, which must be the same for 1000 and 1e3."""
    return round(number) if isinstance(number, Real) and number % 1 == 0 else number


def size_in(sizes: Sequence[int], seed: int, index: int) -> int:
    """The size of board number `index` when a range of sizes is asked for."""
    return Stream("size", seed, index).pick(sizes)


BoardFunction = Callable[..., object]

_SPEC = re.compile(r"(?P<file>.+?\.py):(?P<function>\w+)(?::(?P<parameters>.*))?")
_MODULE = "maze_generator"
_being_loaded: set[Path] = set()


class _LoadedFunction(NamedTuple):
    function: BoardFunction
    folder: Path
    """Where it runs."""


@dataclass(frozen=True)
class UsersKind(Kind):
    """A user's `def spiral(size, density, rng, **parameters) -> Board`.

    It runs in this process, with the global random generators seeded as well as `rng`.
    """

    _repeats_at: set[int] = field(default_factory=set, init=False, compare=False, repr=False)
    """The sizes at which it has been seen to give one board twice."""

    @property
    @abstractmethod
    def _function(self) -> _LoadedFunction:
        """With its parameters bound."""

    def _make(self, size: int, density: float, seed: int, index: int) -> Board:
        function, key = self._function, derive("generator", size, density, seed, index)
        try:
            board = _called(function, size, density, key)
            if size not in self._repeats_at and board != _called(function, size, density, key):
                raise InputError("it gave two boards for one seed; draw only from its `rng`")
        except InputError as error:
            asked = f"size {size}, density {density:g}, seed {shown_seed(seed)}, board {index}"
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
    def _function(self) -> _LoadedFunction:
        members, folder = _members_of(self.path)
        function = members.get(self.function_name)
        if not callable(function):
            own = [key for key, each in members.items() if _is_own_function(each)]
            raise InputError(f"{self.path}: {unknown('generator', self.function_name, own)}")
        return _LoadedFunction(partial(function, **self.parameters), folder)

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
    def _function(self) -> _LoadedFunction:
        if self.function is None:
            raise InputError(
                f"the generator {self.name} lived in a Python process; "
                "to draw more boards, give it as `kind` again"
            )
        return _LoadedFunction(self.function, Path())


def file_kind(spec: str, folder: Path) -> FileKind:
    """For `FILE.py:function[:key=value,...]`."""
    match = _SPEC.fullmatch(spec)
    if not match:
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


def _members_of(path: Path) -> tuple[dict[str, Any], Path]:
    """With the current folder as loading the file left it."""
    if not path.is_file():
        raise InputError(f"{path}: no such file, which should hold a generator")
    if path in _being_loaded:
        raise InputError(
            'a generator\'s file must keep this call under `if __name__ == "__main__":`'
        )
    _being_loaded.add(path)
    writes_no_bytecode = sys.dont_write_bytecode
    try:
        with _as_users_code(IMPORT_SEED, Path()):
            return run_module(path, _MODULE), Path.cwd()
    finally:
        _being_loaded.discard(path)
        sys.dont_write_bytecode = writes_no_bytecode


def _is_own_function(member: object) -> bool:
    return inspect.isfunction(member) and member.__module__ == _MODULE


@contextlib.contextmanager
def _as_users_code(seed: int, folder: Path) -> Iterator[None]:
    """What it prints must not end up among boards or in JSON, nor its `chdir` move our files."""
    with seeded_generators(seed), contextlib.redirect_stdout(sys.stderr), contextlib.chdir(folder):
        yield


def _called(loaded: _LoadedFunction, size: int, density: float, key: int) -> Board:
    try:
        with _as_users_code(derive("global", key), loaded.folder):
            board = loaded.function(size, density, random.Random(key))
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
