"""Which of a run's boards have a known optimum."""

from mazekit.generators.suites import load_suite
from mazekit.optimum.known import cached_optima
from mazekit.tournaments.setup.plan import Plan


def known_optima(plan: Plan) -> list[float | None]:
    """By row: from the `tiny` suite, or else from a table that the user has solved."""
    shipped = {entry.board.digest: entry.optimum for entry in load_suite("tiny")}
    solved = zip(plan.distinct, cached_optima(plan.distinct), strict=True)
    optima = [shipped.get(board.digest) or optimum for board, optimum in solved]
    return [optima[slot] for slot in plan.slots]
