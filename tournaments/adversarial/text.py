"""A board of the adversarial search, told for the terminal and as the data of its YAML file."""

import shlex
from pathlib import Path

from mazekit.errors import printable
from mazekit.files import STDIN
from mazekit.game.result import Limits
from mazekit.tournaments.adversarial.result import Difficulty, Explanation, Failure, HardBoard
from mazekit.tournaments.analysis.figures import amount, interval
from mazekit.tournaments.analysis.statistics import Estimate

_FORMAT = 1


def hard_board_text(name: str, found: HardBoard, file: Path | None) -> str:
    """`file` holds the board; without one, the board went to standard output."""
    lines = []
    if failure := found.failure:
        blocks = "".join(found.board.rows).count("#")
        lines += [
            f"{found.against} loses a game here, among {blocks} blocks: {failure.result.outcome}",
            f"  {failure.result.message}",
            f"  replay: {_replay_command(found, failure, file)}",
        ]
    if why := found.explanation:
        lines += [] if failure else [_verdict(found, why)]
        lines += _figures(found, why)
    else:
        lines += ["  It is not measured on fresh dice."] if lines else ["the best board so far"]
    return f"{name}: " + "\n".join(lines)


def hard_board_data(found: HardBoard, file: Path | None) -> dict[str, object]:
    data: dict[str, object] = {
        "format": _FORMAT,
        "against": found.against,
        "regret": found.regret,
        "seed": found.seed,
        "density": found.density,
    }
    if failure := found.failure:
        data["failure"] = {
            "outcome": str(failure.result.outcome),
            "message": failure.result.message,
            "replay": _replay_command(found, failure, file),
            "stderr": printable(failure.result.stderr),
        }
    if why := found.explanation:
        mistake = why.dearest_mistake
        data |= {
            "board": _difficulty_data(why.victim),
            "champion": _difficulty_data(why.champion),
            "random_boards": _difficulty_data(why.random_boards),
            "starting_boards": why.starting_boards and _difficulty_data(why.starting_boards),
            "dearest_mistake": mistake
            and {
                "kind": mistake.kind,
                "description": mistake.description,
                "times_per_game": mistake.times_per_game,
                "queries_per_game": mistake.queries_per_game,
                "share": mistake.share,
                "games": mistake.games,
            },
        }
    return data


def _verdict(found: HardBoard, why: Explanation) -> str:
    mean = why.victim.queries.value
    ratios = [f"{mean / why.random_boards.queries.value:,.1f} times its mean on random boards"]
    if why.champion is not why.victim and mean:
        ratios.append(f"{mean / why.champion.queries.value:,.1f} times the champion's")
    verdict = f"{found.against} needs {amount(mean)} queries here, {' and '.join(ratios)}."
    if found.regret or (why.victim.queries.low or 0) > why.random_boards.queries.value:
        return verdict
    return f"{verdict}\n  That is no harder than chance explains; a larger --budget may find more."


def _figures(found: HardBoard, why: Explanation) -> list[str]:
    alike = "size" if found.density is None else "size and density"
    rows = [
        (f"{found.against}, here", why.victim),
        ("champion, here", None if why.champion is why.victim else why.champion),
        (f"{found.against}, on random boards of this {alike}", why.random_boards),
        (f"{found.against}, on your boards of this size", why.starting_boards),
    ]
    shown = [(label, difficulty) for label, difficulty in rows if difficulty]
    width = max(len(label) for label, _ in shown)
    lines = ["  Mean queries with fresh dice (95% interval):"]
    lines += [f"    {label:<{width}}  {_difficulty_text(figures)}" for label, figures in shown]
    if mistake := why.dearest_mistake:
        lines.append(
            f"  Its dearest mistake here: it {mistake.description}, "
            f"{amount(mistake.times_per_game)} times a game. "
            f"That is {mistake.share:.0%} of what its mistakes cost."
        )
    elif not found.failure:
        lines.append("  A review finds no clear mistake of its own here.")
    return lines


def _difficulty_text(difficulty: Difficulty) -> str:
    regret = f", regret {_estimate_text(difficulty.regret)}" if difficulty.regret else ""
    lost = f", {difficulty.lost:,} of them lost" if difficulty.lost else ""
    return f"{_estimate_text(difficulty.queries)}{regret} in {difficulty.games:,} games{lost}"


def _estimate_text(estimate: Estimate) -> str:
    return f"{amount(estimate.value)} ({interval(estimate.low, estimate.high)})"


def _difficulty_data(difficulty: Difficulty) -> dict[str, object]:
    estimates = {"mean_queries": difficulty.queries, "regret": difficulty.regret}
    figures = {
        key: {"value": estimate.value, "low": estimate.low, "high": estimate.high}
        for key, estimate in estimates.items()
        if estimate
    }
    return {"games": difficulty.games, "lost": difficulty.lost, **figures}


def _replay_command(found: HardBoard, failure: Failure, file: Path | None) -> str:
    usual = Limits().as_settings()
    changed = {
        key: value for key, value in found.limits.as_settings().items() if value != usual[key]
    }
    options = {"strategy": found.against, "seed": found.seed, "repeat": failure.repeat, **changed}
    words = [str(word) for k, v in options.items() for word in (f"--{k.replace('_', '-')}", v)]
    board = STDIN if file is None else f"./{file}" if str(file).startswith("-") else str(file)
    return shlex.join(["maze", "play", board, *words])
