"""The project in the current folder, from which a command takes what it is not told."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mazekit.errors import printable
from mazekit.players.starters import PROJECT_FILE
from mazekit.tournaments.setup.settings import Settings

if TYPE_CHECKING:
    from mazekit.tournaments.project.project import Project, Work


def current_project() -> "Project | None":
    """It says so, if there is one."""
    if not os.path.lexists(PROJECT_FILE):  # without one, no command waits for the YAML reader
        return None
    from mazekit.tournaments.project.project import project_in

    if project := project_in(Path()):
        note = f"Using {PROJECT_FILE}; the solution is {project.solution.name}."
        click.echo(printable(note), err=True)
    return project


def in_project(flags: Settings, kind: "Work", resume: bool = False) -> Settings:
    project = current_project()
    return project.under(flags, kind, resume) if project else flags
