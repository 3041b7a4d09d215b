"""`maze compare`"""

import dataclasses
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mazekit.cli.output.terminal import styled, table

if TYPE_CHECKING:
    from mazekit.tournaments.analysis.comparison import Comparison
    from mazekit.tournaments.analysis.statistics import Estimate

_JSON_FORMAT = 1
_GROUPS_SHOWN = 5


@click.command("compare")
@click.argument("run_dir", type=click.Path(path_type=Path))
@click.argument("strategy_a")
@click.argument("strategy_b")
@click.option("--json", "as_json", is_flag=True, help="Print the comparison as JSON.")
def command(run_dir: Path, strategy_a: str, strategy_b: str, as_json: bool) -> None:
    """Say whether one entrant of a run is really better than another."""
    from mazekit.tournaments.analysis.comparison import compare
    from mazekit.tournaments.storage.folder import RunFolder

    comparison = compare(run_dir, RunFolder(run_dir).read_results(), strategy_a, strategy_b)
    if as_json:
        click.echo(json.dumps({"format": _JSON_FORMAT, **_plain(comparison)}, indent=2))
    else:
        parts = _figures(comparison), _verdict(comparison), *_details(comparison)
        click.echo("\n\n".join(parts))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) or hasattr(value, "_asdict"):
        members = value._asdict() if hasattr(value, "_asdict") else vars(value)
        return {key: _plain(member) for key, member in members.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and math.isinf(value) else value


def _ratio(estimate: "Estimate") -> str:
    from mazekit.tournaments.reports.wording import factor

    span = "none" if estimate.low is None else f"{factor(estimate.low)} to {factor(estimate.high)}"
    return f"{factor(estimate.value)} ({span})"


def _figures(comparison: "Comparison") -> str:
    from mazekit.tournaments.reports.wording import amount, interval

    gap, low, high = comparison.difference
    sides = [
        f"{letter}: {side.strategy}, mean {amount(side.mean_queries)} queries"
        + f", {side.failed:,} games lost and counted at the limit" * bool(side.failed)
        for letter, side in (("A", comparison.a), ("B", comparison.b))
    ]
    return "\n".join(
        [
            *sides,
            f"Paired games: {comparison.games:,}; distinct boards: {comparison.boards:,}; "
            "95% intervals in brackets\n",
            f"difference A - B            {amount(gap)} ({interval(low, high)})",
            f"ratio A / B                 {_ratio(comparison.ratio)}",
            f"ratio, every group alike    {_ratio(comparison.geomean_ratio)}",
        ]
    )


def _verdict(comparison: "Comparison") -> str:
    sides = {"a": (comparison.a, comparison.b), "b": (comparison.b, comparison.a)}
    if comparison.verdict == "identical":
        return "No difference: they took the same number of queries in every game."
    if comparison.verdict in sides:
        winner, loser = sides[comparison.verdict]
        saving = 1 - winner.mean_queries / loser.mean_queries
        verdict = f"{winner.strategy} is better: it needs {saving:.1%} fewer queries."
        return styled(verdict, bold=True)
    lines = [styled("Undecided: the difference is within noise.", bold=True)]
    if comparison.verdict_on_these_boards in sides:
        leader = sides[comparison.verdict_on_these_boards][0].strategy
        lines.append(f"{leader} leads on these very boards, but that may not hold on others.")
    if comparison.more_games:
        where = ", on new boards," * (comparison.boards > 1)
        lines.append(
            f"If the gap is real, about {comparison.more_games:,} more games each{where} "
            "would settle it."
        )
    return "\n".join(lines)


def _details(comparison: "Comparison") -> list[str]:
    from mazekit.tournaments.reports.wording import amount

    if comparison.verdict == "identical":
        return []
    rows = [
        (str(g.size), f"{g.density:g}", amount(g.mean_a), amount(g.mean_b), _ratio(g.ratio))
        for g in comparison.groups[:_GROUPS_SHOWN]
    ]
    groups = table([("size", "density", "A", "B", "A / B"), *rows], left={4})
    boards = "\n".join(
        f"{g.board}: A {amount(g.mean_a)}, B {amount(g.mean_b)}\n  {g.replay_a}\n  {g.replay_b}"
        for g in comparison.widest_boards
    )
    return [
        f"Groups where they differ most:\n{groups}",
        f"Boards where they differ most (with few games a board, luck picks them too):\n{boards}",
    ]
