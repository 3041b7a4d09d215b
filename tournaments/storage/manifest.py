"""`run.json`: a run's plan and origin, stored so that it can be resumed, compared and replayed."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.game.result import Limits
from mazekit.game.seeds import RULES_VERSION
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.storage import format_1
from mazekit.tournaments.storage.origin import Origin
from mazekit.tournaments.storage.stored_boards import board_from, stored_board
from mazekit.tournaments.storage.stored_entrants import entrant_from, stored_entrant

FORMAT = 2


@dataclass(frozen=True)
class Manifest:
    plan: Plan
    origin: Origin
    probe_boards: tuple[str, ...]
    """The digests of the boards on which the built-ins' fingerprints were taken."""
    board_paths: tuple[Path, ...] = ()
    """Where boards came from. The plan holds the boards themselves."""
    retired: tuple[Entrant, ...] = ()
    """Entrants with games in the journal that the latest command left out."""
    means: Mapping[str, float] | None = None
    """Each entrant's mean queries, once the run is finished."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """What a command such as `duel` needs to resume, as JSON data under its own name."""
    rules_version: int = RULES_VERSION
    format_1_boards: tuple[str, ...] = ()

    @property
    def everyone(self) -> tuple[Entrant, ...]:
        return (*self.plan.entrants, *self.retired)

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
        stored = {
            "format": FORMAT,
            "rules_version": self.rules_version,
            "origin": stored_origin(self.origin),
            "seed": plan.seed,
            "games": plan.games,
            "limits": stored_limits(plan.limits),
            "suite": plan.suite,
            "suite_size": plan.suite_size,
            "probe_boards": self.probe_boards,
            "board_paths": [str(path) for path in self.board_paths],
            "entrants": [stored_entrant(entrant) for entrant in plan.entrants],
            "retired": [stored_entrant(entrant) for entrant in self.retired],
            "means": self.means,
            "extras": self.extras,
            "format_1_boards": self.format_1_boards,
            "boards": [stored_board(entry) for entry in plan.boards],
        }
        return json.dumps({**stored, "checksum": _digest(stored)}) + "\n"


def read_manifest(path: Path) -> Manifest:
    stored = read_stored(path)
    with _reading(path):
        plan = Plan(
            tuple(entrant_from(each, path.parent) for each in stored["entrants"]),
            tuple(map(board_from, stored["boards"])),
            int(stored["games"]),
            int(stored["seed"]),
            limits_from(stored["limits"]),
            stored["suite"],
            stored["suite_size"],
        )
        return Manifest(
            plan,
            origin_from(stored["origin"]),
            tuple(stored["probe_boards"]),
            tuple(map(Path, stored["board_paths"])),
            tuple(entrant_from(each, path.parent) for each in stored["retired"]),
            stored["means"],
            stored["extras"],
            stored["rules_version"],
            tuple(stored["format_1_boards"]),
        )


def read_stored(path: Path) -> dict[str, Any]:
    """The file's data in today's format. It is much quicker than building every board."""
    with _reading(path):
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["format"] == 1 and "origin" not in stored:
            return format_1.manifest(stored)
        if stored["format"] > FORMAT:
            raise InputError(f"its format is {stored['format']}; upgrade maze to open it")
        if stored.pop("checksum") != _digest(stored):
            raise InputError("it is damaged or was edited, as its checksum does not match")
        return stored


def stored_limits(limits: Limits) -> dict[str, object]:
    return {
        "max_queries": limits.max_queries,
        "seconds": limits.seconds,
        "megabytes": limits.megabytes,
    }


def limits_from(stored: dict[str, Any]) -> Limits:
    return Limits(
        max_queries=stored["max_queries"], seconds=stored["seconds"], megabytes=stored["megabytes"]
    )


def stored_origin(origin: Origin) -> dict[str, object]:
    return {
        "started": origin.started,
        "version": origin.version,
        "label": origin.label,
        "commit": origin.commit,
        "dirty": origin.dirty,
    }


def origin_from(stored: dict[str, Any]) -> Origin:
    return Origin(
        started=stored.get("started"),
        version=stored.get("version"),
        label=stored.get("label"),
        commit=stored.get("commit"),
        dirty=stored.get("dirty", False),
    )


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path.parent} is not a run's folder: it has no {path.name}") from None
    except (InputError, OSError) as error:
        raise InputError(f"{path}: cannot read it: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: it is damaged, or is not from maze: {cause}") from None


def _digest(data: object) -> str:
    """Of the data and not of its layout, which git or an editor may change."""
    return hashlib.blake2b(json.dumps(data, sort_keys=True).encode(), digest_size=8).hexdigest()
