"""What `maze compare --json` prints. Scripts rely on every key."""

from mazekit.tournaments.analysis.comparison import BoardGap, Comparison, Gap, GroupGap, Side
from mazekit.tournaments.analysis.statistics import Estimate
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
            "groups": [group_data(group) for group in comparison.groups],
            "widest_boards": [_board(board) for board in comparison.widest_boards],
            "raw": comparison.raw and _gap(comparison.raw),
            "luck_gain": gain and {"per_game": gain.per_game, "per_second": gain.per_second},
            "duel_verdict": comparison.duel_verdict,
        }
    )


def estimate_data(estimate: Estimate) -> Data:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _gap(gap: Gap) -> Data:
    return {
        "difference": estimate_data(gap.difference),
        "ratio": estimate_data(gap.ratio),
        "geomean_ratio": estimate_data(gap.geomean_ratio),
        "verdicts": {"mean": gap.verdicts["mean"], "geomean": gap.verdicts["geomean"]},
    }


def _side(side: Side) -> Data:
    return {
        "strategy": side.strategy,
        "mean_queries": side.mean_queries,
        "failed": side.failed,
        "run": side.run,
        "geomean_queries": side.geomean_queries,
        "adjusted": side.adjusted and estimate_data(side.adjusted),
    }


def group_data(group: GroupGap) -> Data:
    return {
        "size": group.size,
        "density": group.density,
        "mean_a": group.mean_a,
        "mean_b": group.mean_b,
        "difference": estimate_data(group.difference),
        "ratio": estimate_data(group.ratio),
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
