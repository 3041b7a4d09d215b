"""A project: a folder whose `maze.yaml` names a solution."""

import os
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from mazekit.files import as_typed
from mazekit.players.entrants.entrant import Entrant
from mazekit.progress import Silent
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.project.history import Conditions, newest_run, player_of
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.plan import chosen_boards
from mazekit.tournaments.setup.settings import PROJECT_FILE, Settings
from mazekit.tournaments.storage.manifest import RunKind
from mazekit.tournaments.storage.migrations import MANIFEST_FILES

Work = RunKind | Literal["game"]

_ONLY_FOR_TOURNAMENTS = (
    *("strategies", "submissions", "games", "out", "label", "luck", "fail_fast"),
    *("baseline", "exact", "loss_tolerance"),
)
_SAID_BY_A_STORED_RUN = (
    *("strategies", "submissions", "games", "seed", "label"),
    *("max_queries", "time_limit", "memory_limit"),
    *("metric", "margin", "max_games", "max_loss_rate"),
)


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    solution: Entrant

    @cached_property
    def own_settings(self) -> Settings:
        """Those of a plain `maze tournament`, which takes what they leave out from the baseline."""
        baseline = self.settings.baseline
        if baseline and baseline.is_file():
            return Baseline(baseline, self.solution).filled(self.settings, Silent())
        return self.settings

    @cached_property
    def conditions(self) -> Conditions:
        settings = self.own_settings
        if settings.kinds:  # one board names a group as well as a thousand
            settings = replace(settings, count=1)
        return Conditions.of(chosen_boards(settings, Silent()).boards, settings.limits)

    def is_solution(self, entrant: Entrant) -> bool:
        """In any version."""
        return player_of(entrant) == player_of(self.solution)

    def under(self, flags: Settings, kind: Work) -> Settings:
        """The flags over the project's settings. A resume without `out` takes the newest run."""
        own = self.settings
        if kind != "tournament":
            own = own.without(*_ONLY_FOR_TOURNAMENTS)
        if kind in ("duel", "tuning"):  # their seed follows from their players
            own = own.without("seed")
        if kind == "game" or not flags.resume:
            return flags.over(own)
        out = flags.over(own).out or newest_run(self.folder, kind)
        if any((out / name).exists() for name in MANIFEST_FILES):
            own = own.with_only(()).without(*_SAID_BY_A_STORED_RUN)
        return replace(flags.over(own), out=out)


def project_in(folder: Path) -> Project | None:
    """None if it has no such file, or that is a config without the key `solution`."""
    folder = as_typed(folder)
    if not os.path.lexists(folder / PROJECT_FILE):
        return None
    settings = read_config(folder / PROJECT_FILE)
    return Project(folder, settings, settings.solution) if settings.solution else None


def project_of(settings: Settings) -> Project | None:
    """The one that a command works in."""
    return project_in(settings.solution.folder) if settings.solution else None
