"""A new project: a working solution to start from, and its `maze.yaml`."""

from importlib import resources
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import make_folder, trying_to, write_text
from mazekit.tournaments.setup.settings import PROJECT_FILE

TEMPLATES = resources.files("mazekit.tournaments.project") / "templates"
STARTERS = {"cpp": "sol.cpp", "python": "sol.py", "java": "sol.java", "rust": "sol.rs"}


def start_project(folder: Path, language: str) -> list[Path]:
    """The files that it wrote. A solution that is there stays, and becomes the project's."""
    solution, config = folder / STARTERS[language], folder / PROJECT_FILE
    if config.exists():
        raise InputError(f"{config} exists already; edit its `solution:`, or name another folder")
    make_folder(folder)
    files = [config] if solution.exists() else [solution, config]
    for file in files:
        text = (TEMPLATES / file.name).read_text(encoding="utf-8")
        write_text(file, text.replace("{solution}", solution.name))
    return [*files, *_ignore_runs(folder / ".gitignore")]


def _ignore_runs(path: Path) -> list[Path]:
    """A file that is there keeps its own lines."""
    with trying_to("write it", path), path.open("a+b") as file:
        file.seek(0)
        text = file.read()
        if b"runs" in (line.strip(b" /") for line in text.splitlines()):
            return []
        file.write(b"/runs/\n" if text.endswith(b"\n") or not text else b"\n/runs/\n")
    return [path]
