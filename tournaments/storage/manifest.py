"""`run.json`: a run's plan and origin, stored so that it can be resumed, compared and replayed."""

import hashlib
import json
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import RULES_VERSION
from mazekit.generators.kinds import kind_from
from mazekit.generators.suites import BoardCopy, Group, NamedBoard
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage import migrations
from mazekit.tournaments.storage.stored_entrants import entrant_from, stored_entrant
from mazekit.version import VERSION

FORMAT = 3
_GIT_SECONDS = 5

RunKind = Literal["tournament", "duel", "tuning"]
COMMANDS: Mapping[RunKind, str] = {"tournament": "tournament", "duel": "duel", "tuning": "tune"}
"""The command that starts and resumes each kind of run."""


@dataclass(frozen=True)
class Origin:
    """When, by what and from where a run was started. A run of format 1 knows none of it."""

    started: str | None = None
    """ISO 8601, with the offset of its time zone."""
    version: str | None = None
    label: str | None = None
    commit: str | None = None
    """Of the git checkout that it was started in."""
    dirty: bool = False
    """Whether tracked files differed from that commit."""

    @classmethod
    def now(cls, label: str | None) -> Self:
        started = datetime.now().astimezone().isoformat(timespec="milliseconds")
        commit = _git("rev-parse", "--verify", "HEAD")
        dirty = bool(commit and _git("status", "--porcelain", "--untracked-files=no"))
        return cls(started, VERSION, label, commit, dirty)


class StoredBoard(msgspec.Struct, omit_defaults=True):
    name: str
    rows: str
    target: tuple[int, int]
    start: tuple[int, int]
    density: float
    is_drawn: bool = False
    optimum: float | None = None
    family: str = ""
    kind: Any = None
    copy: str | None = None
    """The name that gives a board dice of its own, if it was drawn twice."""

    @classmethod
    def of(cls, entry: NamedBoard) -> Self:
        board = entry.board
        return cls(
            name=entry.name,
            rows=" ".join(board.rows),
            target=board.target,
            start=board.start,
            density=entry.group.density,
            is_drawn=entry.is_drawn,
            optimum=entry.optimum,
            family=entry.group.family,
            kind=entry.kind.stored() if entry.kind else None,
            copy=board.name if isinstance(board, BoardCopy) else None,
        )

    def named_board(self) -> NamedBoard:
        board = Board(tuple(self.rows.split()), self.target, self.start)
        if self.copy:
            board = BoardCopy.of(board, self.copy)
        group = Group(board.size, self.density, self.family)
        kind = kind_from(self.family, self.kind) if self.kind else None
        return NamedBoard(self.name, board, group, self.is_drawn, self.optimum, kind)


class StoredRun(msgspec.Struct, kw_only=True):
    """The keys of `run.json`, besides its checksum. `Manifest` and `Plan` explain them."""

    format: int = FORMAT
    rules_version: int
    kind: RunKind
    verdict: str | None = None
    origin: Origin = Origin()
    seed: int
    games: int
    limits: Limits
    suite: str | None = None
    suite_size: int = 0
    board_paths: tuple[str, ...] = ()
    entrants: tuple[dict[str, Any], ...] = ()
    retired: tuple[dict[str, Any], ...] = ()
    means: Mapping[str, float] | None = None
    extras: Mapping[str, Any]
    format_1_boards: tuple[str, ...] = ()
    boards: tuple[StoredBoard, ...] = ()


@dataclass(frozen=True)
class Manifest:
    plan: Plan
    origin: Origin
    board_paths: tuple[Path, ...] = ()
    """Where boards came from. The plan holds the boards themselves."""
    kind: RunKind = "tournament"
    verdict: str | None = None
    """In a few words, how a duel or a tuning ended."""
    retired: tuple[Entrant, ...] = ()
    """Entrants with games in the journal that the latest command left out."""
    means: Mapping[str, float] | None = None
    """Each entrant's mean queries, once the run is finished."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """What a feature such as `duel` needs to resume, as JSON data under its own name."""
    rules_version: int = RULES_VERSION
    format_1_boards: tuple[str, ...] = ()

    @property
    def everyone(self) -> tuple[Entrant, ...]:
        return (*self.plan.entrants, *self.retired)

    @property
    def is_searching(self) -> bool:
        """Whether it is a tuning that has not yet entered its best candidate."""
        return self.kind == "tuning" and len(self.everyone) < 2

    @property
    def terms(self) -> dict[str, object]:
        """What games must share to stand in one run."""
        plan = self.plan
        return {"rules_version": self.rules_version, "seed": plan.seed, **plan.limits.as_settings()}

    @property
    def terms_digest(self) -> str:
        return _digest({**self.terms, "time_limit": float(self.plan.limits.seconds)})

    def text(self) -> str:
        plan = self.plan
        stored = StoredRun(
            rules_version=self.rules_version,
            kind=self.kind,
            verdict=self.verdict,
            origin=self.origin,
            seed=plan.seed,
            games=plan.games,
            limits=plan.limits,
            suite=plan.suite,
            suite_size=plan.suite_size,
            board_paths=tuple(map(str, self.board_paths)),
            entrants=tuple(map(stored_entrant, plan.entrants)),
            retired=tuple(map(stored_entrant, self.retired)),
            means=self.means,
            extras=self.extras,
            format_1_boards=self.format_1_boards,
            boards=tuple(map(StoredBoard.of, plan.boards)),
        )
        # msgspec's own encoder refuses the surrogates of a path that is not UTF-8.
        data = msgspec.to_builtins(stored)
        return json.dumps({**data, "checksum": _digest(data)}) + "\n"


def read_manifest(path: Path) -> Manifest:
    stored = read_stored(path)
    with _reading(path):
        plan = Plan(
            entrants=tuple(entrant_from(each, path.parent) for each in stored.entrants),
            boards=tuple(board.named_board() for board in stored.boards),
            games=stored.games,
            seed=stored.seed,
            limits=stored.limits,
            suite=stored.suite,
            suite_size=stored.suite_size,
        )
        return Manifest(
            plan=plan,
            origin=stored.origin,
            board_paths=tuple(map(Path, stored.board_paths)),
            kind=stored.kind,
            verdict=stored.verdict,
            retired=tuple(entrant_from(each, path.parent) for each in stored.retired),
            means=stored.means,
            extras=stored.extras,
            rules_version=stored.rules_version,
            format_1_boards=stored.format_1_boards,
        )


def read_stored(path: Path) -> StoredRun:
    """In today's format. It is much quicker than building every board."""
    with _reading(path):
        if not path.exists() and path.with_name(migrations.TUNING_FILE).is_file():
            return msgspec.convert(migrations.unmeasured_tuning(path.parent), StoredRun)
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise InputError(f"its format is {data['format']}; upgrade maze to open it")
        if migrations.has_checksum(data) and data.pop("checksum") != _digest(data):
            raise InputError("it is damaged or was edited, as its checksum does not match")
        return msgspec.convert(migrations.run(data, path.parent), StoredRun)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path.parent} is not a run's folder: it has no {path.name}") from None
    except (InputError, OSError) as error:
        raise InputError(f"{path}: cannot read it: {error}") from None
    except (
        msgspec.ValidationError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: it is damaged, or is not from maze: {cause}") from None


def _digest(data: object) -> str:
    """Of the data and not of its layout, which git or an editor may change."""
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()


def _git(*arguments: str) -> str | None:
    command = ["git", "--no-optional-locks", *arguments]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace").strip()
