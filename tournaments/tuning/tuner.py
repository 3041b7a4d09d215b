"""The story of a tuning: check it, search, and measure the best candidate in an ordinary run."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.progress import Progress
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds, open_workers
from mazekit.tournaments.run import Tournament, open_tournament
from mazekit.tournaments.setup.entrant_settings import run_build_step
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.claim import Claim
from mazekit.tournaments.storage.stored_entrants import check_sources_folder, drop_sources
from mazekit.tournaments.tuning.budget import Clock
from mazekit.tournaments.tuning.candidates import Candidates
from mazekit.tournaments.tuning.curves import curves
from mazekit.tournaments.tuning.lineup import Lineup
from mazekit.tournaments.tuning.measurement import TUNED, has_added_games, measurement_of
from mazekit.tournaments.tuning.page import tuning_page
from mazekit.tournaments.tuning.parameters import ParameterValues, parameters_of, typed
from mazekit.tournaments.tuning.proposals import optuna_version
from mazekit.tournaments.tuning.recheck import recheck
from mazekit.tournaments.tuning.request import Request, refuse_changes, requested_state
from mazekit.tournaments.tuning.result import Generation, Tuning
from mazekit.tournaments.tuning.search import Search, Stage
from mazekit.tournaments.tuning.stages import StagePlayer
from mazekit.tournaments.tuning.state import TuningState
from mazekit.tournaments.tuning.stored import PAGE_FILE, TuningContents, drop_measurement, save
from mazekit.tournaments.tuning.text import short_verdict

_LEAST_GROWTH = 1.05


class _TimeIsUp(Exception):
    pass


@contextmanager
def open_tuning(
    request: Request, settings: Settings, progress: Progress, resume: bool, overwrite: bool
) -> Iterator["Tuner"]:
    """Check everything, and only then touch the folder."""
    version = optuna_version()
    claim = Claim(
        TuningContents(),
        settings.out,
        resume=resume,
        overwrite=overwrite,
        says_what_to_play=bool(request.template),
    )
    state = requested_state(request, settings, claim.earlier, progress)
    if state.optuna_version not in (None, version):
        progress.note(
            f"Note: the tuning was made with Optuna {state.optuna_version}, and this is {version}. "
            "Its games stay valid, but further candidates may differ."
        )
    state.optuna_version = version
    if not claim.earlier:
        run_build_step(settings, progress)
    elif settings.sandbox is None:
        settings = replace(settings, sandbox=any(each.is_sandboxed for each in state.players))
    with ExitStack() as searching:
        yield Tuner(state, claim, settings, progress, searching)


class Tuner:
    def __init__(
        self,
        state: TuningState,
        claim: Claim[TuningState],
        settings: Settings,
        progress: Progress,
        searching: ExitStack,
    ) -> None:
        """`searching` holds the workers and the folder's lock, until the measurement takes over."""
        self._state, self._settings, self._progress = state, settings, progress
        self._searching, self._clock = searching, Clock(state.budget, state.seconds)
        parameters = parameters_of(state.ranges)
        self._lineup = Lineup(state.sources, state.seed)
        self._candidates = Candidates(
            state, settings, parameters, self._lineup.examples(), progress
        )
        changed = self._candidates.changes_since(state.players)
        refuse_changes([f"{label} has changed" for label in changed])
        state.players = self._candidates.players
        self._search = Search(parameters, self._candidates.start_values, state.seed, state.stages)
        workers = searching.enter_context(open_workers(settings.jobs, settings.scheduler, progress))
        rounds = Rounds(workers, state.seed, state.limits)
        self._player = StagePlayer(rounds, state.metric, state.luck, progress)

        self.folder = searching.enter_context(claim.held())
        check_sources_folder(self.folder.path, state.players)
        if claim.earlier:
            self._go_on_from(claim.earlier)
        else:
            drop_measurement(self.folder)
            drop_sources(self.folder.path)
            self.folder.first_command.unlink(missing_ok=True)
        self._save()

    def run(self, on_generation: Callable[[Generation], None] = lambda _: None) -> Tuning:
        if not self._state.measured:
            self._play_search(on_generation)
        best = self._search.best()
        with self._measurement(best) as tournament:
            self._play_measurement(tournament)
            tuning = self._result(tournament, best)
            tournament.remember("conclusion", {"kind": "tuning", "verdict": short_verdict(tuning)})
            tournament.finish()
            write_text(self.folder.path / PAGE_FILE, tuning_page(tuning))
        return tuning

    def _go_on_from(self, earlier: TuningState) -> None:
        state, progress = self._state, self._progress
        is_extended = state.budget != earlier.budget
        if has_added_games(self.folder, earlier, self._lineup) and is_extended:
            raise InputError(
                f"cannot extend the search: a tournament has added games in {self.folder.path}, "
                "which a new measurement would replace. Resume it as it is, or use a new --out"
            )
        if state.folder != Path.cwd():
            progress.note(
                f"The template's paths start from {state.folder}, where the tuning began."
            )
        if self._settings.recheck is not False:
            recheck(state, self._lineup, self._candidates.entrant, self._player, progress)
        if is_extended:
            drop_measurement(self.folder)
            state.measured = 0
        if not state.measured:
            progress.note(f"Resuming: the search has played {self._search.played:,} games.")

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

    def _measurement(self, best: ParameterValues) -> AbstractContextManager[Tournament]:
        state, candidates = self._state, self._candidates
        for player in state.players:
            player.check_unchanged()
        state.measured = state.measured or self._clock.measured_games(0)
        self._save()
        self._searching.close()
        boards, repeats = self._lineup.for_measurement(state.measured)
        if self.folder.manifest.exists():
            repeats = max(repeats, self.folder.read_manifest().plan.games)
        settings = replace(
            self._settings.over(state.terms()).with_only(boards),
            strategies=(candidates.entrant(best, TUNED), candidates.start),
            games=repeats,
            out=self.folder.path,
            report=self.folder.report.exists(),
            luck=None,
            solution=None,
            build=None,
        )
        return open_tournament(settings, self._progress, resume=True)

    def _play_measurement(self, tournament: Tournament) -> None:
        """On a budget in time, it grows until that is spent."""
        state, clock = self._state, self._clock
        while pending := tournament.results.count_pending():
            started = time.monotonic()
            tournament.play()
            clock.observe(pending, time.monotonic() - started)
            if (games := clock.measured_games(state.measured)) > _LEAST_GROWTH * state.measured:
                state.measured = self._lineup.extending(games)
                self._save()
                boards, repeats = self._lineup.for_measurement(state.measured)
                tournament.extend(boards[len(tournament.results.plan.boards) :], repeats)
        self._save()

    def _result(self, tournament: Tournament, best: ParameterValues) -> Tuning:
        search, state, plan = self._search, self._state, tournament.results.plan
        tuned, start, ratio, luck = measurement_of(tournament, state.metric, state.luck)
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
            folder=self.folder.path,
        )

    def _save(self) -> None:
        self._state.stages, self._state.seconds = list(self._search.stages), self._clock.spent
        save(self._state, self.folder)
