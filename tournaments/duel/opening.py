"""From a command to a duel that is ready to play: a new one, or the one that a folder holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from mazekit.errors import InputError
from mazekit.generators.suites import NamedBoard
from mazekit.generators.supply import Supply, supplies_of
from mazekit.progress import Progress
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.duel import TERMS_KEY, OpenDuel
from mazekit.tournaments.duel.terms import Request, Terms
from mazekit.tournaments.run import open_tournament
from mazekit.tournaments.setup.plan import chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder


@contextmanager
def open_duel(
    settings: Settings, progress: Progress, resume: bool, overwrite: bool, request: Request
) -> Iterator[OpenDuel]:
    if settings.strategies and settings.strategies[0].name == settings.strategies[1].name:
        a, b = settings.strategies
        settings = replace(settings, strategies=(a, replace(b, name=f"{b.name} (B)")))
    folder = RunFolder(settings.out) if resume and settings.out else None
    if folder and (folder.manifest.exists() or not settings.strategies):
        terms = _earlier_terms(settings, folder, progress).with_request(request)
        settings = settings.with_only(())
    elif settings.strategies or resume:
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
    with open_tournament(settings, progress, resume, overwrite) as tournament:
        yield OpenDuel(tournament, terms)


def _supplies(chosen: Sequence[NamedBoard]) -> tuple[Supply, ...]:
    return tuple(supplies_of(chosen).values()) if schedule.is_drawn(chosen) else ()


def _earlier_terms(settings: Settings, folder: RunFolder, progress: Progress) -> Terms:
    earlier = folder.read_manifest()
    plan, stored = earlier.plan, earlier.extras.get(TERMS_KEY)
    # The terms are stored before the first game, but a kill can come sooner still.
    is_unplayed = not folder.journal.exists() and len(plan.entrants) == 2
    if not stored and not is_unplayed:
        raise InputError(f"{folder.path} holds no duel; choose another --out")
    terms = Terms.from_stored(stored) if stored else Terms(supplies=_supplies(plan.boards))
    names = [entrant.name for entrant in settings.strategies or plan.entrants]
    if len(names) != 2 or sorted(names) != sorted(plan.names):
        raise InputError(f"cannot resume: the players of {folder.path} are {', '.join(plan.names)}")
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
        raise InputError(f"cannot resume: the duel in {folder.path} is on other boards")
    return replace(terms, supplies=supplies)
