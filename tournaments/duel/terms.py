"""What a duel is to decide, and how. Its run remembers them for a resume."""

from dataclasses import dataclass, replace
from typing import Any, Self

from mazekit.errors import InputError, quoted
from mazekit.generators.supply import Supply
from mazekit.tournaments.analysis.metric import Metric

DEFAULT_MARGIN = 0.03
DEFAULT_MAX_GAMES = 100_000


@dataclass(frozen=True)
class Terms:
    margin: float = DEFAULT_MARGIN
    max_games: int = DEFAULT_MAX_GAMES
    metric: Metric = "mean"
    luck: bool | None = None
    """Whether luck is taken off; None until that is decided."""
    groups: tuple[Supply, ...] = ()
    """Those of the fresh boards; none if the boards are fixed."""
    games_judged: int = 0
    """In the rounds before the one that the run's plan ends with."""

    def with_given(self, **given: Any) -> Self:
        return replace(self, **{key: value for key, value in given.items() if value is not None})

    def stored(self) -> dict[str, Any]:
        return {**vars(self), "groups": [supply.stored() for supply in self.groups]}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(**{**stored, "groups": tuple(map(Supply.from_stored, stored["groups"]))})


def checked_margin(value: object) -> float:
    """Written as `0.03` or `3%`."""
    text = str(value).strip()
    try:
        if 0 < (margin := float(text.removesuffix("%")) / (100 if "%" in text else 1)) < 1:
            return margin
    except ValueError:
        pass
    raise InputError(f"must be above 0 and below 1, such as 0.03 or 3%, not {quoted(text)}")
