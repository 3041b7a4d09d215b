"""Stored runs."""

import json
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazekit.api.arguments import PathLike, path_of
from mazekit.api.games import Game
from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import OUTCOMES
from mazekit.tournaments.analysis.leaderboard import Leaderboard, ranked_by_duel
from mazekit.tournaments.analysis.standing import BOARD_COLUMNS, GAME_COLUMNS
from mazekit.tournaments.ranking.summary import summarize
from mazekit.tournaments.setup.settings import checked_argument
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.games import stored_game


class Run:
    """A run's folder, finished or not. `open_run` makes one."""

    def __init__(self, folder: RunFolder) -> None:
        manifest = folder.read_manifest()
        self._folder, self._results = folder, folder.read_everything()
        self.strategies = tuple(manifest.plan.names)
        self.boards: dict[str, Board] = {entry.name: entry.board for entry in manifest.plan.boards}
        self.seed = manifest.plan.seed
        origin = manifest.origin
        self.started, self.label, self.commit = origin.started, origin.label, origin.commit

    @cached_property
    def games(self) -> dict[str, NDArray[Any]]:
        """The columns of `games.csv`, for the games that were played: `pandas.DataFrame(games)`."""
        results, plan, entrants = self._results, self._results.plan, range(len(self.strategies))
        is_played = np.array([results.is_played(entrant) for entrant in entrants])
        entrant, row, repeat = np.nonzero(is_played)
        outcomes = np.array([results.outcomes(entrant) for entrant in entrants])[is_played]
        of_games = (
            np.array(self.strategies, object)[entrant],
            np.array(list(self.boards), object)[row],
            repeat,
            np.array([results.queries(e) for e in entrants], np.int64)[is_played],
            np.array([outcome.value for outcome in OUTCOMES], object)[outcomes],
        )
        columns: dict[str, NDArray[Any]] = dict(zip(GAME_COLUMNS, of_games, strict=True))
        for key, column in BOARD_COLUMNS.items():
            values = [column(entry) for entry in plan.boards]
            columns[key] = np.array(values, object if isinstance(values[0], str) else None)[row]
        return columns

    @cached_property
    def leaderboard(self) -> Leaderboard:
        """An `InputError` if the run is unfinished."""
        folder = self._folder
        board = summarize(folder, folder.read_manifest(), folder.read_results()).leaderboard
        if not folder.duel.exists():
            return board
        duel = json.loads(folder.duel.read_bytes())
        return ranked_by_duel(board, {"a": duel["a"], "b": duel["b"]}.get(duel["verdict"]))

    def game(self, strategy: str, board: str, repeat: int = 0) -> Game:
        plan, repeat = self._results.plan, checked_argument("repeat", repeat)
        stored = stored_game(
            self._results, plan.entrant_index(strategy), plan.row_of(board), repeat
        )
        if stored is None:
            raise InputError(f"the run has no repeat {repeat} of {strategy} on {board}")
        title = f"{strategy} on {board}"
        return Game(stored.board, stored.result, title, stored.seeds.dice_key, stored.choices())

    def __repr__(self) -> str:
        return f"<Run {self._folder.path}: {', '.join(self.strategies)}>"


def open_run(path: PathLike) -> Run:
    return Run(RunFolder(path_of("path", path)))
