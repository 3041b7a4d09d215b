"""The story of a tuning: check it, search, and measure the best candidate in an ordinary run."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

import msgspec
import numpy as np

from mazekit.files import write_text
from mazekit.game.result import SOLVED_CODE
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Progress
from mazekit.tournaments.analysis.losses import count_lost
from mazekit.tournaments.analysis.metric import score_ratio, scores
from mazekit.tournaments.analysis.runaways import Runaway, runaways_of
from mazekit.tournaments.analysis.sequential import loss_rate
from mazekit.tournaments.analysis.statistics import Estimate, SamplingDesign
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.luck import LuckMeter, adjusted_pair
from mazekit.tournaments.ready import run_build_step, seed_of
from mazekit.tournaments.run import ActiveRun, draft_run, start_run
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest
from mazekit.tournaments.storage.resuming import Claim
from mazekit.tournaments.storage.stored_entrants import keep_sources, stored_entrant
from mazekit.tournaments.tuning.board_split import BoardSplit
from mazekit.tournaments.tuning.budget import Clock
from mazekit.tournaments.tuning.candidates import START, Candidates
from mazekit.tournaments.tuning.curves import curves
from mazekit.tournaments.tuning.page import tuning_page
from mazekit.tournaments.tuning.parameters import ParameterValues, typed
from mazekit.tournaments.tuning.recheck import SearchRecheck
from mazekit.tournaments.tuning.result import Tuning
from mazekit.tournaments.tuning.search import Search, Stage, optuna_version
from mazekit.tournaments.tuning.stages import BrokenPlayer, StagePlayer
from mazekit.tournaments.tuning.state import Request, TuningState, new_state, resumed_state
from mazekit.tournaments.tuning.text import generation_line, short_verdict

TUNED = "tuned"
_LEAST_GROWTH = 1.05
_EQUAL = Estimate(1.0, 1.0, 1.0)


class _TimeIsUp(Exception):
    pass


@contextmanager
def open_tuning(request: Request, settings: Settings, progress: Progress) -> Iterator["Tuner"]:
    """Its run begins with the start alone, and gains the best candidate when the search ends."""
    version = optuna_version()
    claim = Claim("tuning", settings, says_what_to_play=bool(request.template))
    earlier = claim.earlier
    if earlier:
        settings = settings.over(earlier.plan.as_settings())
        state = resumed_state(request, settings, earlier, progress)
    else:
        state = new_state(request, settings, progress)
        run_build_step(settings, progress)
    if state.optuna not in (None, version):
        progress.note(
            f"Note: the tuning was made with Optuna {state.optuna}, and this is {version}. "
            "Its games stay valid, but further candidates may differ."
        )
    candidates = Candidates(state, settings, progress)
    state.optuna, state.players = version, list(map(stored_entrant, candidates.players))
    seed = settings.seed
    if seed is None:
        seed = seed_of([*candidates.players, candidates.start], str(state.ranges))
    split = BoardSplit(state.board_sources(), seed)
    settings = _of_measurement(replace(candidates.settings, seed=seed), candidates.start, earlier)
    if not (earlier and earlier.plan.boards):
        boards, repeats = split.for_measurement(Clock(state.budget, 0).measured_games(0))
        settings = replace(settings.with_only(boards), games=repeats)
    # A resume stores nothing new until the player has passed its recheck.
    extras = None if earlier else msgspec.to_builtins(state)
    with start_run(draft_run(claim, settings, progress, extras), progress) as run:
        yield Tuner(run, state, split, candidates)


def _of_measurement(settings: Settings, start: Entrant, earlier: Manifest | None) -> Settings:
    """Those of the run that measures, but for its boards."""
    entrants = {START: start} | {each.name: each for each in (earlier.everyone if earlier else ())}
    return replace(
        settings.with_only(()),
        strategies=tuple(entrants[name] for name in (TUNED, START) if name in entrants),
        report=bool(earlier and settings.out and RunFolder(settings.out).report.exists()),
        luck=None,
        build=None,
    )


class Tuner:
    def __init__(
        self, run: ActiveRun, state: TuningState, split: BoardSplit, candidates: Candidates
    ) -> None:
        search = Search(candidates.parameters, candidates.start_values, split.seed, state.stages)
        self.active, self._progress = run, run.progress
        self._state, self._clock = state, Clock(state.budget, state.seconds)
        self._split, self._candidates, self._search = split, candidates, search
        self._player = StagePlayer(run.rounds, state.metric, state.luck, run.memory, run.progress)
        keep_sources(run.folder.path, candidates.players)
        if state.stages and run.settings.recheck is not False:
            SearchRecheck(state, split, candidates, self._player, run.progress).before_resuming()
        if state.stages and not state.measured:
            run.progress.note(f"Resuming: the search has played {search.played:,} games.")
        self._save()

    def run(self, tell_generations: bool = False) -> Tuning:
        if not self._state.measured:
            try:
                self._play_search(tell_generations)
            except BrokenPlayer:
                self.active.folder.clear()  # it holds no game, and may be a typing mistake
                raise
        best = self._search.best()
        self._play_measurement(best)
        tuning = self._result(best)
        self.active.finish(verdict=short_verdict(tuning))
        write_text(self.active.folder.tuning_page, tuning_page(tuning))
        return tuning

    def _play_search(self, tell_generations: bool) -> None:
        search, clock = self._search, self._clock
        with suppress(_TimeIsUp):
            while True:
                budget = clock.search_games(search.played)
                stage = search.next_stage(budget)
                if not stage:
                    break
                search.stages.append(self._played(stage, budget))
                self._save()
                if tell_generations and len(search.stages) % 2 == 0:
                    self._progress.note(generation_line(search, clock.spent))
        if tell_generations and len(search.stages) % 2:
            self._progress.note(generation_line(search, clock.spent))

    def _played(self, stage: Stage, budget: int) -> Stage:
        search, started, done = self._search, time.monotonic(), self._search.played

        def count(batch: BatchResult) -> None:
            nonlocal done
            done += batch.games
            self._progress.update(min(done, budget), budget)
            if search.stages and self._clock.is_search_overdue():
                raise _TimeIsUp

        entrants = [
            self._candidates.entrant(values, f"candidate {number}")
            for number, values in enumerate(stage.candidates, 1)
        ]
        games = self._split.for_search(sum(each.games for each in search.stages), stage.games)
        stage = self._player.play(stage, entrants, games, search.stages, count)
        self._clock.observe(stage.played, time.monotonic() - started)
        return stage

    def _play_measurement(self, best: ParameterValues) -> None:
        """On a budget in time, it grows until that is spent."""
        run, state, clock = self.active, self._state, self._clock
        run.enter(self._candidates.entrant(best, TUNED))
        self._measure(state.measured or clock.measured_games(0))
        while pending := run.results.count_pending():
            started = time.monotonic()
            run.play()
            clock.observe(pending, time.monotonic() - started)
            games = clock.measured_games(state.measured)
            if games > _LEAST_GROWTH * state.measured:
                self._measure(self._split.extending(games))
        self._save()

    def _measure(self, games: int) -> None:
        """Give each side so many games, besides any that the run has already."""
        plan, self._state.measured = self.active.manifest.plan, games
        boards, repeats = self._split.for_measurement(games)
        known = {entry.name for entry in plan.boards}
        more = [entry for entry in boards if entry.name not in known]
        self.active.extend(more, max(repeats, plan.games), self._stored_state())

    def _result(self, best: ParameterValues) -> Tuning:
        search, state, results = self._search, self._state, self.active.results
        plan, sides = results.plan, (0, 1)
        queries = [results.queries(side).astype(float) for side in sides]
        lost = [count_lost(results, side) for side in sides]
        runaways = [runaways_of(results, side) for side in sides]
        is_same = np.array_equal(queries[0], queries[1])
        meter = LuckMeter(self.active.workers, self._progress, exact=False)
        adjusted = None if is_same else adjusted_pair(results, meter, state.metric, state.luck)
        tuned, start = adjusted or queries
        groups = plan.groups.values()
        ratio = score_ratio(state.metric, SamplingDesign.of(plan), groups, tuned, start)
        score, start_score = scores(state.metric, groups, tuned, start)
        return Tuning(
            strategy=plan.entrants[0].spec,
            parameters=typed(best),
            mean_queries=float(queries[0].mean()),
            score=score,
            lost=lost[0],
            runaways=len(runaways[0]),
            most_failure_rate=self._most_failure_rate(runaways[0]),
            start_strategy=plan.entrants[1].spec,
            start_mean_queries=float(queries[1].mean()),
            start_score=start_score,
            start_lost=lost[1],
            start_runaways=len(runaways[1]),
            metric=state.metric,
            luck=bool(adjusted),
            ratio=_EQUAL if is_same else ratio,
            games=len(plan.boards) * plan.games,
            fresh_boards=self._split.has_fresh_boards,
            curves=curves(search, best, self._candidates.start_values),
            candidates=len(search.tried),
            losing_candidates=sum(bool(trial.losses) for trial in search.trials()),
            search_games=search.played,
            folder=self.active.folder.path,
        )

    def _most_failure_rate(self, runaways: Sequence[Runaway]) -> float:
        results = self.active.results
        has_failed = results.outcomes(0) != SOLVED_CODE
        for runaway in runaways:
            has_failed[runaway.row, runaway.repeat] = True
        are_boards_fixed = not self._split.has_fresh_boards
        return loss_rate(has_failed, results.plan.first_rows, are_boards_fixed).high or 1.0

    def _stored_state(self) -> object:
        self._state.stages, self._state.seconds = self._search.stages, round(self._clock.spent, 3)
        return msgspec.to_builtins(self._state)

    def _save(self) -> None:
        self.active.remember(self._stored_state())
