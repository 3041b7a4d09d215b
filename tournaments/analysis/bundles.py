"""What a baseline keeps of a run's games.

A group's games are dealt in turn into at most 40 *bundles*, and each bundle's queries are summed.
Two runs with the same boards and seed have the same bundles, so their totals can be paired.
"""

import hashlib
from typing import NamedTuple

import numpy as np

from mazekit.game.result import SOLVED_CODE
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.statistics import Values
from mazekit.tournaments.storage.results import Results

MOST_BUNDLES = 40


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
