"""What a user asked to tune, and how far it has come. Its run stores that for a resume."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from mazekit.errors import InputError
from mazekit.generators.sampler import Sampler
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import Metric
from mazekit.tournaments.setup.differences import setting_differences
from mazekit.tournaments.setup.plan import chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.manifest import Manifest, StoredBoard
from mazekit.tournaments.storage.resuming import refuse_changes
from mazekit.tournaments.tuning.board_split import BoardSource, sources_of
from mazekit.tournaments.tuning.budget import MOST_GAMES, Budget
from mazekit.tournaments.tuning.parameters import ParameterValues, Range
from mazekit.tournaments.tuning.search import Stage


@dataclass(frozen=True, kw_only=True)
class Request:
    """None and empty stand for "not said"."""

    template: str | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict)
    start: ParameterValues = field(default_factory=dict)


@dataclass(kw_only=True)
class TuningState:
    """Its fields are the keys of `tuning` in the `extras` of `run.json`."""

    template: str
    folder: str
    """Where the template's paths start from."""
    ranges: dict[str, Range]
    start: ParameterValues
    metric: Metric
    sources: list[dict[str, Any]]
    """Of boards; see `board_sources`."""
    budget: Budget
    luck: bool | None
    """Whether to take luck off the scores; None for wherever that pays."""
    optuna: str | None = None
    """The version that proposed the candidates."""
    players: list[dict[str, Any]] = field(default_factory=list)
    """The stored entrants whose fingerprints and kept sources stand for all candidates."""
    stages: list[Stage] = field(default_factory=list)
    measured: int = 0
    """The games that each side of the measurement was given; 0 while the search goes on."""
    seconds: float = 0

    def board_sources(self) -> list[BoardSource]:
        return [
            Sampler.from_stored(source["sampler"])
            if "sampler" in source
            else msgspec.convert(source["board"], StoredBoard).named_board()
            for source in self.sources
        ]


def new_state(request: Request, settings: Settings, progress: Progress) -> TuningState:
    if not request.template:
        raise InputError("expected a TEMPLATE, such as 'sol.cpp --slope {slope}'")
    return TuningState(
        template=request.template,
        folder=str(Path.cwd()),
        ranges=dict(request.ranges),
        start=request.start,
        metric=settings.metric or "mean",
        budget=_budget_of(settings) or Budget(),
        luck=settings.luck,
        sources=_stored_sources(sources_of(chosen_boards(settings, progress).boards)),
    )


def resumed_state(
    request: Request, settings: Settings, earlier: Manifest, progress: Progress
) -> TuningState:
    """A larger budget sends it back to the search. Any other change is refused."""
    state = msgspec.convert(earlier.extras["tuning"], TuningState)
    said = {
        "template": request.template,
        "ranges": dict(request.ranges),
        "start": request.start,
        "metric": settings.metric,
    }
    changes = [*setting_differences(vars(state), {key: v for key, v in said.items() if v})]
    sources = state.board_sources()
    samplers = {source for source in sources if isinstance(source, Sampler)}
    if settings.names_boards or (settings.chooses_boards and samplers == set(sources)):
        given = sources_of(chosen_boards(drawn_like(settings, sources), progress).boards)
        if _identities(given) != _identities(sources) and settings.seed == earlier.plan.seed:
            changes.append("the boards have changed")
        state.sources = _stored_sources(given)  # their generator may have moved
    else:
        for sampler in samplers:
            sampler.check_unchanged()
    refuse_changes(changes)
    budget = _budget_of(settings)
    if budget and budget != state.budget:
        spent = sum(stage.played for stage in state.stages), state.measured, state.seconds
        if state.measured and not budget.goes_beyond(*spent):
            progress.note("A budget counts from the tuning's start, and this one is spent already.")
        else:
            state.budget, state.measured = budget, 0
    if not Path(state.folder).is_dir():  # the project has moved
        state.folder = str(Path.cwd())
    elif Path(state.folder) != Path.cwd():
        progress.note(f"The template's paths start from {state.folder}, where the tuning began.")
    return state if settings.luck is None else replace(state, luck=settings.luck)


def _budget_of(settings: Settings) -> Budget | None:
    if settings.budget is None and settings.minutes is None:
        return None
    return Budget(settings.budget or MOST_GAMES, settings.minutes)


def _stored_sources(sources: list[BoardSource]) -> list[dict[str, Any]]:
    return [
        {"sampler": source.stored()}
        if isinstance(source, Sampler)
        else {"board": msgspec.to_builtins(StoredBoard.of(source))}
        for source in sources
    ]


def _identities(sources: list[BoardSource]) -> list[object]:
    return [s if isinstance(s, Sampler) else (s.board, s.group.family) for s in sources]
