"""`run.json`: a run's plan, stored so that the run can be resumed, compared and replayed."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from mazekit.errors import InputError
from mazekit.files import STDIN
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.seeds import RULES_VERSION
from mazekit.generators.suites import Group, NamedBoard
from mazekit.strategies.entrants.entrant import Entrant, parse_entrant
from mazekit.tournaments.setup.differences import board_differences, setting_differences
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.settings import Nomination, Settings

FORMAT = 1


@dataclass(frozen=True)
class Manifest:
    plan: Plan
    board_paths: tuple[Path, ...]
    retired: tuple[Entrant, ...] = ()
    """Entrants with games in the journal that the latest command left out."""
    rules_version: int = RULES_VERSION

    @classmethod
    def of(cls, plan: Plan, settings: Settings) -> Self:
        paths = [path for path in settings.boards or () if isinstance(path, Path)]
        return cls(plan, tuple(path if str(path) == STDIN else path.absolute() for path in paths))

    def settings(self) -> Settings:
        """What a resumed run uses wherever its command is silent."""
        plan, limits = self.plan, self.plan.limits
        return Settings(
            strategies=tuple(Nomination(e.spec, e.name, e.folder) for e in plan.entrants),
            suite=plan.suite,
            boards=self.board_paths,
            games=plan.games,
            seed=plan.seed,
            max_queries=limits.max_queries,
            time_limit=limits.seconds,
            memory_limit=limits.megabytes,
        )

    def continuing(self, earlier: Self) -> Self:
        """This manifest as the successor of `earlier`, unless their results would not mix."""
        if changes := list(self._changes_since(earlier)):
            listed = "".join(f"\n  {change}" for change in changes)
            raise InputError(f"cannot resume; use a new --out, or undo what changed:{listed}")
        known = (*earlier.plan.entrants, *earlier.retired)
        return replace(self, retired=tuple(e for e in known if e.name not in self.plan.names))

    def _changes_since(self, earlier: Self) -> Iterator[str]:
        yield from setting_differences(earlier._terms(), self._terms())
        if earlier.plan.seed == self.plan.seed:
            yield from board_differences(_digests(earlier.plan), _digests(self.plan))
        known = {entrant.name: entrant for entrant in (*earlier.plan.entrants, *earlier.retired)}
        for now in self.plan.entrants:
            before = known.get(now.name, now)
            if before.spec != now.spec:
                yield f"the strategy {now.name} was {before.spec} and is now {now.spec}"
                continue
            for label, digest in before.fingerprint.items():
                if now.fingerprint.get(label) != digest:
                    yield f"the strategy {now.name}: {label} has changed"

    def _terms(self) -> dict[str, object]:
        plan = self.plan
        return {"rules_version": self.rules_version, "seed": plan.seed, **plan.limits.as_settings()}

    def text(self) -> str:
        plan = self.plan
        stored = {
            "format": FORMAT,
            "rules_version": self.rules_version,
            "seed": plan.seed,
            "games": plan.games,
            "limits": asdict(plan.limits),
            "suite": plan.suite,
            "suite_size": plan.suite_size,
            "board_paths": [str(path) for path in self.board_paths],
            "entrants": [_stored_entrant(entrant) for entrant in plan.entrants],
            "retired": [_stored_entrant(entrant) for entrant in self.retired],
            "boards": [_stored_board(entry) for entry in plan.boards],
        }
        return json.dumps(stored) + "\n"


def read_manifest(path: Path) -> Manifest:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise InputError(f"its format is {stored['format']}; upgrade maze to open it")
        plan = Plan(
            tuple(map(_entrant_from, stored["entrants"])),
            tuple(map(_board_from, stored["boards"])),
            int(stored["games"]),
            int(stored["seed"]),
            Limits(**stored["limits"]),
            stored["suite"],
            stored["suite_size"],
        )
        retired = tuple(map(_entrant_from, stored["retired"]))
        paths = tuple(map(Path, stored["board_paths"]))
        return Manifest(plan, paths, retired, stored["rules_version"])
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path.parent} is not a run's folder: it has no {path.name}") from None
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path}: cannot read it: {error}") from None


def _digests(plan: Plan) -> dict[str, str]:
    return {entry.name: entry.board.digest for entry in plan.boards}


def _stored_entrant(entrant: Entrant) -> dict[str, object]:
    recipe = {"name": entrant.name, "spec": entrant.spec, "folder": str(entrant.folder)}
    return {**recipe, "fingerprint": dict(entrant.fingerprint)}


def _entrant_from(stored: dict[str, Any]) -> Entrant:
    entrant = parse_entrant(stored["spec"], stored["name"], Path(stored["folder"]))
    return replace(entrant, fingerprint=stored["fingerprint"])


def _stored_board(entry: NamedBoard) -> list[object]:
    name, board, group, by_quota, optimum = entry
    return [name, " ".join(board.rows), board.target, board.start, group.density, by_quota, optimum]


def _board_from(stored: list[Any]) -> NamedBoard:
    name, rows, target, start, density, by_quota, optimum = stored
    board = Board(rows.split(), target, start)
    return NamedBoard(name, board, Group(board.size, density), by_quota, optimum)
