"""What a user asked for. Flags, a config file and a resumed run each give one layer."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from mazekit.game.result import Limits
from mazekit.tournaments.setup import readers
from mazekit.tournaments.setup.board_settings import BoardSettings
from mazekit.tournaments.setup.keys import (
    Key,
    keys_of,
    path_setting,
    setting,
    switch,
    whole_setting,
)
from mazekit.tournaments.setup.loss_tolerance import LossTolerance, loss_tolerance

if TYPE_CHECKING:  # every command's options need this module, and most need no NumPy
    from mazekit.players.entrants.entrant import Entrant
    from mazekit.players.sources.languages import Languages

DEFAULT_GAMES = 5
PROJECT_SUITE = "contest"


class BuildStep(NamedTuple):
    """A config's `build:`, for a shell in the config's folder."""

    command: str
    folder: Path


@dataclass(frozen=True, kw_only=True)
class Settings(BoardSettings):
    """The one table of settings: a field here is a config key, and can be a flag or an argument."""

    strategies: "tuple[Entrant, ...] | None" = None
    solution: "Entrant | None" = None
    """A project's own player. A config puts it first among its `strategies`."""
    languages: "Languages | None" = None
    build: BuildStep | None = None
    submissions: Path | None = path_setting("Enter each source file or folder in this folder")
    sandbox: bool | None = switch("Build and play users' code in a sandbox", "for submissions")
    fail_fast: bool | None = switch("Stop at the first crash, timeout or protocol error; exit 1")
    games: int | None = whole_setting("games", "Games a board", DEFAULT_GAMES)
    seed: int | None = whole_setting("seed", "Decides the dice, and the boards that are drawn", 0)
    max_queries: int | None = whole_setting(
        "max_queries", "Queries before a game is lost", f"{Limits.max_queries:,}"
    )
    time_limit: float | None = setting(
        Key(readers.seconds, "Seconds a game for your player", "SECONDS", f"{Limits.seconds:g}")
    )
    memory_limit: int | None = whole_setting(
        "memory_limit", "MB for your player", f"{Limits.megabytes:,}"
    )
    jobs: int | None = whole_setting("jobs", "Worker processes", "all cores")
    scheduler: str | None = setting(
        Key(readers.text, "Play on the Dask cluster at tcp://HOST:PORT", "ADDRESS")
    )
    out: Path | None = path_setting("The run's folder", "a new one in runs/")
    label: str | None = setting(Key(readers.text, "Describe the run, for `maze runs`", "TEXT"))
    recheck: bool | None = switch(
        "Play a few stored games again, to notice a changed player", "yes"
    )
    report: bool | None = switch("Write report.html", "yes")
    baseline: Path | None = path_setting("Exit 1 if worse than in this leaderboard.yaml")
    exact: bool | None = switch("With --baseline: exit 1 if anything differs")
    loss_tolerance: LossTolerance | None = setting(
        Key(
            loss_tolerance,
            "With --baseline: extra lost games to allow; noise allows what chance explains",
            "N|P%|noise",
            0,
        )
    )
    luck: bool | None = switch("Also give luck-adjusted figures, which have less noise")

    def over(self, lower: Self) -> Self:
        """These settings, with the gaps filled from `lower`. Boards come from one of the two."""
        lower = lower.giving_way_to(self)
        said = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) is not None}
        return replace(lower, **said)

    @property
    def limits(self) -> Limits:
        return Limits(
            self.max_queries or Limits.max_queries,
            self.time_limit or Limits.seconds,
            self.memory_limit or Limits.megabytes,
        )


KEYS = keys_of(Settings)
FIELD_OF_FLAG = {key.singular: name for name, key in KEYS.items() if key.singular}
