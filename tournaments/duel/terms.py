"""What a duel is to decide, and how far it has come. Its run remembers both for a resume."""

import math
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from mazekit.errors import InputError, quoted
from mazekit.generators.supply import Supply
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.analysis.sequential import DEFAULT_MARGIN
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.duel.result import Look

DEFAULT_MAX_GAMES = 100_000
_LEAST_SHARE = 1e-300
"""Below it, the games that a share calls for are too many for a float."""


class Request(NamedTuple):
    """The terms that a command gives; None for those that it leaves out."""

    margin: float | None = None
    max_games: int | None = None
    metric: Metric | None = None
    luck: bool | None = None
    max_loss_rate: float | None = None


@dataclass(frozen=True)
class Terms:
    margin: float = DEFAULT_MARGIN
    max_games: int = DEFAULT_MAX_GAMES
    metric: Metric = "mean"
    luck: bool | None = None
    """None if each round decides whether to take luck off."""
    max_loss_rate: float | None = None
    supplies: tuple[Supply, ...] = ()
    """Of fresh boards; none if the boards are fixed."""
    games_judged: int = 0
    """In the rounds before the one that the run's plan ends with."""
    looks: tuple[Look, ...] = ()
    """After those rounds, if they were judged by this metric."""

    def with_request(self, request: Request) -> Self:
        return replace(
            self,
            margin=request.margin or self.margin,
            max_games=request.max_games or self.max_games,
            metric=request.metric or self.metric,
            luck=self.luck if request.luck is None else request.luck,
            max_loss_rate=request.max_loss_rate or self.max_loss_rate,
            looks=self.looks if request.metric in (None, self.metric) else (),
        )

    def stored(self) -> dict[str, object]:
        return {
            "margin": self.margin,
            "max_games": self.max_games,
            "metric": self.metric,
            "luck": self.luck,
            "max_loss_rate": self.max_loss_rate,
            "groups": [supply.stored() for supply in self.supplies],
            "games_judged": self.games_judged,
            "looks": [_stored_look(look) for look in self.looks],
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(
            margin=stored["margin"],
            max_games=stored["max_games"],
            metric=stored["metric"],
            luck=stored["luck"],
            max_loss_rate=stored.get("max_loss_rate"),
            supplies=tuple(map(Supply.from_stored, stored["groups"])),
            games_judged=stored["games_judged"],
            looks=tuple(map(_look_from, stored.get("looks", ()))),
        )


def _stored_look(look: Look) -> dict[str, object]:
    """JSON has no infinity, so that is the text "inf"."""
    value, low, high = ("inf" if figure == math.inf else figure for figure in look.ratio)
    return {"games": look.games, "ratio": value, "low": low, "high": high, "luck": look.luck}


def _look_from(stored: dict[str, Any]) -> Look:
    low, high = (None if stored[key] is None else float(stored[key]) for key in ("low", "high"))
    return Look(stored["games"], Estimate(float(stored["ratio"]), low, high), stored["luck"])


def checked_share(value: object) -> float:
    """Written as `0.03` or `3%`."""
    text = str(value).strip()
    try:
        if (
            _LEAST_SHARE
            <= (share := float(text.removesuffix("%")) / (100 if "%" in text else 1))
            < 1
        ):
            return share
    except ValueError:
        pass
    raise InputError(f"must be above 0 and below 1, such as 0.03 or 3%, not {quoted(text)}")
