"""What `maze compare --json` and `maze duel --json` print. Scripts rely on every key."""

from mazekit.tournaments.analysis.comparison import BoardGap, Comparison, Gap, GroupGap, Side
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel.result import Duel, DuelFailure
from mazekit.tournaments.views.json_text import json_text

Data = dict[str, object]


def comparison_json(comparison: Comparison) -> str:
    gain = comparison.luck_gain
    return json_text(
        {
            **_gap(comparison),
            "a": _side(comparison.a),
            "b": _side(comparison.b),
            "boards": comparison.boards,
            "games": comparison.games,
            "metric": comparison.metric,
            "verdict": comparison.verdict,
            "verdict_on_these_boards": comparison.verdict_on_these_boards,
            "more_games": comparison.more_games,
            "groups": [_group(group) for group in comparison.groups],
            "widest_boards": [_board(board) for board in comparison.widest_boards],
            "raw": comparison.raw and _gap(comparison.raw),
            "luck_gain": gain and {"per_game": gain.per_game, "per_second": gain.per_second},
            "duel_verdict": comparison.duel_verdict,
        }
    )


def duel_json(duel: Duel) -> str:
    rates, queries = duel.loss_rate, duel.queries
    return json_text(
        {
            "a": duel.a,
            "b": duel.b,
            "verdict": duel.verdict,
            "obstacle": duel.obstacle,
            "games": duel.games,
            "ratio": _estimate(duel.ratio),
            "queries": queries and {"a": queries.a, "b": queries.b},
            "lost": {"a": duel.lost.a, "b": duel.lost.b},
            "loss_rate": rates and {"a": _estimate(rates.a), "b": _estimate(rates.b)},
            "metric": duel.metric,
            "margin": duel.margin,
            "max_games": duel.max_games,
            "max_loss_rate": duel.max_loss_rate,
            "luck": duel.luck,
            "run": duel.run,
            "failure": duel.failure and _failure(duel.failure),
            "rounds": [
                {"games": look.games, "ratio": _estimate(look.ratio), "luck": look.luck}
                for look in duel.rounds
            ],
            "groups": [_group(group) for group in duel.groups],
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


def _estimate(estimate: Estimate) -> Data:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _gap(gap: Gap) -> Data:
    return {
        "difference": _estimate(gap.difference),
        "ratio": _estimate(gap.ratio),
        "geomean_ratio": _estimate(gap.geomean_ratio),
        "verdicts": {"mean": gap.verdicts["mean"], "geomean": gap.verdicts["geomean"]},
    }


def _side(side: Side) -> Data:
    return {
        "strategy": side.strategy,
        "mean_queries": side.mean_queries,
        "failed": side.failed,
        "run": side.run,
        "geomean_queries": side.geomean_queries,
        "adjusted": side.adjusted and _estimate(side.adjusted),
    }


def _group(group: GroupGap) -> Data:
    return {
        "size": group.size,
        "density": group.density,
        "mean_a": group.mean_a,
        "mean_b": group.mean_b,
        "difference": _estimate(group.difference),
        "ratio": _estimate(group.ratio),
        "family": group.family,
    }


def _board(board: BoardGap) -> Data:
    return {
        "board": board.board,
        "mean_a": board.mean_a,
        "mean_b": board.mean_b,
        "replay_a": board.replay_a,
        "replay_b": board.replay_b,
    }
