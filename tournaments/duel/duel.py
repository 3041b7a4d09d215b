"""The story of a duel: play a round, look, and stop or play a larger one."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from mazekit.errors import InputError
from mazekit.game.result_arrays import QUERY_LIMIT_CODE
from mazekit.generators.suites import NamedBoard
from mazekit.generators.supply import supplies_of
from mazekit.progress import Progress
from mazekit.tournaments.analysis.figures import ratio_with_interval
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign, Values
from mazekit.tournaments.duel import schedule
from mazekit.tournaments.duel.luck_choice import LEAST_GAIN
from mazekit.tournaments.duel.result import Duel, DuelFailure
from mazekit.tournaments.duel.sequential import Look, look
from mazekit.tournaments.duel.terms import Terms
from mazekit.tournaments.luck import LuckMeter, is_worth_trying
from mazekit.tournaments.reports.commands import replay_command
from mazekit.tournaments.setup.plan import Plan, chosen_boards, drawn_like
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.tournament import Tournament, open_tournament

_KEY = "duel"


@contextmanager
def open_duel(
    settings: Settings, progress: Progress, resume: bool, overwrite: bool, **given: Any
) -> Iterator["OpenDuel"]:
    """`given` has fields of `Terms`, with None for those left out."""
    if settings.strategies and settings.strategies[0].name == settings.strategies[1].name:
        a, b = settings.strategies
        settings = replace(settings, strategies=(a, replace(b, name=f"{b.name} (B)")))
    folder = RunFolder(settings.out) if resume and settings.out else None
    if folder and (folder.manifest.exists() or not settings.strategies):
        terms = _earlier_terms(settings, folder, progress).with_given(**given)
        settings = settings.with_only(())
    elif settings.strategies or resume:
        chosen = chosen_boards(settings, progress)[0]
        terms = _terms_for(chosen).with_given(**given)
        boards, repeats = schedule.first_round(chosen, settings.seed or 0, terms.max_games)
        # Files stay files, so that a resume notices one that was edited.
        if terms.groups:
            settings = settings.with_only(boards)
        settings = replace(settings, games=repeats)
    else:
        raise InputError("name two strategies")
    with open_tournament(settings, progress, resume, overwrite) as tournament:
        yield OpenDuel(tournament, terms)


def _terms_for(chosen: Sequence[NamedBoard]) -> Terms:
    return Terms(groups=tuple(supplies_of(chosen).values()) if schedule.is_drawn(chosen) else ())


def _earlier_terms(settings: Settings, folder: RunFolder, progress: Progress) -> Terms:
    earlier: Manifest = folder.read_manifest()
    plan = earlier.plan
    # The terms are stored before the first game, but a kill can come sooner still.
    is_unplayed = not folder.journal.exists() and len(plan.entrants) == 2
    if _KEY not in earlier.extras and not is_unplayed:
        raise InputError(f"{folder.path} holds no duel; choose another --out")
    stored = earlier.extras.get(_KEY)
    terms = Terms.from_stored(stored) if stored else _terms_for(plan.boards)
    names = [entrant.name for entrant in settings.strategies or plan.entrants]
    if len(names) != 2 or sorted(names) != sorted(plan.names):
        raise InputError(f"cannot resume: the players of {folder.path} are {', '.join(plan.names)}")
    if settings.chooses_boards:
        chosen = chosen_boards(drawn_like(settings, terms.groups), progress)[0]
        are_same = terms.groups or {entry.board.digest for entry in chosen} == plan.slot_of.keys()
        if _terms_for(chosen).groups != terms.groups or not are_same:
            raise InputError(f"cannot resume: the duel in {folder.path} is on other boards")
        return replace(terms, groups=_terms_for(chosen).groups)
    for supply in terms.groups:
        supply.check_unchanged()
    return terms


class OpenDuel:
    def __init__(self, tournament: Tournament, terms: Terms) -> None:
        self.tournament, self._progress = tournament, tournament.progress
        # Solved tables would make the verdict depend on what the cache holds.
        self._meter = LuckMeter(tournament.workers, self._progress, exact=False)
        self._remember(terms)

    def run(self) -> Duel:
        tournament = self.tournament
        while not (failure := self._play()):
            verdict, ratio = self._look()
            plan, terms = tournament.results.plan, self._terms
            games = len(plan.boards) * plan.games
            self._progress.note(f"{games:>7,} games: A / B {ratio_with_interval(ratio)}")
            more = verdict == "undecided" and schedule.next_round(
                plan, terms.groups, terms.max_games
            )
            if not more:
                tournament.finish()
                return self._result(Look(verdict, ratio), games)
            self._remember(replace(terms, games_judged=games))
            tournament.extend(*more)
        return self._result(
            Look("undecided", Estimate(math.nan)), self._terms.games_judged, failure
        )

    def _play(self) -> DuelFailure | None:
        if not self._first_failure():
            has_faults = self.tournament.results.faults
            self.tournament.play(lambda _: any(has_faults) and bool(self._first_failure()))
        return self._first_failure()

    def _first_failure(self) -> DuelFailure | None:
        """Once every game before it is played, so that it is the same for any number of workers."""
        results = self.tournament.results
        plan = results.plan
        for entrant, name in enumerate(plan.names):
            is_played = results.is_played(entrant)[plan.first_rows]
            is_open = ~is_played | (results.outcomes(entrant)[plan.first_rows] > QUERY_LIMIT_CODE)
            if is_open.any():
                slot, repeat = divmod(int(is_open.argmax()), plan.games)
                if not is_played[slot, repeat]:
                    return None
                row = int(plan.first_rows[slot])
                loss, board = results.loss(entrant, row, repeat), plan.boards[row].name
                replay = replay_command(self.tournament.folder.path, name, board, repeat)
                return DuelFailure(name, board, repeat, loss.outcome, loss.message, replay)
        return None

    def _look(self) -> Look:
        results, terms = self.tournament.results, self._terms
        plan, design = results.plan, self._design(results.plan)
        raw = results.queries(0), results.queries(1)

        def look_at(scores: Sequence[Values]) -> Look:
            return look(terms.metric, terms.margin, design, plan.groups.values(), *scores)

        if terms.luck is None and look_at(raw).verdict == "undecided":
            self._remember(replace(terms, luck=self._does_luck_pay(design, *raw)))
        return look_at(self._adjusted() if self._terms.luck else raw)

    def _design(self, plan: Plan) -> SamplingDesign:
        design = SamplingDesign.of(plan)
        return design if self._terms.groups or plan.games == 1 else design.on_these_boards()

    def _does_luck_pay(self, design: SamplingDesign, a: Values, b: Values) -> bool:
        if np.array_equal(a, b) or not is_worth_trying(self.tournament.results):
            return False
        before, after = design.noise(a - b), design.noise(np.subtract(*self._adjusted()))
        if not before or not after or before.variance < LEAST_GAIN * after.variance:
            return False
        self._progress.note("Taking luck off, which at least halves the games; --no-luck does not.")
        return True

    def _adjusted(self) -> list[Values]:
        return [self._meter.adjusted(self.tournament.results, at).queries for at in (0, 1)]

    def _remember(self, terms: Terms) -> None:
        self._terms = terms
        self.tournament.remember(_KEY, terms.stored())

    def _result(self, last: Look, games: int, failure: DuelFailure | None = None) -> Duel:
        (a, b), terms = self.tournament.results.plan.names, self._terms
        how = terms.metric, terms.margin, bool(terms.luck), str(self.tournament.folder.path)
        return Duel(a, b, last.verdict, games, last.ratio, *how, failure)
