"""A duel's result, as the terminal shows it."""

from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import printable
from mazekit.terminal import styled
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.duel.result import Duel
from mazekit.tournaments.duel.wording import advice, loss_line, measure, ratio_line
from mazekit.tournaments.views.json_text import json_text


def duel_text(duel: Duel, resuming: Sequence[str], report: Path | None) -> str:
    verdict = styled(printable(str(duel)), bold=True)
    pointers = [f"{aim}: {command}" for aim, command in advice(duel, str(duel.run), resuming)]
    if report:
        pointers.insert(0, f"Report: {report}")
    if failure := duel.failure:
        details = [f"  {failure.message}", f"  replay: {failure.replay}"]
    else:
        details = ["", *_sides(duel), ratio_line(duel), loss_line(duel)]
    lines = [*details, "", *pointers] if pointers else details
    return f"{verdict}\n" + printable("\n".join(lines))


def _sides(duel: Duel) -> list[str]:
    assert duel.queries
    return [
        f"{letter}: {name}, {measure(duel)} {amount(queries)} queries, "
        f"lost {lost:,} of {duel.games:,} games"
        for letter, name, queries, lost in zip(
            "AB", (duel.a, duel.b), duel.queries, duel.lost, strict=True
        )
    ]


def duel_json(duel: Duel) -> str:
    return json_text(duel)
