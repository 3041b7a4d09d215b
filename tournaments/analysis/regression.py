"""Regression against an earlier `leaderboard.yaml`.

That file keeps, for each strategy and group, the total queries of up to 40 *bundles* of games.
Two runs with the same boards and seed have the same bundles, so their totals can be paired.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.board_file import parse_board
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.game.seeds import RULES_VERSION
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.statistics import Noise, Values
from mazekit.tournaments.setup.differences import board_differences, setting_differences
from mazekit.tournaments.setup.plan import Plan
from mazekit.tournaments.setup.yaml_file import read_data
from mazekit.tournaments.storage.results import Results

FORMAT = 1
MAX_BASELINE_BYTES = 64 * MEGABYTE
_BUNDLES = 40
# Each of three tests: the overall mean, the groups' relative changes, and any one group.
_FALSE_ALARM_RATE = 0.005


class Record(NamedTuple):
    """One strategy's games in one group."""

    games: int
    failed: int
    digest: str
    bundles: Values

    @property
    def mean(self) -> float:
        return float(self.bundles.sum() / self.games)


Records = dict[str, dict[Group, Record]]


class Verdict(NamedTuple):
    passed: bool
    lines: list[str]


def run_terms(plan: Plan) -> dict[str, Any]:
    """What it takes to repeat a run. A suite's boards follow from its name and the seed."""
    digests = "".join(sorted(entry.board.digest for entry in plan.boards))
    files = {e.name: " ".join(e.board.text().split()) for e in plan.boards[plan.suite_size :]}
    return {
        "rules_version": RULES_VERSION,
        "seed": plan.seed,
        "games_per_board": plan.games,
        "limits": plan.limits.as_settings(),
        "boards": {
            "suite": plan.suite,
            "count": len(plan.boards),
            "digest": hashlib.blake2b(digests.encode(), digest_size=8).hexdigest(),
            "files": [{"name": name, "board": text} for name, text in files.items()],
        },
    }


def regression_data(results: Results) -> list[dict[str, object]]:
    return [
        {
            "strategy": name,
            **group._asdict(),
            **record._asdict(),
            "bundles": record.bundles.tolist(),
        }
        for name, groups in _records(results).items()
        for group, record in groups.items()
    ]


def _records(results: Results) -> Records:
    plan, records = results.plan, Records()
    for entrant, name in enumerate(plan.names):
        queries, outcomes = results.queries(entrant), results.outcomes(entrant)
        records[name] = {}
        for group, rows in plan.groups.items():
            _, firsts, copies = np.unique(plan.slots[rows], return_index=True, return_counts=True)
            own, ends = queries[rows[firsts]].astype("<i4"), outcomes[rows[firsts]]
            digest = hashlib.blake2b(own.tobytes() + ends.tobytes(), digest_size=8).hexdigest()
            weighted = (own * copies[:, None]).ravel()
            bundles = [weighted[at::_BUNDLES].sum() for at in range(min(_BUNDLES, own.size))]
            failed = int(np.count_nonzero(outcomes[rows] != SOLVED_CODE))
            records[name][group] = Record(len(rows) * plan.games, failed, digest, np.array(bundles))
    return records


class Baseline:
    def __init__(self, path: Path, plan: Plan) -> None:
        """Read the file, and refuse it unless its games are those of the plan."""
        data = read_data(path, MAX_BASELINE_BYTES)
        try:
            if int(data["format"]) != FORMAT:
                raise InputError(f"{path}: its format is {data['format']}; upgrade maze to read it")
            differences = list(_differences(data, run_terms(plan)))
            self._records = _stored_records(data["regression"])
            if not differences:
                differences = list(self._gaps(plan))
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else "it has another shape"
            raise InputError(f"{path}: not a leaderboard.yaml of maze: {cause}") from None
        if differences:
            listed = "".join(f"\n  {difference}" for difference in differences)
            raise InputError(f"{path}: the baseline does not fit this run:{listed}")

    def _gaps(self, plan: Plan) -> Iterator[str]:
        shared = [name for name in plan.names if name in self._records]
        if not shared:
            yield f"it has none of these strategies, only {', '.join(self._records)}"
        sizes = {
            group: min(_BUNDLES, len(set(plan.slots[rows])) * plan.games)
            for group, rows in plan.groups.items()
        }
        for name in shared:
            if {group: len(r.bundles) for group, r in self._records[name].items()} != sizes:
                yield f"its groups of boards for {name} are not those of this run"

    def judge(self, results: Results, exact: bool) -> Verdict:
        passed, lines, now = True, [], _records(results)
        for name in {**now, **self._records}:
            if name in now and name in self._records:
                is_fine, told = judge_strategy(self._records[name], now[name], exact)
                lines += [f"{name}: {told[0]}", *(f"  {line}" for line in told[1:])]
            else:
                is_fine = not exact
                lines.append(f"{name}: not in {'the baseline' if name in now else 'this run'}")
            passed &= is_fine
        return Verdict(passed, lines)


def _stored_records(stored: list[dict[str, Any]]) -> Records:
    records = Records()
    for entry in stored:
        bundles = np.array([int(total) for total in entry["bundles"]], np.int64)
        record = Record(int(entry["games"]), int(entry["failed"]), str(entry["digest"]), bundles)
        group = Group(int(entry["size"]), float(entry["density"]))
        records.setdefault(str(entry["strategy"]), {})[group] = record
    return records


def _differences(before: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    def settings(terms: dict[str, Any]) -> dict[str, object]:
        plain = {key: terms[key] for key in ("rules_version", "seed", "games_per_board")}
        return {**plain, **terms["limits"], "suite": terms["boards"]["suite"]}

    def files(terms: dict[str, Any]) -> dict[str, str]:
        return {str(f["name"]): parse_board(f["board"]).digest for f in terms["boards"]["files"]}

    told = list(setting_differences(settings(before), settings(now)))
    if before["boards"]["digest"] != now["boards"]["digest"]:
        counts = f"{before['boards']['count']} in the baseline, {now['boards']['count']} now"
        told += board_differences(files(before), files(now))
        told.append(f"the boards differ: {counts}")
    yield from told


def judge_strategy(
    before: dict[Group, Record], now: dict[Group, Record], exact: bool
) -> tuple[bool, list[str]]:
    changes = {group: now[group].bundles - before[group].bundles for group in now}
    moved = [g for g in now if now[g].digest != before[g].digest or changes[g].any()]
    old, new = _merged(before), _merged(now)
    if not moved and old.failed == new.failed:
        return True, ["unchanged"]
    scales = {g: max(1, now[g].bundles.mean() + before[g].bundles.mean()) for g in now}
    relative = np.concatenate([changes[group] / scales[group] for group in now])
    worse = [group for group in moved if _is_rise(changes[group], _FALSE_ALARM_RATE / len(now))]
    is_worse = any(_is_rise(c, _FALSE_ALARM_RATE) for c in (new.bundles - old.bundles, relative))
    if new.failed > old.failed:
        headline = "REGRESSION, it fails more games"
    elif is_worse or worse:
        headline = "REGRESSION, worse beyond noise"
    elif exact:
        headline = "DIFFERS from the baseline"
    else:
        return True, [f"changed, but no worse beyond noise ({_movement(old, new)})"]
    risen = [g for g in moved if changes[g].sum() > 0 or now[g].failed > before[g].failed]
    return False, [
        f"{headline} ({_movement(old, new)})",
        *(
            f"{group}: {_movement(before[group], now[group])}{', beyond noise' * (group in worse)}"
            for group in (moved if exact else risen)
        ),
    ]


def _merged(records: dict[Group, Record]) -> Record:
    ordered = [records[group] for group in sorted(records)]
    games, failed = sum(r.games for r in ordered), sum(r.failed for r in ordered)
    return Record(games, failed, "", np.concatenate([record.bundles for record in ordered]))


def _is_rise(changes: Values, false_alarm_rate: float) -> bool:
    """A one-sided paired t test."""
    if len(changes) < 2:
        return False
    noise = Noise(float(changes.var(ddof=1)) / len(changes), len(changes) - 1)
    return bool(changes.mean() > noise.margin(1 - 2 * false_alarm_rate))


def _movement(before: Record, now: Record) -> str:
    failed = (
        f", failed games {before.failed} -> {now.failed}" if before.failed != now.failed else ""
    )
    return f"mean {before.mean:,.1f} -> {now.mean:,.1f}{failed}"
