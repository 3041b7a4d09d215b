"""The commands that a run's output offers. Each must work as pasted, whatever the names are."""

import shlex
from pathlib import Path


def replay_command(
    run: Path, strategy: str, board: str, repeat: int, query: int | None = None
) -> str:
    """The command that shows one row of `games.csv`."""
    options = ["--run", str(run), "--strategy", strategy, "--repeat", str(repeat)]
    if query:
        options += ["--query", str(query)]
    words = [*options, "--", board] if board.startswith("-") else [board, *options]
    return shlex.join(["maze", "play", *words])


def review_command(run: Path, strategy: str) -> str:
    separator = ["--"] if str(run).startswith("-") or strategy.startswith("-") else []
    return shlex.join(["maze", "review", *separator, str(run), strategy])


def from_parent(run: Path) -> Path:
    """How a page in a run's folder names that folder, so that the run can be moved."""
    name = run.resolve().name
    return run.resolve() if name in ("~", "-", "") else Path(name)
