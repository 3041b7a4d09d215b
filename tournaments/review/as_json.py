"""What `maze review --json` prints. The keys are a promise, so each is written out."""

from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.review.findings import FaultKind, MistakeKind, RunReview
from mazekit.tournaments.review.game import GameReview, Move
from mazekit.tournaments.review.wording import command

Json = dict[str, object]


def game_review_json(review: GameReview, fault: str | None) -> Json:
    account = review.account
    return {
        "queries": len(review.trace),
        "won": review.trace.won and not fault,
        "reviewed_queries": account.reviewed,
        "exact": review.exact,
        "expected": account.expected,
        "cost": account.in_mistakes + account.within_noise,
        "luck": account.luck,
        "revision": account.revision,
        "remaining": account.remaining,
        "mistakes": [
            {
                "query": mistake.query,
                "kind": mistake.kind,
                "chosen": mistake.chosen,
                "better": mistake.better,
                "cost": mistake.cost,
                "expected": mistake.expected,
                "expected_as_chosen": mistake.expected_as_chosen,
            }
            for mistake in review.dearest()
        ],
        "loops": [
            {"query": loop.first + 1, "queries": loop.queries, "positions": loop.positions}
            for loop in review.loops
        ],
        "moves": [_move(move) for move in review.moves(range(review.reviewed))],
        "fault": fault,
    }


def _move(move: Move) -> Json:
    return {
        "query": move.query,
        "pawn": move.pawn,
        "coin": move.coin,
        "action": move.action,
        "die": move.die,
        "direction": move.direction,
        "expected": move.expected,
        "cost": move.cost,
        "luck": move.luck,
        "best": move.best,
        "mistakes": [mistake.kind for mistake in move.mistakes],
    }


def run_review_json(review: RunReview) -> Json:
    return {
        "strategy": review.strategy,
        "games": review.games,
        "solved": review.solved,
        "mean_queries": review.mean_queries,
        "adjusted": _estimate(review.adjusted),
        "charged_per_game": review.charged_per_game,
        "reviewed_games": review.reviewed_games,
        "exact_games": review.exact_games,
        "played_queries": review.played_queries,
        "reviewed_queries": review.reviewed_queries,
        "mistakes_per_game": review.mistakes_per_game,
        "within_noise_per_game": review.within_noise_per_game,
        "measured_gap": _estimate(review.measured_gap),
        "mistakes": [_mistake_kind(review, kind) for kind in review.mistakes],
        "loops": _loops(review),
        "faults": [_fault_kind(review, kind) for kind in review.faults],
    }


def _estimate(estimate: Estimate) -> Json:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _mistake_kind(review: RunReview, kind: MistakeKind) -> Json:
    return {
        "kind": kind.kind,
        "description": kind.description,
        "count": kind.count,
        "times_per_game": kind.times_per_game,
        "queries_per_game": kind.queries_per_game,
        "within_noise_per_game": kind.within_noise_per_game,
        "splits": kind.splits,
        "examples": [
            {
                "board": example.board,
                "repeat": example.repeat,
                "query": example.query,
                "chosen": example.mistake.chosen,
                "better": example.mistake.better,
                "cost": example.mistake.cost,
                "expected": example.mistake.expected,
                "drawing": example.drawing,
                "command": command(review, example),
            }
            for example in kind.examples
        ],
    }


def _loops(review: RunReview) -> Json:
    loops = review.loops
    return {
        "games": loops.games,
        "queries_per_game": loops.queries_per_game,
        "examples": [
            {
                "board": example.board,
                "repeat": example.repeat,
                "query": example.query,
                "queries": example.loop.queries,
                "positions": example.loop.positions,
                "command": command(review, example),
            }
            for example in loops.examples
        ],
    }


def _fault_kind(review: RunReview, kind: FaultKind) -> Json:
    return {
        "outcome": kind.outcome,
        "games": kind.games,
        "examples": [
            {
                "board": example.board,
                "repeat": example.repeat,
                "message": example.message,
                "stderr": example.stderr,
                "command": command(review, example),
            }
            for example in kind.examples
        ],
    }
