"""Which of a run's boards have a known optimum."""

from mazekit.generators.suites import load_suite
from mazekit.optimum.known import cached_optimum
from mazekit.tournaments.setup.plan import Plan


def known_optima(plan: Plan) -> list[float | None]:
    """By row: from the `tiny` suite, or else from a table that the user has solved."""
    shipped = {entry.board.digest: entry.optimum for entry in load_suite("tiny")}
    optima = [shipped.get(board.digest) or cached_optimum(board) for board in plan.distinct]
    return [optima[slot] for slot in plan.slots]
