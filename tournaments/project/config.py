"""A project: a folder whose `maze.yaml` names a solution."""

import os
from dataclasses import replace
from pathlib import Path

from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.settings import Settings


def read_project(path: Path) -> Settings | None:
    """None if there is no such file, or it is a config without the key `solution`."""
    if not os.path.lexists(path):
        return None
    project = read_config(path)
    return project if project.solution else None


def for_a_stored_run(project: Settings) -> Settings:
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


def for_other_commands(project: Settings) -> Settings:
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
