"""The baseline in `leaderboard.yaml`: what is written there, and judging a later run by it."""

import hashlib
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import InputError, counted, quoted
from mazekit.files import MEGABYTE
from mazekit.game.board_file import parse_board
from mazekit.game.result import OUTCOMES, Outcome
from mazekit.game.seeds import RULES_VERSION
from mazekit.generators.suites import BoardCopy, Group, NamedBoard, named
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.players.entrants.program import COMMAND_PREFIXES
from mazekit.progress import Progress
from mazekit.strategies.builtins import BUILTINS
from mazekit.tournaments.analysis.gate import (
    MOST_BUNDLES,
    GroupRecord,
    GroupRecords,
    Judgement,
    judge_strategy,
    records_by_strategy,
)
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.setup.differences import board_differences, setting_differences
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.readers import LossTolerance
from mazekit.tournaments.setup.settings import Settings, checked_settings
from mazekit.tournaments.setup.yaml_file import NULLS, read_strings
from mazekit.tournaments.storage.results import Results

FORMAT = 1
MAX_BASELINE_BYTES = 1024 * MEGABYTE
_MOST_CELLS_STORED = 1_000_000


class Renewal(NamedTuple):
    reason: str
    command: str


@dataclass(frozen=True)
class GateVerdict:
    baseline: Path
    strategies: dict[str, Judgement]
    renewal: Renewal | None = None
    """Why and how to make this run the baseline, if there is cause to."""

    @property
    def passed(self) -> bool:
        return all(judgement.passed for judgement in self.strategies.values())

    @property
    def heading(self) -> str:
        return f"Against {self.baseline}: {'passed' if self.passed else 'FAILED'}"

    @property
    def lines(self) -> list[str]:
        lines = []
        for name, judgement in self.strategies.items():
            headline, *details = judgement.lines
            lines += [f"{name}: {headline}", *(f"  {detail}" for detail in details)]
        return lines

    def with_renewal(self, leaderboard: Path) -> "GateVerdict":
        """`leaderboard` is this run's, and is not the baseline's own file."""
        statuses = {judgement.status for judgement in self.strategies.values()}
        if "worse" in statuses or (self.passed and "better" not in statuses):
            return self
        aim = "To hold later versions to this gain" if self.passed else "If the change is meant"
        paths = [str(path) for path in (leaderboard, self.baseline)]
        words = ["cp", *(f"./{path}" if path.startswith("-") else path for path in paths)]
        return replace(self, renewal=Renewal(f"{aim}, renew the baseline:", shlex.join(words)))


class _StoredBoard(NamedTuple):
    """One that no suite draws. It has its text, or only its digest if the boards were many."""

    digest: str
    text: str
    density: float | None
    family: str
    is_drawn: bool
    copy: str | None


def run_terms(plan: Plan) -> dict[str, Any]:
    """What it takes to repeat a run. A suite's boards follow from its name and the seed."""
    entries = plan.boards[plan.suite_size :]
    with_text = sum(entry.board.size**2 for entry in entries) <= _MOST_CELLS_STORED
    builtins = [entrant for entrant in plan.entrants if isinstance(entrant, BuiltinEntrant)]
    generations = {each.name: each.generation for each in builtins if each.generation}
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
            "files": [_stored_board(entry, with_text) for entry in entries],
        },
    }


def regression_data(results: Results) -> list[dict[str, object]]:
    return [
        {
            "strategy": name,
            "size": group.size,
            "density": group.density,
            **({"family": group.family} if group.family else {}),
            "games": record.games,
            "failed": record.failed,
            "digest": record.digest,
            "bundles": record.bundles.tolist(),
        }
        for name, records in records_by_strategy(results).items()
        for group, record in records.items()
    ]


def _stored_board(entry: NamedBoard, with_text: bool) -> dict[str, object]:
    if not with_text:
        return {"name": entry.name, "digest": entry.board.digest}
    stored: dict[str, object] = {"name": entry.name, "board": " ".join(entry.board.text().split())}
    if isinstance(entry.board, BoardCopy):
        stored["copy"] = entry.board.name
    if entry.group.family or entry.is_drawn:
        stored |= {
            "density": entry.group.density,
            "family": entry.group.family,
            "by_quota": entry.is_drawn,
        }
    return stored


def _board_from(stored: dict[str, Any]) -> _StoredBoard:
    return _StoredBoard(
        digest=str(stored.get("digest", "")),
        text=str(stored.get("board", "")),
        density=float(_number(stored["density"])) if "density" in stored else None,
        family=str(stored.get("family", "")),
        is_drawn=stored.get("by_quota") == "true",
        copy=stored.get("copy"),
    )


def _digest_of_boards(plan: Plan) -> str:
    digests = "".join(sorted(entry.board.digest + entry.group.family for entry in plan.boards))
    return hashlib.blake2b(digests.encode(), digest_size=8).hexdigest()


class Baseline:
    def __init__(self, path: Path, solution: Entrant | None = None) -> None:
        """`solution` is the project's, which may have had another name in the baseline."""
        self._solution = solution.name if solution else None
        self.path, data = path, read_strings(path, MAX_BASELINE_BYTES)
        try:
            if _whole(data["format"]) != FORMAT:
                raise InputError(f"{path}: its format is {data['format']}; upgrade maze to read it")
            boards, limits = data["boards"], data["limits"]
            self._settings: dict[str, Any] = {
                **{key: _whole(data[key]) for key in ("rules_version", "seed", "games_per_board")},
                **{key: _whole(limits[key]) for key in ("max_queries", "memory_limit")},
                "time_limit": float(_number(limits["time_limit"])),
                "suite": None if boards["suite"] in NULLS else boards["suite"],
            }
            self._board_count, self._boards_digest = _whole(boards["count"]), boards["digest"]
            self._files = {str(file["name"]): _board_from(file) for file in boards["files"]}
            self._generations = {k: _whole(v) for k, v in data.get("generations", {}).items()}
            self._records = _stored_records(data["regression"])
            self._specs = {name: str(data["strategies"][name]) for name in self._records}
            self._has_crashed = {
                line["strategy"]
                for line in data["leaderboard"]
                if _whole(line["crashed"]) or _whole(line["protocol_error"])
            }
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            causes = {KeyError: f"it lacks {error}", ValueError: str(error)}
            cause = causes.get(type(error), "it has another shape")
            raise InputError(f"{path}: not a leaderboard.yaml of maze: {cause}") from None

    def terms(self) -> Settings:
        """The games, seed and limits that a run must have to be judged by it."""
        stored = self._settings
        given = {key: stored[key] for key in ("seed", "max_queries", "time_limit", "memory_limit")}
        try:
            given["games"] = stored["games_per_board"]
            return checked_settings(**given)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None

    def filled(self, settings: Settings, progress: Progress) -> Settings:
        """`settings`, with what they leave out taken from the baseline: its terms and boards."""
        terms, suite = self.terms(), self._settings["suite"]
        if settings.names_boards:
            terms = replace(
                terms, suite=settings.suite, boards=settings.boards, kinds=settings.kinds
            )
        else:
            boards = tuple(map(self._named_board, self._files))
            if boards:
                progress.note(
                    f"Playing the {counted(len(boards), 'board')} that {self.path} keeps."
                )
            terms = replace(terms, suite=suite, boards=boards or None)
        records = next(iter(self._records.values()), {})
        if settings.kinds:
            kinds = {kind.name: kind for kind in settings.kinds}
            drawn = [group for group in records if group.family in kinds]
            count = records[drawn[0]].games // self._settings["games_per_board"] if drawn else 0
            densities = [g.density for g in drawn if kinds[g.family].takes_density]
            terms = replace(_sliced(terms, drawn, densities), count=count or None)
        # A slice of the user's own files would hide a board that was added to them.
        elif suite and settings.suite in (None, suite) and not settings.boards:
            terms = _sliced(terms, records, [group.density for group in records])
        # Here the baseline's sizes and densities are meant to cut down the boards that are named.
        return settings.without("suite", "boards", "kinds").over(terms)

    def _named_board(self, name: str) -> NamedBoard:
        stored = self._files[name]
        if not stored.text:
            raise InputError(
                f"{self.path} has too many boards to keep them; give --boards or --kind again"
            )
        board = parse_board(stored.text, f"{self.path}: the board {name}")
        if stored.copy:
            board = BoardCopy.of(board, str(stored.copy))
        if stored.density is None:
            return named(name, board)
        group = Group(board.size, stored.density, stored.family)
        return NamedBoard(name, board, group, is_drawn=stored.is_drawn)

    def generations(self) -> dict[str, int]:
        """For each of its strategies. The first release recorded none, and had only the first."""
        return {name: self._generations.get(name, 1) for name in self._records}

    def pinned(self, entrant: Entrant) -> Entrant:
        """The entrant in the generation that it had in the baseline, if it was there."""
        generation = self.generations().get(entrant.name)
        if generation and isinstance(entrant, BuiltinEntrant):
            return entrant.with_generation(generation)
        return entrant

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
                name: stored.digest or self._named_board(name).board.digest
                for name, stored in self._files.items()
            }
            files = {entry.name: entry.board.digest for entry in plan.boards[plan.suite_size :]}
            yield from board_differences(before, files)
            counts = f"{self._board_count} in the baseline, {len(plan.boards)} now"
            groups = [*plan.groups, *(g for records in self._records.values() for g in records)]
            has_families = any(group.family for group in groups)
            yield f"the boards{' or their families' if has_families else ''} differ: {counts}"

    def _gaps(self, plan: Plan) -> Iterator[str]:
        shared = self._matches(plan).values()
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

    def _is_users(self, entrant: Entrant) -> bool:
        return entrant.name == self._solution or not isinstance(entrant, BuiltinEntrant)

    def _matches(self, plan: Plan) -> dict[str, str]:
        """The baseline's name for each entrant that it has.

        A name is often the STRATEGY, and so changes with an argument. Failing its name, a user's
        player is therefore known by its file, and a project's solution as the only one left.
        """
        matches = {name: name for name in plan.names if name in self._records}
        renamed = [e for e in plan.entrants if e.name not in matches and self._is_users(e)]
        for entrant in renamed:
            left = [name for name in self._records if name not in matches.values()]
            program = _program_of(entrant.spec)
            found = [name for name in left if _program_of(self._specs[name]) == program]
            if entrant.name == self._solution:
                found = found or [name for name in left if not _is_builtin(self._specs[name])]
            elif sum(_program_of(other.spec) == program for other in renamed) > 1:
                continue
            if len(found) == 1:
                matches[entrant.name] = found[0]
        return matches

    def judge(
        self, results: Results, exact: bool, tolerance: LossTolerance | None = None
    ) -> GateVerdict:
        plan, now = results.plan, records_by_strategy(results)
        matches, judgements = self._matches(plan), {}
        for index, entrant in enumerate(plan.entrants):
            name, earlier = entrant.name, matches.get(entrant.name)
            if earlier is None:
                judgements[name] = _unmatched("the baseline", exact, self._is_users(entrant))
                continue
            allowed = tolerance or self._usual_tolerance(earlier, results.outcomes(index))
            limit = plan.limits.max_queries
            judgements[name] = judge_strategy(
                self._records[earlier], now[name], limit, exact, allowed
            )
            if earlier != name:
                judgements[name].lines.append(f"the baseline calls it {earlier}")
        # A run may check some of the baseline's players, but not the built-ins in their place.
        checks_users = any(not _is_builtin(self._specs[name]) for name in matches.values())
        for name, spec in self._specs.items():
            if name not in matches.values():
                is_needed = not checks_users and not _is_builtin(spec)
                judgements[name] = _unmatched("this run", exact, is_needed)
        return GateVerdict(self.path, judgements)

    def _usual_tolerance(self, name: str, outcomes: Values) -> LossTolerance:
        """Chance explains more of the losses that a player has had, but no first loss or crash."""
        has_lost = any(record.failed for record in self._records[name].values())
        crashes = [OUTCOMES.index(Outcome.CRASHED), OUTCOMES.index(Outcome.PROTOCOL_ERROR)]
        is_first_crash = name not in self._has_crashed and np.isin(outcomes, crashes).any()
        return LossTolerance(noise=has_lost and not is_first_crash)


def _unmatched(where: str, exact: bool, is_needed: bool) -> Judgement:
    if not is_needed:
        return Judgement(not exact, "unmatched", [f"not in {where}"])
    advice = "a player is compared under one name in both: write it as NAME=STRATEGY"
    return Judgement(False, "unmatched", [f"NOT COMPARED, it is not in {where}", advice])


def _is_builtin(spec: str) -> bool:
    return spec.partition(":")[0] in BUILTINS


def _program_of(spec: str) -> str:
    """A STRATEGY without its version, arguments or parameters. A command is all of its words."""
    if spec.startswith(COMMAND_PREFIXES):
        return spec
    found = re.match(r"(?:\./)?(.+?\.py:\w+|object:\w+|[^@:\s]*)", spec)
    return found[1] if found else spec


def _sliced(terms: Settings, groups: Iterable[Group], densities: Iterable[float]) -> Settings:
    sizes = tuple(range(size, size + 1) for size in sorted({group.size for group in groups}))
    return replace(terms, sizes=sizes or None, densities=tuple(sorted(set(densities))) or None)


def _stored_records(stored: list[dict[str, Any]]) -> dict[str, GroupRecords]:
    found = dict[str, GroupRecords]()
    for entry in stored:
        bundles = np.array([_whole(total) for total in entry["bundles"]], np.int64)
        record = GroupRecord(
            _whole(entry["games"]), _whole(entry["failed"]), entry["digest"], bundles
        )
        density, family = float(_number(entry["density"])), str(entry.get("family", ""))
        group = Group(_whole(entry["size"]), density, family)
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
