"""What `maze tournament --json` prints. Scripts rely on every key."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from mazekit.game.seeds import LEAST_SECRET_SEED
from mazekit.tournaments.analysis.standing import stored_line
from mazekit.tournaments.project.failures import Failure, Replay, failures_of
from mazekit.tournaments.project.text import challenge_data
from mazekit.tournaments.ranking.summary import RunSummary
from mazekit.tournaments.storage.games import place_of
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.views.commands import replay_command
from mazekit.tournaments.views.json_text import json_text

Data = dict[str, object]


def summary_json(summary: RunSummary, more: Mapping[str, object]) -> str:
    """`more` has a contest's keys."""
    verdict = summary.verdict
    usage = {
        name: {"slowest_seconds": used.slowest[0].value, "peak_mb": used.peak and used.peak.value}
        for name, used in summary.usage.items()
    }
    return json_text(
        {
            **_run(summary.folder.path, summary.results, summary.failures, summary.replays),
            "finished": True,
            "leaderboard": [stored_line(standing) for standing in summary.standings],
            "breakdown": [stored_line(group) for group in summary.leaderboard.breakdown],
            "adjusted": {line.strategy: line.mean for line in summary.adjusted},
            "usage": usage,
            "title": summary.challenge and challenge_data(summary.challenge),
            "gate": verdict and {"passed": verdict.passed, "strategies": verdict.strategies},
            **more,
        }
    )


def stopped_json(run: Path, results: Results, replays: Iterable[Replay]) -> str:
    """For a run that stopped at a failure, and so has no figures."""
    entrants = range(len(results.plan.entrants))
    failures = [failure for at in entrants for failure in failures_of(results, at)]
    return json_text({**_run(run, results, failures, replays), "finished": False})


def _run(
    run: Path, results: Results, failures: Iterable[Failure], replays: Iterable[Replay]
) -> Data:
    plan = results.plan
    return {
        "run": run,
        "suite": plan.suite,
        "boards": len(plan.boards),
        "games_per_board": plan.games,
        "seed": plan.seed if plan.seed < LEAST_SECRET_SEED else None,
        "limits": plan.limits.as_settings(),
        "failures": [_failure(run, results, failure) for failure in failures],
        "regressions": [
            {
                "strategy": replay.strategy,
                "file": replay.file,
                "cause": replay.cause,
                "queries": replay.queries,
                "message": replay.message,
                "place": replay.place,
            }
            for replay in replays
        ],
    }


def _failure(run: Path, results: Results, failure: Failure) -> Data:
    row, repeat, message = failure.examples[0]
    board = results.plan.boards[row].name
    return {
        "strategy": failure.strategy,
        "cause": failure.cause,
        "games": failure.games,
        "board": board,
        "repeat": repeat,
        "message": message,
        "place": place_of(results, failure.strategy, board, repeat),
        "replay": replay_command(run, failure.strategy, board, repeat),
    }
