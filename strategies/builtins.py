"""The list of built-in strategies. A strategy's module is imported only when it plays."""

from enum import IntEnum
from typing import NamedTuple


class Pace(IntEnum):
    """What a query costs. Default budgets go by it, and never by a clock, so that they repeat."""

    COMPILED = 0
    """Whole games run in one kernel: the class is a `CompiledStrategy`."""
    LOOK_UP = 1
    """Much less than working out the query's luck."""
    PLANNING = 2


class Builtin(NamedTuple):
    """Where a strategy class is. Its constructor's keyword arguments are its parameters.

    The class may have a static method `prepare(boards, progress)`. It is called once before any
    game, to refuse boards with an `InputError` or to do slow work that games then share.
    """

    module: str
    class_name: str
    summary: str
    pace: Pace
    in_default_tournament: bool = True
    newest_generation: int | None = None
    """For a strategy whose `generation` parameter keeps its earlier releases playable."""


BUILTINS = {
    "random": Builtin("simple", "Uniform", "picks every coin and die at random", Pace.COMPILED),
    "mover": Builtin(
        "simple", "Mover", "only ever moves (COIN1), so it often cannot finish", Pace.COMPILED
    ),
    "greedy": Builtin("simple", "Greedy", "looks one query ahead", Pace.COMPILED),
    "dijkstra": Builtin(
        "planning.dijkstra", "Dijkstra", "follows the cheapest route, or builds one", Pace.PLANNING
    ),
    "markov": Builtin(
        "planning.markov",
        "Markov",
        "plays by expected hitting times on the frozen board",
        Pace.PLANNING,
    ),
    "champion": Builtin(
        "champion.player", "Champion", "the strongest player", Pace.PLANNING, newest_generation=1
    ),
    "optimal": Builtin(
        "optimal",
        "Optimal",
        "perfect play from solved tables, up to 5x5",
        Pace.LOOK_UP,
        in_default_tournament=False,
    ),
}
