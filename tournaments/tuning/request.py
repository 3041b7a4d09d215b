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
from mazekit.tournaments.tuning.lineup import sources_of
from mazekit.tournaments.tuning.parameters import Values
from mazekit.tournaments.tuning.state import Range, State

DEFAULT_BUDGET = 10_000
LEAST_BUDGET, MOST_BUDGET = 50, 10_000_000


@dataclass(frozen=True)
class Request:
    """None and empty stand for "not said"."""

    template: str | None = None
    ranges: Mapping[str, Range] = field(default_factory=dict)
    start: Values = field(default_factory=dict)
    budget: int | None = None
    metric: str | None = None


def requested_state(
    request: Request, settings: Settings, earlier: State | None, progress: Progress
) -> State:
    if request.budget is not None and not LEAST_BUDGET <= request.budget <= MOST_BUDGET:
        raise InputError(f"the budget must be {LEAST_BUDGET} to {MOST_BUDGET:,} games")
    if earlier:
        return _resumed(request, settings, earlier, progress)
    if not request.template:
        raise InputError("expected a TEMPLATE, such as 'exec:./sol --slope {slope}'")
    return State(
        request.template,
        str(Path.cwd()),
        dict(request.ranges),
        request.start,
        checked_metric(request.metric or "mean"),
        settings.seed or 0,
        settings.limits,
        sources_of(chosen_boards(settings, progress)[0]),
        request.budget or DEFAULT_BUDGET,
    )


def _resumed(request: Request, settings: Settings, earlier: State, progress: Progress) -> State:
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
        ranges=dict(request.ranges) or earlier.ranges,
        start=request.start or earlier.start,
        metric=checked_metric(request.metric or earlier.metric),
        seed=settings.seed or 0,
        limits=settings.limits,
        sources=sources,
        budget=request.budget or earlier.budget,
    )
    refuse_changes(list(state.changes_since(earlier)))
    return replace(state, ranges=earlier.ranges)  # in their order


def refuse_changes(changes: list[str]) -> None:
    if changes:
        listed = "".join(f"\n  {change}" for change in changes)
        raise InputError(f"cannot resume; use a new folder, or undo what changed:{listed}")
