"""The story of a tuning: check it, search, and measure the best candidate in an ordinary run."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from mazekit.files import write_text
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.run import ActiveRun, start_run
from mazekit.tournaments.setup.entrant_settings import run_build_step
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.resuming import Claim, refuse_changes
from mazekit.tournaments.storage.stored_entrants import (
    entrant_from,
    keep_sources,
    stored_entrant,
)
from mazekit.tournaments.tuning.budget import Clock
from mazekit.tournaments.tuning.candidates import START, Candidates
from mazekit.tournaments.tuning.curves import curves
from mazekit.tournaments.tuning.lineup import Lineup
from mazekit.tournaments.tuning.measurement import TUNED, measurement_of
from mazekit.tournaments.tuning.page import tuning_page
from mazekit.tournaments.tuning.parameters import ParameterValues, parameters_of, typed
from mazekit.tournaments.tuning.proposals import optuna_version
from mazekit.tournaments.tuning.recheck import recheck
from mazekit.tournaments.tuning.result import Generation, Tuning
from mazekit.tournaments.tuning.search import Search, Stage
from mazekit.tournaments.tuning.stages import BrokenPlayer, StagePlayer
from mazekit.tournaments.tuning.state import Request, TuningState, new_state, resumed_state
from mazekit.tournaments.tuning.text import short_verdict

_LEAST_GROWTH = 1.05


class _TimeIsUp(Exception):
    pass


@contextmanager
def open_tuning(
    request: Request, settings: Settings, progress: Progress, resume: bool, overwrite: bool
) -> Iterator["Tuner"]:
    """Its run begins with the start alone, and gains the best candidate when the search ends."""
    version = optuna_version()
    claim = Claim(
        "tuning",
        settings.out,
        resume=resume,
        overwrite=overwrite,
        says_what_to_play=bool(request.template),
    )
    earlier = claim.earlier
    if earlier:
        settings = settings.over(earlier.plan.terms())
        state = resumed_state(request, settings, earlier, progress)
    else:
        state = new_state(request, settings, progress)
        run_build_step(settings, progress)
    if state.optuna not in (None, version):
        progress.note(
            f"Note: the tuning was made with Optuna {state.optuna}, and this is {version}. "
            "Its games stay valid, but further candidates may differ."
        )
    state.optuna = version
    kept = [entrant_from(player, settings.out or Path()) for player in state.players]
    if settings.sandbox is None:
        settings = replace(settings, sandbox=any(each.is_sandboxed for each in kept))
    lineup = Lineup(state.board_sources(), settings.seed or 0)
    parameters = parameters_of(state.ranges)
    candidates = Candidates(state, kept, settings, parameters, lineup.examples(), progress)
    refuse_changes([f"{label} has changed" for label in candidates.changes_since(kept)])
    state.players = list(map(stored_entrant, candidates.players))
    search = Search(parameters, candidates.start_values, settings.seed or 0, state.stages)

    entrants = {each.name: each for each in earlier.everyone} if earlier else {}
    entrants.setdefault(START, candidates.start)
    settings = replace(
        settings.with_only(()),
        strategies=tuple(entrants[name] for name in (TUNED, START) if name in entrants),
        report=bool(settings.out and RunFolder(settings.out).report.exists() and earlier),
        luck=None,
        solution=None,
        build=None,
    )
    if not (earlier and earlier.plan.boards):
        boards, repeats = lineup.for_measurement(Clock(state.budget, 0).measured_games(0))
        settings = replace(settings.with_only(boards), games=repeats)
    # A resume stores nothing new until the player has passed its recheck.
    with start_run(
        claim, settings, progress, None if earlier else msgspec.to_builtins(state)
    ) as run:
        yield Tuner(run, state, lineup, candidates, search)


class Tuner:
    def __init__(
        self,
        run: ActiveRun,
        state: TuningState,
        lineup: Lineup,
        candidates: Candidates,
        search: Search,
    ) -> None:
        self.active, self._progress = run, run.progress
        self._state, self._clock = state, Clock(state.budget, state.seconds)
        self._lineup, self._candidates, self._search = lineup, candidates, search
        self._player = StagePlayer(run.rounds, state.metric, state.luck, run.progress)
        keep_sources(run.folder.path, candidates.players)
        if state.stages and run.settings.recheck is not False:
            most = run.rounds.limits.max_queries
            recheck(state, most, lineup, candidates.entrant, self._player, run.progress)
        if state.stages and not state.measured:
            run.progress.note(f"Resuming: the search has played {search.played:,} games.")
        self._save()

    def run(self, on_generation: Callable[[Generation], None] = lambda _: None) -> Tuning:
        if not self._state.measured:
            try:
                self._play_search(on_generation)
            except BrokenPlayer:
                self.active.folder.clear()  # it holds no game, and may be a typing mistake
                raise
        best = self._search.best()
        self._play_measurement(best)
        tuning = self._result(best)
        self.active.finish(verdict=short_verdict(tuning))
        write_text(self.active.folder.tuning_page, tuning_page(tuning))
        return tuning

    def _play_search(self, on_generation: Callable[[Generation], None]) -> None:
        search, clock = self._search, self._clock
        with suppress(_TimeIsUp):
            while stage := search.next_stage(budget := clock.search_games(search.played)):
                search.stages.append(self._played(stage, budget))
                self._save()
                if len(search.stages) % 2 == 0:
                    on_generation(self._generation())
        if len(search.stages) % 2:
            on_generation(self._generation())

    def _played(self, stage: Stage, budget: int) -> Stage:
        search, started, done = self._search, time.monotonic(), self._search.played

        def count(batch: BatchResult) -> None:
            nonlocal done
            self._progress.update(min(done := done + batch.games, budget), budget)
            if search.stages and self._clock.is_search_overdue():
                raise _TimeIsUp

        entrants = [
            self._candidates.entrant(values, f"candidate {number}")
            for number, values in enumerate(stage.candidates, 1)
        ]
        games = self._lineup.for_search(sum(each.games for each in search.stages), stage.games)
        stage = self._player.play(stage, entrants, games, not search.stages, count)
        self._clock.observe(stage.played, time.monotonic() - started)
        return stage

    def _generation(self) -> Generation:
        search = self._search
        return Generation(
            number=(len(search.stages) + 1) // 2,
            candidates=len(search.tried),
            games=search.played,
            seconds=self._clock.spent,
            best=search.best(),
        )

    def _play_measurement(self, best: ParameterValues) -> None:
        """On a budget in time, it grows until that is spent."""
        run, state, clock = self.active, self._state, self._clock
        for player in self._candidates.players:
            player.check_unchanged()
        run.enter(self._candidates.entrant(best, TUNED))
        self._measure(state.measured or clock.measured_games(0))
        while pending := run.results.count_pending():
            started = time.monotonic()
            run.play()
            clock.observe(pending, time.monotonic() - started)
            games = clock.measured_games(state.measured)
            if games > _LEAST_GROWTH * state.measured:
                self._measure(self._lineup.extending(games))
        self._save()

    def _measure(self, games: int) -> None:
        """Give each side so many games, besides any that the run has already."""
        plan, self._state.measured = self.active.manifest.plan, games
        boards, repeats = self._lineup.for_measurement(games)
        known = {entry.name for entry in plan.boards}
        more = [entry for entry in boards if entry.name not in known]
        self.active.extend(more, max(repeats, plan.games), self._stored_state())

    def _result(self, best: ParameterValues) -> Tuning:
        search, state, plan = self._search, self._state, self.active.manifest.plan
        tuned, start, ratio, luck = measurement_of(self.active, state.metric, state.luck)
        found = curves(search, best, self._candidates.start_values)
        return Tuning(
            strategy=plan.entrants[0].spec,
            parameters=typed(best),
            mean_queries=tuned.mean_queries,
            score=tuned.score,
            lost=tuned.lost,
            start_strategy=plan.entrants[1].spec,
            start_mean_queries=start.mean_queries,
            start_score=start.score,
            start_lost=start.lost,
            metric=state.metric,
            luck=luck,
            ratio=ratio,
            games=len(plan.boards) * plan.games,
            fresh_boards=self._lineup.has_fresh_boards,
            effects={curve.parameter.name: curve.effect for curve in found},
            curves=found,
            candidates=len(search.tried),
            losing_candidates=sum(bool(trial.losses) for trial in search.trials()),
            search_games=search.played,
            folder=self.active.folder.path,
        )

    def _stored_state(self) -> object:
        self._state.stages, self._state.seconds = self._search.stages, round(self._clock.spent, 3)
        return msgspec.to_builtins(self._state)

    def _save(self) -> None:
        self.active.remember(self._stored_state())
