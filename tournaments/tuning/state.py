"""What a tuning is of, and how far it has come."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mazekit.game.result import Limits
from mazekit.generators.supply import Supply
from mazekit.players.entrants.entrant import Entrant
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.setup.differences import setting_differences
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.tuning.budget import Budget
from mazekit.tournaments.tuning.lineup import Source
from mazekit.tournaments.tuning.parameters import ParameterValues, Range
from mazekit.tournaments.tuning.search import Stage


@dataclass(kw_only=True)
class TuningState:
    template: str
    folder: Path
    """Where the template's paths start from."""
    ranges: dict[str, Range]
    start: ParameterValues
    metric: Metric
    seed: int
    limits: Limits
    sources: list[Source]
    budget: Budget
    luck: bool | None
    """Whether to take luck off the scores; None for wherever that pays."""
    optuna_version: str | None = None
    players: list[Entrant] = field(default_factory=list)
    """The candidates that were checked: their fingerprints and kept sources stand for all."""
    stages: list[Stage] = field(default_factory=list)
    measured: int = 0
    """The games that each side of the measurement was given; 0 while the search goes on."""
    seconds: float = 0

    def terms(self) -> Settings:
        """What a resumed tuning takes from it wherever the command is silent."""
        return Settings(
            seed=self.seed,
            max_queries=self.limits.max_queries,
            time_limit=self.limits.seconds,
            memory_limit=self.limits.megabytes,
        )

    def changes_since(self, earlier: "TuningState") -> Iterator[str]:
        """Those under which the earlier stages would not count."""
        yield from setting_differences(earlier._compared(), self._compared())
        if _identities(earlier.sources) != _identities(self.sources):
            yield "the boards have changed"

    def _compared(self) -> dict[str, object]:
        return {
            "template": self.template,
            "ranges": self.ranges,
            "start": self.start,
            "metric": self.metric,
            "seed": self.seed,
            **self.limits.as_settings(),
        }


def _identities(sources: list[Source]) -> list[object]:
    return [s if isinstance(s, Supply) else (s.board, s.group.family) for s in sources]
