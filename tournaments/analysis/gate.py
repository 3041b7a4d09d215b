"""Whether a strategy is worse than in its baseline. docs/methods.md has the tests.

A group's games are dealt in turn into at most 40 *bundles*, and each bundle's queries are summed.
Two runs with the same boards and seed have the same bundles, so their totals can be paired.
"""

import hashlib
import math
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from mazekit.game.result import SOLVED_CODE
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.figures import saving
from mazekit.tournaments.analysis.statistics import Noise, Values, pooled_noise
from mazekit.tournaments.setup.readers import LossTolerance
from mazekit.tournaments.storage.results import Results

MOST_BUNDLES = 40

# False-alarm rates. The three paired tests, the two of the spread and that of the losses stay
# under 1.5% together. The spread's is nominal: long tails make the real one several times larger.
_PAIRED_RATE = 0.004
_SPREAD_RATE = 0.00005
_LOSS_RATE = 0.002
_POWER = 0.8
_GAIN_RATE = 0.025
"""As in `maze compare`. A gain that is claimed wrongly fails no build."""

Status = Literal["unchanged", "better", "no worse", "differs", "worse", "unmatched"]


class GroupRecord(NamedTuple):
    """One strategy's games in one group."""

    games: int
    failed: int
    digest: str
    bundles: Values

    @property
    def mean(self) -> float:
        return float(self.bundles.sum() / self.games)


GroupRecords = dict[Group, GroupRecord]


def record_of(queries: Values, outcomes: Values, copies: Values) -> GroupRecord:
    """From games by distinct board and repeat, and the number of copies of each board."""
    content = queries.astype("<i4").tobytes() + outcomes.tobytes()
    weighted = (queries.astype(np.int64) * copies[:, None]).ravel()
    bundles = np.zeros(min(MOST_BUNDLES, queries.size), np.int64)
    np.add.at(bundles, np.arange(queries.size) % MOST_BUNDLES, weighted)
    return GroupRecord(
        int(copies.sum()) * queries.shape[1],
        int((outcomes != SOLVED_CODE).sum(axis=1) @ copies),
        hashlib.blake2b(content, digest_size=8).hexdigest(),
        bundles,
    )


def records_by_strategy(results: Results) -> dict[str, GroupRecords]:
    plan, found = results.plan, dict[str, GroupRecords]()
    for entrant, name in enumerate(plan.names):
        queries, outcomes = results.queries(entrant), results.outcomes(entrant)
        found[name] = {}
        for group, rows in plan.groups.items():
            _, firsts, copies = np.unique(plan.slots[rows], return_index=True, return_counts=True)
            found[name][group] = record_of(queries[rows[firsts]], outcomes[rows[firsts]], copies)
    return found


class Judgement(NamedTuple):
    passed: bool
    status: Status
    lines: list[str]
    detectable: float | None = None
    """The even rise in queries, as a fraction, that this run would catch 4 times in 5."""


class _Pairs(NamedTuple):
    """Bundles of the two runs side by side."""

    before: Values
    now: Values

    @property
    def changes(self) -> Values:
        return self.now - self.before


def judge_strategy(
    before: GroupRecords, now: GroupRecords, limit: int, exact: bool, tolerance: LossTolerance
) -> Judgement:
    """`limit` is what a lost game was charged."""
    moved = [group for group in now if not _is_same(before[group], now[group])]
    pairs = {g: p for g in now if len((p := _comparable(before[g], now[g], limit)).now)}
    detectable = _detectable_rise(list(pairs.values()), bool(moved))
    if not moved:
        lines = ["unchanged"] if exact else ["unchanged", _sensitivity(detectable)]
        return Judgement(True, "unchanged", lines, detectable)
    old, new = _total(before), _total(now)
    worse = [g for g in pairs if _is_rise(pairs[g].changes, _PAIRED_RATE / len(pairs))]
    loses_more, loss_lines = _judge_losses(old, new, tolerance)
    with_losses = [_Pairs(before[group].bundles, now[group].bundles) for group in now]
    is_better = new.mean < old.mean and (_is_fall(with_losses) or _is_fall(list(pairs.values())))
    gain = f"better, it needs {saving(new.mean / old.mean)} fewer queries" if is_better else ""
    status: Status = "worse"
    if loses_more:
        headline = "REGRESSION, it fails more games"
    elif worse or any(_is_rise(c, _PAIRED_RATE) for c in _pooled_changes(list(pairs.values()))):
        headline = "REGRESSION, worse beyond noise"
    elif _exceeds_spread(list(pairs.values())):
        headline = "REGRESSION, some games are far longer than the baseline's spread explains"
    elif exact:
        status = "differs"
        headline = f"DIFFERS from the baseline; {gain}" if gain else "DIFFERS from the baseline"
    elif is_better:
        return Judgement(
            True, "better", [f"{gain} ({_movement(old, new)})", *loss_lines], detectable
        )
    else:
        headline = f"changed, but no worse beyond noise ({_movement(old, new)})"
        lines = [headline, *loss_lines, _sensitivity(detectable)]
        return Judgement(True, "no worse", lines, detectable)
    risen = [g for g in moved if now[g].mean > before[g].mean or now[g].failed > before[g].failed]
    groups = [
        f"{g}: {_movement(before[g], now[g])}{', beyond noise' if g in worse else ''}"
        for g in (moved if exact else risen)
    ]
    return Judgement(False, status, [f"{headline} ({_movement(old, new)})", *loss_lines, *groups])


def _is_same(before: GroupRecord, now: GroupRecord) -> bool:
    return (
        before.digest == now.digest
        and before.failed == now.failed
        and np.array_equal(before.bundles, now.bundles)
    )


def _comparable(before: GroupRecord, now: GroupRecord, limit: int) -> _Pairs:
    """The bundles with as many lost games in both runs, less the charge for those games.

    One charge of a million queries would hide any change of speed. Where the totals do not show
    which bundles hold the losses, the charge is no larger than a bundle, and hides nothing.
    """
    lost_before, lost_now = before.bundles // limit, now.bundles // limit
    if (lost_before.sum(), lost_now.sum()) != (before.failed, now.failed):
        return _Pairs(before.bundles, now.bundles)
    alike = lost_before == lost_now
    return _Pairs(before.bundles[alike] % limit, now.bundles[alike] % limit)


def _judge_losses(
    old: GroupRecord, new: GroupRecord, tolerance: LossTolerance
) -> tuple[bool, list[str]]:
    if (extra := new.failed - old.failed) <= 0:
        return False, []
    from scipy.special import bdtr  # slow to import, and most runs lose no extra game

    # Between equal players, each loss is as likely to fall in the one run as in the other.
    is_chance = bool(bdtr(old.failed, old.failed + new.failed, 0.5) > _LOSS_RATE)
    if is_chance if tolerance.noise else extra <= tolerance.extra_games(new.games):
        bound = "what chance explains" if tolerance.noise else f"--loss-tolerance {tolerance}"
        return False, [f"lost games rose by {extra:,}, within {bound}"]
    if tolerance == LossTolerance():
        cause = "any extra lost game fails the gate, unless --loss-tolerance allows it"
    elif tolerance.noise:
        cause = f"lost games rose by {extra:,}, beyond what chance explains"
    else:
        cause = f"lost games rose by {extra:,}, beyond --loss-tolerance {tolerance}"
    hint = "the lost games alone could be chance, which --loss-tolerance noise accepts"
    return True, [cause, hint] if is_chance else [cause]


def _pooled_changes(groups: list[_Pairs]) -> list[Values]:
    """All bundles' changes, in queries and with every group counting alike.

    Each is a share of the two runs' bundles together: a rise s makes its mean s / (2 + s).
    """
    if not groups:
        return []
    sums = [pairs.before + pairs.now for pairs in groups]
    return [
        np.concatenate([pairs.changes for pairs in groups]) / max(1, np.concatenate(sums).mean()),
        np.concatenate([p.changes / max(1, s.mean()) for p, s in zip(groups, sums, strict=True)]),
    ]


def _noise(changes: Values) -> Noise:
    return Noise(float(changes.var(ddof=1)) / len(changes), len(changes) - 1)


def _is_rise(changes: Values, false_alarm_rate: float) -> bool:
    """A one-sided paired t test."""
    return len(changes) > 1 and changes.mean() > _noise(changes).margin(1 - 2 * false_alarm_rate)


def _is_fall(groups: list[_Pairs]) -> bool:
    """A one-sided paired t test of the mean, with the variance taken within groups if it can be."""
    strata = [pairs.changes for pairs in groups]
    if strata and min(map(len, strata)) < 2:
        strata = [np.concatenate(strata)]
    sizes = np.array([len(changes) for changes in strata])
    if sizes.sum() < 2:
        return False
    variances = np.array([changes.var(ddof=1) for changes in strata])
    noise = pooled_noise(variances * sizes, sizes - 1)
    return bool(-np.concatenate(strata).sum() > noise.margin(1 - 2 * _GAIN_RATE))


def _exceeds_spread(groups: list[_Pairs]) -> bool:
    """Whether the rise is too large for the noise that the baseline alone shows.

    A t test misses a few huge changes: they raise its estimate of the noise as much as the mean.
    """
    if len(groups) == sum(len(pairs.before) for pairs in groups) < 2:
        return False
    rises = np.array([pairs.changes.sum() for pairs in groups])
    squares = [_squared_deviations(pairs.before) for pairs in groups]
    # A mean would scale the baseline's own huge games away, and leave the new run's unexplained.
    medians = np.array([max(1, median(pairs.before.tolist())) for pairs in groups])

    def exceeds(scales: Values, false_alarm_rate: float) -> bool:
        scaled = np.concatenate([s / scale**2 for s, scale in zip(squares, scales, strict=True)])
        # A variance that rests on a few large bundles has few degrees of freedom.
        freedom = min(len(scaled) - 1, 2 * scaled.sum() ** 2 / (scaled**2).sum())
        noise = Noise(2 * scaled.sum(), freedom)
        return bool((rises / scales).sum() > noise.margin(1 - 2 * false_alarm_rate))

    in_queries = np.ones(len(groups))
    # A huge game that the baseline had on a large board explains one on a small board too.
    return exceeds(in_queries, _SPREAD_RATE) or (
        exceeds(medians, _SPREAD_RATE) and exceeds(in_queries, 0.05)
    )


def _squared_deviations(bundles: Values) -> Values:
    """Their mean estimates a bundle's variance. A lone game's deviation is about its length."""
    count = len(bundles)
    squares = (bundles - bundles.mean()) ** 2 * count / (count - 1) if count > 1 else bundles**2.0
    return np.maximum(squares, 1)


def _detectable_rise(groups: list[_Pairs], has_changed: bool) -> float | None:
    if not has_changed:  # then another bundle of the group stands in for a changed game
        groups = [_Pairs(p.before, np.roll(p.before, 1)) for p in groups if len(p.before) > 1]
    noises = [_noise(changes) for changes in _pooled_changes(groups) if len(changes) > 1]
    shares = [n.margin(1 - 2 * _PAIRED_RATE) + n.margin(2 * _POWER - 1) for n in noises]
    share = min(shares, default=math.inf)
    return 2 * share / (1 - share) if share < 1 else None


def _sensitivity(detectable: float | None) -> str:
    if detectable is None:
        return "these games are too few to catch a rise in queries reliably; raise --games"
    percent = (
        f"{100 * detectable:,.0f}" if detectable > 0.1 else f"{max(0.1, 100 * detectable):.1f}"
    )
    return (
        f"this run would catch a rise in queries of about {percent}% or more, 4 times in 5; "
        "four times the games would halve that"
    )


def _total(records: GroupRecords) -> GroupRecord:
    games, failed, _, bundles = zip(*records.values(), strict=True)
    return GroupRecord(sum(games), sum(failed), "", np.concatenate(bundles))


def _movement(before: GroupRecord, now: GroupRecord) -> str:
    means = f"mean {before.mean:,.1f} -> {now.mean:,.1f}"
    if before.failed == now.failed:
        return means
    return f"{means}, failed games {before.failed:,} -> {now.failed:,}"
