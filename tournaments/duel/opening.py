"""From a command to a duel that is ready to play: a new one, or the one that a folder holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.generators.supply import Supply, supplies_of
from mazekit.progress import Progress
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.duel import OpenDuel
from mazekit.tournaments.duel.terms import Request, Terms
from mazekit.tournaments.run import start_run
from mazekit.tournaments.setup.plan import chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.resuming import Claim


@contextmanager
def open_duel(
    settings: Settings, progress: Progress, resume: bool, overwrite: bool, request: Request
) -> Iterator[OpenDuel]:
    if settings.strategies and settings.strategies[0].name == settings.strategies[1].name:
        a, b = settings.strategies
        settings = replace(settings, strategies=(a, replace(b, name=f"{b.name} (B)")))
    claim = Claim(
        "duel",
        settings.out,
        resume=resume,
        overwrite=overwrite,
        says_what_to_play=bool(settings.strategies),
    )
    if claim.earlier:
        terms = _earlier_terms(settings, claim.earlier, progress).with_request(request)
        settings = settings.with_only(())
    elif settings.strategies:
        chosen = chosen_boards(settings, progress)[0]
        terms = Terms(supplies=_supplies(chosen)).with_request(request)
        seed = settings.seed or 0
        boards, repeats = schedule.first_round(chosen, terms.supplies, seed, terms.max_games)
        # Files stay files, so that a resume notices one that was edited.
        if terms.supplies:
            if settings.count:
                progress.note("A duel draws as many boards as it needs, whatever --count says.")
            settings = settings.with_only(boards)
        settings = replace(settings, games=repeats)
    else:
        raise InputError("name two strategies")
    with start_run(claim, settings, progress, terms.stored()) as run:
        yield OpenDuel(run, terms)


def _supplies(chosen: Sequence[NamedBoard]) -> tuple[Supply, ...]:
    return tuple(supplies_of(chosen).values()) if schedule.is_drawn(chosen) else ()


def _earlier_terms(settings: Settings, earlier: Manifest, progress: Progress) -> Terms:
    plan, terms = earlier.plan, Terms.from_stored(earlier.extras["duel"])
    names = [entrant.name for entrant in settings.strategies or plan.entrants]
    if len(names) != 2 or sorted(names) != sorted(plan.names):
        raise InputError(
            f"cannot resume: the players of {settings.out} are {', '.join(plan.names)}"
        )
    if names != plan.names:
        terms = replace(terms, looks=())  # they are of the inverse ratio
    if not settings.chooses_boards:
        for supply in terms.supplies:
            supply.check_unchanged()
        return terms
    chosen = chosen_boards(drawn_like(settings, terms.supplies), progress)[0]
    supplies = _supplies(chosen)
    are_same = supplies or {entry.board.digest for entry in chosen} == plan.slot_of.keys()
    if supplies != terms.supplies or not are_same:
        raise InputError(f"cannot resume: the duel in {settings.out} is on other boards")
    return replace(terms, supplies=supplies)
