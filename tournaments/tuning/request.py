"""What a user asked to tune, completed by the defaults or by the tuning that it resumes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.generators.supply import Supply
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import checked_metric
from mazekit.tournaments.setup.plan import chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.tuning.budget import MOST_GAMES, Budget
from mazekit.tournaments.tuning.lineup import sources_of
from mazekit.tournaments.tuning.parameters import ParameterValues, Range
from mazekit.tournaments.tuning.state import TuningState


@dataclass(frozen=True, kw_only=True)
class Request:
    """None and empty stand for "not said"."""

    template: str | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict)
    start: ParameterValues = field(default_factory=dict)
    games: int | None = None
    minutes: float | None = None
    metric: str | None = None

    @property
    def budget(self) -> Budget | None:
        if self.games is None and self.minutes is None:
            return None
        return Budget(MOST_GAMES if self.games is None else self.games, self.minutes)


def requested_state(
    request: Request, settings: Settings, earlier: TuningState | None, progress: Progress
) -> TuningState:
    if earlier:
        return _resumed(request, settings, earlier, progress)
    if not request.template:
        raise InputError("expected a TEMPLATE, such as 'sol.cpp --slope {slope}'")
    return TuningState(
        template=request.template,
        folder=Path.cwd(),
        ranges=dict(request.ranges),
        start=request.start,
        metric=checked_metric(request.metric or "mean"),
        seed=settings.seed or 0,
        limits=settings.limits,
        budget=request.budget or Budget(),
        luck=settings.luck,
        sources=sources_of(chosen_boards(settings, progress).boards),
    )


def _resumed(
    request: Request, settings: Settings, earlier: TuningState, progress: Progress
) -> TuningState:
    settings = settings.over(earlier.terms())
    sources = earlier.sources
    is_drawn = all(isinstance(source, Supply) for source in sources)
    if settings.names_boards or (settings.chooses_boards and is_drawn):
        sources = sources_of(chosen_boards(drawn_like(settings, sources), progress).boards)
    else:
        for supply in {source for source in sources if isinstance(source, Supply)}:
            supply.check_unchanged()
    state = replace(
        earlier,
        template=request.template or earlier.template,
        folder=earlier.folder if earlier.folder.is_dir() else Path.cwd(),  # the project has moved
        ranges=dict(request.ranges) or earlier.ranges,
        start=request.start or earlier.start,
        metric=checked_metric(request.metric or earlier.metric),
        seed=settings.seed or 0,
        limits=settings.limits,
        sources=sources,
        luck=earlier.luck if settings.luck is None else settings.luck,
        stages=list(earlier.stages),
    )
    refuse_changes(list(state.changes_since(earlier)))
    budget = request.budget or earlier.budget
    spent = sum(stage.played for stage in earlier.stages), earlier.measured, earlier.seconds
    if earlier.measured and budget != earlier.budget and not budget.goes_beyond(*spent):
        progress.note("A budget counts from the tuning's start, and this one is spent already.")
        budget = earlier.budget
    return replace(state, ranges=earlier.ranges, budget=budget)  # the ranges keep their order


def refuse_changes(changes: list[str]) -> None:
    if changes:
        listed = "".join(f"\n  {change}" for change in changes)
        raise InputError(f"cannot resume; use a new --out, or undo what changed:{listed}")
