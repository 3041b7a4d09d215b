"""A new project: a working solution to start from, and its `maze.yaml`."""

from importlib import resources
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import write_text

STARTERS = {"cpp": "sol.cpp", "python": "sol.py", "java": "sol.java", "rust": "sol.rs"}
PROJECT_FILE = "maze.yaml"


def start_project(folder: Path, language: str) -> list[Path]:
    """The files that it wrote. A solution that is there stays, and becomes the project's."""
    solution, config = folder / STARTERS[language], folder / PROJECT_FILE
    if config.exists():
        raise InputError(f"{config} exists already; edit its `solution:`, or name another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot write there: {error.strerror}") from None
    files = [config] if solution.exists() else [solution, config]
    for file in files:
        text = (resources.files(__name__) / "templates" / file.name).read_text(encoding="utf-8")
        write_text(file, text.replace("{solution}", solution.name))
    return files
