"""What the terminal and the page both say of a duel, besides its verdict."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from mazekit.tournaments.analysis.figures import percent, percent_at_most, ratio_with_interval
from mazekit.tournaments.analysis.sequential import games_to_rule_out
from mazekit.tournaments.duel.result import Duel

_USUAL_LOSS_RATE = 0.001


class Advice(NamedTuple):
    aim: str
    command: str


def measure(duel: Duel) -> str:
    return f"luck-adjusted {duel.metric}" if duel.luck else duel.metric


def ratio_line(duel: Duel) -> str:
    ratio = ratio_with_interval(duel.ratio)
    return f"A / B by the {measure(duel)}: {ratio}, after {duel.games:,} games each"


def loss_line(duel: Duel) -> str:
    assert duel.loss_rate
    most = percent_at_most(duel.loss_rate.a.high or 1)
    if duel.obstacle == "no_wins":
        return "Every game reached the query limit; a higher --max-queries may let them win."
    if 2 * min(duel.lost) > duel.games:
        return "Both lost most games, so the ratio says more of --max-queries than of them."
    if duel.max_loss_rate and duel.verdict in ("a", "equal"):
        return f"A is shown to lose under {percent(duel.max_loss_rate)} of its games."
    return f"Not ruled out: that A loses up to {most} of its games."


def advice(duel: Duel, run: str, resuming: Sequence[str]) -> list[Advice]:
    """`resuming` is the command that goes on with the duel in the folder `run`."""
    if duel.failure or duel.obstacle == "no_wins":
        return []
    assert duel.loss_rate
    luck = ["--luck"] if duel.luck else []
    folder = f"./{run}" if run.startswith("-") else run
    offers = [Advice("Where they differ", shlex.join(["maze", "compare", folder, *luck]))]
    if duel.obstacle in ("max_games", "loss_rate_not_shown"):
        needed = games_to_rule_out(duel.max_loss_rate) if duel.max_loss_rate else 0
        more = ["--max-games", str(max(4 * duel.games, 2 * needed))]
        return [Advice("To go on", shlex.join([*resuming, *more]))]
    is_unchecked = duel.verdict in ("a", "equal") and not duel.max_loss_rate
    if is_unchecked and duel.loss_rate.a.value < _USUAL_LOSS_RATE < (duel.loss_rate.a.high or 1):
        more = ["--max-loss-rate", percent(_USUAL_LOSS_RATE)]
        if duel.max_games < (enough := 2 * games_to_rule_out(_USUAL_LOSS_RATE)):
            more += ["--max-games", str(enough)]
        offers.append(Advice("To rule out rare losses", shlex.join([*resuming, *more])))
    return offers
