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

Work = RunKind | Literal["game"]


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
        own = self.settings if kind == "tournament" else _for_other_commands(self.settings)
        if kind in ("duel", "tuning"):  # their seed follows from their players
            own = replace(own, seed=None)
        settings = flags.over(own)
        if kind == "game" or not flags.resume:
            return settings
        out = settings.out or newest_run(self.folder, kind, Silent())
        is_stored = any((out / name).exists() for name in ("run.json", "tuning.json"))
        return replace(flags.over(_for_a_stored_run(own)) if is_stored else settings, out=out)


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


def _for_a_stored_run(project: Settings) -> Settings:
    """What is left once the run says who plays which games."""
    return replace(
        project.with_only(()),
        strategies=None,
        submissions=None,
        games=None,
        seed=None,
        max_queries=None,
        time_limit=None,
        memory_limit=None,
        label=None,
        metric=None,
        margin=None,
        max_games=None,
        max_loss_rate=None,
    )


def _for_other_commands(project: Settings) -> Settings:
    """What a duel, a tuning or a game shares with the project's tournaments."""
    return replace(
        project,
        strategies=None,
        submissions=None,
        games=None,
        out=None,
        label=None,
        baseline=None,
        exact=None,
        loss_tolerance=None,
        luck=None,
        fail_fast=None,
    )
