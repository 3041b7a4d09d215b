"""What a command takes from the project in the current folder, where it is not told otherwise."""

from dataclasses import replace
from pathlib import Path

import click

from mazekit.errors import InputError, printable
from mazekit.tournaments.setup.settings import Settings

PROJECT_FILE = Path("maze.yaml")


def current_project() -> Settings | None:
    """It says so, if there is one."""
    if not PROJECT_FILE.is_file():  # without one, no command waits for the YAML reader
        return None
    from mazekit.tournaments.project.config import read_project

    if project := read_project(PROJECT_FILE):
        assert project.solution
        click.echo(
            printable(f"Using {PROJECT_FILE}; the solution is {project.solution.name}."), err=True
        )
    return project


def in_project(flags: Settings, kind: str, resume: bool = False) -> Settings:
    """`kind` is tournament, duel, tuning or game. A resume without `--out` takes its newest run."""
    if not (project := current_project()):
        return flags
    from mazekit.tournaments.project.config import for_a_stored_run, for_other_commands

    if kind != "tournament":
        project = for_other_commands(project)
    settings = flags.over(project)
    if not resume:
        return settings
    out = settings.out or newest_run(kind)
    is_stored = any((out / name).exists() for name in ("run.json", "tuning.json"))
    return replace(flags.over(for_a_stored_run(project)) if is_stored else settings, out=out)


def newest_run(kind: str) -> Path:
    from mazekit.progress import Silent
    from mazekit.tournaments.project.history import past_runs

    if kind == "tuning" and (
        files := [*Path().glob("*/tuning.json"), *Path().glob("*/*/tuning.json")]
    ):
        return max(files, key=lambda file: file.stat().st_mtime).parent  # it may have no run yet
    if not (runs := [run for run in past_runs(Path(), Silent()) if run.kind == kind]):
        raise InputError(f"this project has no {kind} to resume; name its folder with --out")
    return runs[-1].folder
