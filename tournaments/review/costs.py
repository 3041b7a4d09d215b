"""How much of the costs count: never more than the queries that were played.

An estimate can call every query of a loop dear, and then revise itself each time round.
"""

import numpy as np
from numpy.typing import NDArray

from mazekit.strategies.evaluation.results import Numbers
from mazekit.tournaments.review.loops import TOO_LONG_FOR_LUCK


def counted_shares(
    costs: Numbers, in_loop: NDArray[np.bool_], loop_queries: float, played: int, won: bool
) -> Numbers:
    """By query, from 0 to 1. `costs` are scaled up to the `played` queries that they stand for."""
    shares = np.where(in_loop, share_within(loop_queries, costs[in_loop].sum()), 1.0)
    if won and played < TOO_LONG_FOR_LUCK:  # good luck may have paid for the mistakes
        return shares
    return shares * share_within(played, float(shares @ costs))


def share_within(queries: float, cost: float) -> float:
    # The margin keeps sums below the limit in whatever order they are added up.
    return 1.0 if cost <= queries else queries / cost * (1 - 1e-9)
