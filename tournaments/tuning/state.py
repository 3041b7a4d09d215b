"""`tuning.json`: what a tuning is of, and the stages that it has played."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import derive
from mazekit.generators.suites import Group, NamedBoard
from mazekit.generators.supply import Supply
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.setup.differences import setting_differences
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.tuning.candidates import Fingerprints
from mazekit.tournaments.tuning.lineup import Source
from mazekit.tournaments.tuning.parameters import Values
from mazekit.tournaments.tuning.search import Stage

STATE_FILE = "tuning.json"
STATE_START = b'{"tuning_format": '
_FORMAT = 1

Range = str | list[str]
"""A RANGE, or the values themselves."""


@dataclass
class State:
    template: str
    folder: str
    """Where the template's paths start from."""
    ranges: dict[str, Range]
    start: Values
    metric: Metric
    seed: int
    limits: Limits
    sources: list[Source]
    budget: int
    fingerprints: Fingerprints = field(default_factory=dict)
    stages: list[Stage] = field(default_factory=list)

    def terms(self) -> Settings:
        """What a resumed tuning takes from it wherever the command is silent."""
        limits: dict[str, Any] = self.limits.as_settings()
        return Settings(seed=self.seed, **limits)

    def changes_since(self, earlier: "State") -> Iterator[str]:
        """Those under which the earlier stages would not count. The budget may change."""
        yield from setting_differences(earlier._compared(), self._compared())
        if _identities(earlier.sources) != _identities(self.sources):
            yield "the boards have changed"

    def _compared(self) -> dict[str, object]:
        names = "template", "ranges", "start", "metric", "seed"
        return {name: getattr(self, name) for name in names} | self.limits.as_settings()

    def save(self, path: Path) -> None:
        stored = {each.name: getattr(self, each.name) for each in fields(self)}
        stored |= {"limits": asdict(self.limits), "sources": list(map(_stored, self.sources))}
        whole = {"tuning_format": _FORMAT, "checksum": derive(json.dumps(stored)), "state": stored}
        write_text(path, json.dumps(whole) + "\n")


def read_state(path: Path) -> State:
    try:
        whole = json.loads(path.read_bytes())
        if whole["tuning_format"] != _FORMAT:
            raise ValueError(f"its format is {whole['tuning_format']}; upgrade maze to open it")
        if derive(json.dumps(stored := whole["state"])) != whole["checksum"]:
            raise ValueError("it is damaged")
        stored["limits"] = Limits(**stored["limits"])
        stored["sources"] = list(map(_source, stored["sources"]))
        stored["stages"] = [Stage(*stage) for stage in stored["stages"]]
        return State(**stored)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path.parent} holds no tuning: it has no {path.name}") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: cannot read it: {error}") from None


def _identities(sources: list[Source]) -> list[object]:
    return [s if isinstance(s, Supply) else (s.board, s.group.family) for s in sources]


def _stored(source: Source) -> list[object]:
    if isinstance(source, Supply):
        return source.stored()
    board, (size, density, family) = source.board, source.group
    stored = [size, density, source.name, source.optimum, board.rows, board.target, board.start]
    return [*stored, family] if family else stored


def _source(stored: list[Any]) -> Source:
    if not stored[3:]:
        return Supply.from_stored(stored)
    size, density, name, optimum, rows, target, start, *family = stored
    group = Group(size, density, *family)
    return NamedBoard(name, Board(rows, target, start), group, optimum=optimum)
