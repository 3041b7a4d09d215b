"""A duel's result, as the terminal shows it."""

from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import printable
from mazekit.terminal import styled
from mazekit.tournaments.analysis.figures import amount
from mazekit.tournaments.compare.as_json import Data, estimate_data, group_data
from mazekit.tournaments.duel.result import Duel, DuelFailure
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
    rates, queries = duel.loss_rate, duel.queries
    return json_text(
        {
            "a": duel.a,
            "b": duel.b,
            "verdict": duel.verdict,
            "obstacle": duel.obstacle,
            "games": duel.games,
            "ratio": estimate_data(duel.ratio),
            "queries": queries and {"a": queries.a, "b": queries.b},
            "lost": {"a": duel.lost.a, "b": duel.lost.b},
            "loss_rate": rates and {"a": estimate_data(rates.a), "b": estimate_data(rates.b)},
            "metric": duel.metric,
            "margin": duel.margin,
            "max_games": duel.max_games,
            "max_loss_rate": duel.max_loss_rate,
            "luck": duel.luck,
            "run": duel.run,
            "failure": duel.failure and _failure(duel.failure),
            "rounds": [
                {"games": look.games, "ratio": estimate_data(look.ratio), "luck": look.luck}
                for look in duel.rounds
            ],
            "groups": [group_data(group) for group in duel.groups],
        }
    )


def _failure(failure: DuelFailure) -> Data:
    return {
        "strategy": failure.strategy,
        "board": failure.board,
        "repeat": failure.repeat,
        "outcome": failure.outcome,
        "message": failure.message,
        "replay": failure.replay,
    }
