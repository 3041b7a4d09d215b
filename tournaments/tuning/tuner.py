"""The story of a tuning: check it, search, and measure the winner in an ordinary run."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.game.result_arrays import SOLVED_CODE
from mazekit.progress import Progress
from mazekit.tournaments.analysis.metric import score_ratio
from mazekit.tournaments.analysis.statistics import SamplingDesign
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.rounds import Rounds, open_workers
from mazekit.tournaments.reports.pages.tuning import PAGE_FILE, PAGE_TITLE, tuning_page
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.claim import Claim
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.tournament import open_tournament
from mazekit.tournaments.tuning.candidates import Candidates
from mazekit.tournaments.tuning.lineup import Lineup
from mazekit.tournaments.tuning.parameters import Choices, Values, parse_range, typed
from mazekit.tournaments.tuning.proposals import require_optuna
from mazekit.tournaments.tuning.request import Request, refuse_changes, requested_state
from mazekit.tournaments.tuning.result import Tuning, curves
from mazekit.tournaments.tuning.search import Search, search_budget
from mazekit.tournaments.tuning.stages import StagePlayer
from mazekit.tournaments.tuning.state import STATE_FILE, STATE_START, State, read_state

_TUNED, _START = _NAMES = "tuned", "start"


@contextmanager
def open_tuning(
    request: Request, settings: Settings, progress: Progress, resume: bool, overwrite: bool
) -> Iterator["Tuner"]:
    """Check everything, and only then touch the folder."""
    require_optuna()
    claim = Claim(
        _TuningContents(),
        settings.out,
        resume=resume,
        overwrite=overwrite,
        says_what_to_play=bool(request.template),
    )
    state = requested_state(request, settings, claim.earlier, progress)
    with ExitStack() as searching:
        tuner = Tuner(state, settings, progress, searching)
        tuner.claim_folder(claim)
        yield tuner


class Tuner:
    def __init__(
        self, state: State, settings: Settings, progress: Progress, searching: ExitStack
    ) -> None:
        """`searching` holds the workers and the folder's lock, until the measurement takes over."""
        self._state, self._settings, self._progress = state, settings, progress
        self._searching = searching
        parameters = [
            parse_range(name, given) if isinstance(given, str) else Choices.of(name, given)
            for name, given in state.ranges.items()
        ]
        self._lineup = Lineup(state.sources, state.seed)
        boards = self._lineup.examples()
        self._candidates = Candidates(
            state.template, parameters, state.start, Path(state.folder), boards, progress
        )
        changed = self._candidates.changes_since(state.fingerprints)
        refuse_changes([f"{label} has changed" for label in changed])
        state.fingerprints = self._candidates.fingerprints
        start, budget = self._candidates.start_values, search_budget(state.budget)
        self._search = Search(parameters, start, budget, state.seed, state.stages)
        workers = searching.enter_context(open_workers(settings.jobs, settings.scheduler, progress))
        self._rounds = Rounds(workers, state.seed, state.limits)

    def claim_folder(self, claim: Claim[State]) -> None:
        self.folder = self._searching.enter_context(claim.held())
        if not claim.earlier:
            self._clear_result()
        self._save()

    @property
    def has_played(self) -> bool:
        return bool(self._search.stages)

    def run(self) -> Tuning:
        self._play_search()
        self._searching.close()
        search, state, winner = self._search, self._state, self._search.best()
        results = self._measure(winner)
        plan = results.plan
        tuned, start = (results.queries(at).astype(float) for at in range(2))
        lost = [int(np.count_nonzero(results.outcomes(at) != SOLVED_CODE)) for at in range(2)]
        effects = curves(search, winner)
        tuning = Tuning(
            strategy=plan.entrants[0].spec,
            parameters=typed(winner),
            mean_queries=float(tuned.mean()),
            start_strategy=plan.entrants[1].spec,
            start_mean_queries=float(start.mean()),
            metric=state.metric,
            ratio=score_ratio(
                state.metric, SamplingDesign.of(plan), plan.groups.values(), tuned, start
            ),
            effects={curve.parameter.name: curve.effect for curve in effects},
            games=tuned.size,
            lost=lost[0],
            start_lost=lost[1],
            fresh_boards=self._lineup.has_fresh_boards,
            candidates=len(search.tried),
            search_games=search.played,
            folder=self.folder.path,
        )
        write_text(self.folder.path / PAGE_FILE, tuning_page(tuning, effects, winner, search.tried))
        return tuning

    def _play_search(self) -> None:
        search, progress, budget = self._search, self._progress, search_budget(self._state.budget)
        player = StagePlayer(self._rounds, self._state.metric, progress)
        if done := search.played:
            progress.note(f"Resuming: the search has played {done:,} of its {budget:,} games.")

        def count(batch: BatchResult) -> None:
            nonlocal done
            done += batch.games
            progress.update(min(done, budget), budget)

        while stage := search.next_stage():
            self._clear_result()  # of a smaller budget
            entrants = [
                self._candidates.entrant(values, f"candidate {number}")
                for number, values in enumerate(stage.candidates, 1)
            ]
            games = self._lineup.for_search(sum(s.games for s in search.stages), stage.games)
            scores, played = player.play(entrants, games, not search.stages, count)
            search.stages.append(stage._replace(scores=scores, played=played))
            self._save()

    def _measure(self, winner: Values) -> Results:
        state, candidates = self._state, self._candidates
        for label in candidates.changes_since(state.fingerprints):
            raise InputError(f"{label} changed during the tuning")
        boards, games = self._lineup.for_measurement(
            (state.budget - search_budget(state.budget)) // 2
        )
        entrants = candidates.entrant(winner, _TUNED), candidates.start
        given = self._settings
        settings = replace(
            given.over(state.terms()).with_only(boards),
            strategies=entrants,
            games=games,
            out=self.folder.path,
            report=False,
        )
        resumes = self.folder.manifest.exists()
        if resumes:
            plan = self.folder.read_manifest().plan
            specs = [entrant.spec for entrant in entrants]
            resumes = (plan.games, len(plan.boards)) == (games, len(boards))
            resumes &= [entrant.spec for entrant in plan.entrants] == specs
        with open_tournament(settings, self._progress, resumes, not resumes) as tournament:
            tournament.run()
            return tournament.results

    def _save(self) -> None:
        self._state.stages = list(self._search.stages)
        self._state.save(self.folder.path / STATE_FILE)

    def _clear_result(self) -> None:
        for file in (*self.folder.own_files(), self.folder.path / PAGE_FILE):
            file.unlink(missing_ok=True)


class _TuningContents:
    def is_taken(self, folder: RunFolder) -> bool:
        state_file = folder.path / STATE_FILE
        for file, mark in ((state_file, STATE_START), (folder.path / PAGE_FILE, PAGE_TITLE)):
            if file.exists() and not (file.is_file() and mark in file.read_bytes()[:4096]):
                raise InputError(f"{file} is not from maze, and a tuning would replace it; move it")
        # One that ended before its first stage has nothing to lose, and may be a typing mistake.
        return _has_stages(state_file) or bool(folder.own_files())

    def read(self, folder: RunFolder) -> State:
        state = read_state(folder.path / STATE_FILE)
        if folder.manifest.exists():
            names = tuple(entrant.name for entrant in folder.read_manifest().everyone)
            if names != _NAMES:
                raise InputError(
                    f"{folder.path} now holds another run, which the tuning would replace"
                )
        return state

    def is_same(self, one: State, other: State) -> bool:
        return one.stages == other.stages


def _has_stages(state_file: Path) -> bool:
    try:
        return bool(read_state(state_file).stages)
    except InputError:
        return state_file.exists()
