"""What an adversarial search found and why it is hard, also for the terminal and its YAML file."""

import shlex
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError, counted, printable
from mazekit.files import STDIN
from mazekit.game.board import Board
from mazekit.game.result import GameResult, Limits
from mazekit.terminal import table
from mazekit.tournaments.analysis.figures import amount, amount_with_interval
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.setup.settings import Settings

_FORMAT = 1


class LostGame(NamedTuple):
    """A game that the victim lost."""

    board: Board
    repeat: int
    result: GameResult


class Difficulty(NamedTuple):
    """Measured on dice that the search never saw."""

    games: int
    lost: int
    queries: Estimate
    regret: Estimate | None


class DearestMistake(NamedTuple):
    """The kind of mistake that costs the victim most on a board, as a review finds it."""

    kind: str
    description: str
    times_per_game: float
    queries_per_game: float
    share: float
    """Of what all its mistakes there cost."""
    games: int


class Explanation(NamedTuple):
    victim: Difficulty
    champion: Difficulty
    random_boards: Difficulty
    """The victim's, at the board's size, and at the search's density if it has one."""
    starting_boards: Difficulty | None
    """The victim's on the user's boards, if the search started from some."""
    dearest_mistake: DearestMistake | None


@dataclass(frozen=True)
class HardBoard:
    board: Board
    settings: Settings
    """Those of its search."""
    failure: LostGame | None = None
    explanation: Explanation | None = None
    """None until it is measured."""
    place: str = ""
    """Of a crash, as a debug build tells it."""


def density_of(settings: Settings) -> float | None:
    """The one that a search keeps to, if any."""
    if settings.densities and len(settings.densities) > 1:
        raise InputError("a search keeps to one --density")
    return settings.densities[0] if settings.densities else None


def hard_board_text(name: str, found: HardBoard, file: Path | None) -> str:
    """`file` holds the board; without one, the board went to standard output."""
    lines = []
    if failure := found.failure:
        blocks = counted("".join(found.board.rows).count("#"), "block")
        lines += [
            f"{found.settings.against} loses a game here, among {blocks}: {failure.result.outcome}",
            *(f"  {line}" for line in (failure.result.message, found.place) if line),
            f"  replay: {_replay_command(found, failure, file)}",
        ]
    if why := found.explanation:
        if not failure:
            lines.append(_verdict(found, why))
        lines += _figures(found, why)
    else:
        lines.append("  It is not measured on fresh dice." if failure else "the best board so far")
    return f"{name}: " + "\n".join(lines)


def hard_board_data(found: HardBoard, file: Path | None) -> dict[str, object]:
    data: dict[str, object] = {
        "format": _FORMAT,
        "against": found.settings.against,
        "regret": found.settings.regret,
        "seed": found.settings.seed or 0,
        "density": density_of(found.settings),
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
            "dearest_mistake": mistake and mistake._asdict(),
        }
    return data


def _verdict(found: HardBoard, why: Explanation) -> str:
    victim, mean = found.settings.against, why.victim.queries.value
    ratios = [f"{mean / why.random_boards.queries.value:,.1f} times its mean on random boards"]
    if why.champion is not why.victim and mean:
        ratios.append(f"{mean / why.champion.queries.value:,.1f} times the champion's")
    verdict = f"{victim} needs {amount(mean)} queries here, {' and '.join(ratios)}."
    if found.settings.regret or (why.victim.queries.low or 0) > why.random_boards.queries.value:
        return verdict
    return f"{verdict}\n  That is no harder than chance explains; a larger --budget may find more."


def _figures(found: HardBoard, why: Explanation) -> list[str]:
    alike = "size and density" if found.settings.densities else "size"
    rows = [
        (f"{found.settings.against}, here", why.victim),
        ("champion, here", None if why.champion is why.victim else why.champion),
        (f"{found.settings.against}, on random boards of this {alike}", why.random_boards),
        (f"{found.settings.against}, on your boards of this size", why.starting_boards),
    ]
    shown = [(label, _difficulty_text(difficulty)) for label, difficulty in rows if difficulty]
    lines = ["  Mean queries with fresh dice (95% interval):"]
    lines.append(textwrap.indent(table(shown, left=(0, 1), is_plain=True), "    "))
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
    regret = f", regret {amount_with_interval(difficulty.regret)}" if difficulty.regret else ""
    lost = f", {difficulty.lost:,} of them lost" if difficulty.lost else ""
    games = counted(difficulty.games, "game")
    return f"{amount_with_interval(difficulty.queries)}{regret} in {games}{lost}"


def _difficulty_data(difficulty: Difficulty) -> dict[str, object]:
    estimates = {"mean_queries": difficulty.queries, "regret": difficulty.regret}
    figures = {key: estimate._asdict() for key, estimate in estimates.items() if estimate}
    return {"games": difficulty.games, "lost": difficulty.lost, **figures}


def _replay_command(found: HardBoard, failure: LostGame, file: Path | None) -> str:
    settings, usual = found.settings, Limits().as_settings()
    words = ["--strategy", str(settings.against), "--seed", str(settings.seed or 0)]
    words += ["--repeat", str(failure.repeat)]
    for key, value in settings.limits.as_settings().items():
        if value != usual[key]:
            words += [f"--{key.replace('_', '-')}", str(value)]
    board = STDIN if file is None else f"./{file}" if str(file).startswith("-") else str(file)
    return shlex.join(["maze", "play", board, *words])
