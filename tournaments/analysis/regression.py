"""The baseline in `leaderboard.yaml`: what is written there, and judging a later run by it."""

import hashlib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import InputError, quoted
from mazekit.files import MEGABYTE
from mazekit.game.board_file import parse_board
from mazekit.game.seeds import RULES_VERSION
from mazekit.generators.suites import Group
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.analysis.bundles import MOST_BUNDLES, Record, Records, records_by_strategy
from mazekit.tournaments.analysis.gate import judge_strategy
from mazekit.tournaments.setup.differences import board_differences, setting_differences
from mazekit.tournaments.setup.loss_tolerance import LossTolerance
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.yaml_file import NULLS, read_strings
from mazekit.tournaments.storage.results import Results

FORMAT = 1
MAX_BASELINE_BYTES = 1024 * MEGABYTE
_MOST_CELLS_STORED = 1_000_000


class Verdict(NamedTuple):
    passed: bool
    lines: list[str]


def run_terms(plan: Plan) -> dict[str, Any]:
    """What it takes to repeat a run. A suite's boards follow from its name and the seed."""
    entries = plan.boards[plan.suite_size :]
    if sum(entry.board.size**2 for entry in entries) <= _MOST_CELLS_STORED:
        files = [{"name": e.name, "board": " ".join(e.board.text().split())} for e in entries]
    else:
        files = [{"name": entry.name, "digest": entry.board.digest} for entry in entries]
    generations = {e.name: e.generation for e in plan.entrants if e.generation is not None}
    return {
        **({"generations": generations} if generations else {}),
        "rules_version": RULES_VERSION,
        "seed": plan.seed,
        "games_per_board": plan.games,
        "limits": plan.limits.as_settings(),
        "boards": {
            "suite": plan.suite,
            "count": len(plan.boards),
            "digest": _digest_of_boards(plan),
            "files": files,
        },
    }


def regression_data(results: Results) -> list[dict[str, object]]:
    return [
        {
            "strategy": name,
            "size": group.size,
            "density": group.density,
            **r._asdict(),
            "bundles": r.bundles.tolist(),
        }
        for name, records in records_by_strategy(results).items()
        for group, r in records.items()
    ]


def _digest_of_boards(plan: Plan) -> str:
    digests = "".join(sorted(entry.board.digest for entry in plan.boards))
    return hashlib.blake2b(digests.encode(), digest_size=8).hexdigest()


class Baseline:
    def __init__(self, path: Path, plan: Plan | None = None) -> None:
        """Read the file; with a plan, also `check` it."""
        self.path, data = path, read_strings(path, MAX_BASELINE_BYTES)
        try:
            if _whole(data["format"]) != FORMAT:
                raise InputError(f"{path}: its format is {data['format']}; upgrade maze to read it")
            boards, limits = data["boards"], data["limits"]
            self._settings = {
                **{key: _whole(data[key]) for key in ("rules_version", "seed", "games_per_board")},
                **{key: _whole(limits[key]) for key in ("max_queries", "memory_limit")},
                "time_limit": float(_number(limits["time_limit"])),
                "suite": None if boards["suite"] in NULLS else boards["suite"],
            }
            self._board_count, self._boards_digest = _whole(boards["count"]), boards["digest"]
            self._files = {
                str(file["name"]): (str(file.get("digest", "")), str(file.get("board", "")))
                for file in boards["files"]
            }
            self._generations = {k: _whole(v) for k, v in data.get("generations", {}).items()}
            self._records = _stored_records(data["regression"])
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            causes = {KeyError: f"it lacks {error}", ValueError: str(error)}
            cause = causes.get(type(error), "it has another shape")
            raise InputError(f"{path}: not a leaderboard.yaml of maze: {cause}") from None
        if plan:
            self.check(plan)

    def generations(self) -> dict[str, int]:
        """For each of its strategies. The first release recorded none, and had only the first."""
        return {name: self._generations.get(name, 1) for name in self._records}

    def pinned(self, entrant: Entrant) -> Entrant:
        """The entrant in the generation that it had in the baseline, if it was there."""
        generation = self.generations().get(entrant.name)
        return entrant if generation is None else entrant.with_generation(generation)

    def check(self, plan: Plan) -> None:
        """Refuse a plan whose games are not those of the baseline."""
        if differences := list(self._differences(plan)) or list(self._gaps(plan)):
            listed = "".join(f"\n  {difference}" for difference in differences)
            raise InputError(f"{self.path}: the baseline does not fit this run:{listed}")

    def _differences(self, plan: Plan) -> Iterator[str]:
        now = {"rules_version": RULES_VERSION, "seed": plan.seed, "games_per_board": plan.games}
        yield from setting_differences(
            self._settings, {**now, **plan.limits.as_settings(), "suite": plan.suite}
        )
        if self._boards_digest != _digest_of_boards(plan):
            before = {
                name: digest or parse_board(text, f"{self.path}: the board {name}").digest
                for name, (digest, text) in self._files.items()
            }
            files = {entry.name: entry.board.digest for entry in plan.boards[plan.suite_size :]}
            yield from board_differences(before, files)
            yield f"the boards differ: {self._board_count} in the baseline, {len(plan.boards)} now"

    def _gaps(self, plan: Plan) -> Iterator[str]:
        shared = [name for name in plan.names if name in self._records]
        if not shared:
            yield f"it has none of these strategies, only {', '.join(self._records)}"
        sizes = {
            group: (
                len(rows) * plan.games,
                min(MOST_BUNDLES, len({*plan.slots[rows]}) * plan.games),
            )
            for group, rows in plan.groups.items()
        }
        for name in shared:
            if {g: (r.games, len(r.bundles)) for g, r in self._records[name].items()} != sizes:
                yield f"its groups of boards for {name} are not those of this run"

    def judge(
        self, results: Results, exact: bool, tolerance: LossTolerance | None = None
    ) -> Verdict:
        passed, lines, now = True, [], records_by_strategy(results)
        terms = results.plan.limits.max_queries, exact, tolerance or LossTolerance()
        for name in {**now, **self._records}:
            if name in now and name in self._records:
                is_fine, told, _ = judge_strategy(self._records[name], now[name], *terms)
                lines += [f"{name}: {told[0]}", *(f"  {line}" for line in told[1:])]
            else:
                is_fine = not exact
                lines.append(f"{name}: not in {'the baseline' if name in now else 'this run'}")
            passed &= is_fine
        return Verdict(passed, lines)


def _stored_records(stored: list[dict[str, Any]]) -> dict[str, Records]:
    found = dict[str, Records]()
    for entry in stored:
        bundles = np.array([_whole(total) for total in entry["bundles"]], np.int64)
        record = Record(_whole(entry["games"]), _whole(entry["failed"]), entry["digest"], bundles)
        group = Group(_whole(entry["size"]), float(_number(entry["density"])))
        if record.failed > record.games:
            raise ValueError(f"it has {record.failed} failed games out of {record.games}")
        found.setdefault(str(entry["strategy"]), {})[group] = record
    return found


def _number(text: str) -> Decimal:
    try:
        if 0 <= (number := Decimal(text)) < 10**400:
            return number
    except ArithmeticError:
        pass
    raise ValueError(f"expected a number, found {quoted(text)}")


def _whole(text: str) -> int:
    if (number := _number(text)) != int(number):
        raise ValueError(f"expected a whole number, found {quoted(text)}")
    return int(number)
