"""From files, folders and patterns to boards with names of their own."""

import contextlib
import glob
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import STDIN, trying_to
from mazekit.game.board import Board
from mazekit.game.board_file import read_boards
from mazekit.generators.suites import NamedBoard, named
from mazekit.progress import Progress, Silent

BOARD_SUFFIXES = (".txt", ".in", ".interaction")


class FamilyPath(NamedTuple):
    """`--boards NAME=PATH`"""

    family: str
    path: Path


BoardSource = Path | FamilyPath | Board | NamedBoard


def path_in(source: object) -> Path | None:
    """Where an item of `boards` reads from, if it does."""
    if isinstance(source, FamilyPath):
        return source.path
    return source if isinstance(source, Path) else None


def load_boards(sources: Sequence[BoardSource], progress: Progress) -> list[NamedBoard]:
    places = [FamilyPath("", s) if isinstance(s, Path) else s for s in sources]
    files = [
        FamilyPath(place.family, file)
        for place in places
        if isinstance(place, FamilyPath)
        for file in _files_of(place.path, progress)
    ]
    read = [entry for name, file in _named_files(files) for entry in _boards_in(file, name)]
    given = [source for source in sources if isinstance(source, Board)]
    return [
        *read,
        *(named(f"board-{index:03}", board) for index, board in enumerate(given)),
        *(source for source in sources if isinstance(source, NamedBoard)),
    ]


def boards_still_at(sources: Sequence[Path]) -> list[NamedBoard]:
    """As `load_boards`, but passing over whatever has gone or is no board any more."""
    files, boards = [], []
    for source in sources:
        with contextlib.suppress(InputError):
            files += [FamilyPath("", f) for f in _files_of(source, Silent()) if f.is_file()]
    for name, file in _named_files(files):
        with contextlib.suppress(InputError):
            boards += _boards_in(file, name)
    return boards


def is_present(source: Path) -> bool:
    return os.path.lexists(source) or bool(_matches(source))


def _boards_in(file: FamilyPath, name: str) -> list[NamedBoard]:
    boards = read_boards(file.path)
    if len(boards) == 1:
        return [named(name, boards[0], family=file.family)]
    return [named(f"{name}-{at:03}", board, family=file.family) for at, board in enumerate(boards)]


def _files_of(source: Path, progress: Progress) -> list[Path]:
    if source.is_dir():
        return _files_in(source, progress)
    if source.exists() or not set(str(source)) & set("*?["):
        return [source]
    if not (matches := _matches(source)):
        raise InputError(f"{source}: no file matches this pattern")
    return [file for match in matches for file in _files_of(match, progress)]


def _matches(pattern: Path) -> list[Path]:
    """The part of it that exists is no pattern, even if a folder has brackets in its name."""
    base = next((parent for parent in pattern.parents if parent.is_dir()), Path())
    found = glob.glob(str(pattern.relative_to(base)), root_dir=base, recursive=True)  # noqa: PTH207
    return sorted((base / name for name in found), key=_natural_order)


def _files_in(folder: Path, progress: Progress) -> list[Path]:
    if tests := _tests_of_package(folder):
        return tests
    with trying_to("read it", folder):
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
    files = [path for path in entries if path.suffix.lower() in BOARD_SUFFIXES]
    wanted = ", ".join(BOARD_SUFFIXES)
    if not files:
        raise InputError(f"{folder}: no board files ({wanted}) in this folder")
    # An adversarial search and a package keep these beside each board.
    companions = {file.with_suffix(suffix) for file in files for suffix in (".yaml", ".ans")}
    if others := sorted(set(entries) - set(files) - companions):
        skipped = others[0].name + (f" and {len(others) - 1} more" if others[1:] else "")
        progress.note(f"{folder}: skipped {skipped}; a board's name ends in one of {wanted}")
    return sorted(files, key=_natural_order)


def _tests_of_package(folder: Path) -> list[Path]:
    """For a problem package, its `data` or `data/secret`. A scored one has a folder a group."""
    here = folder.absolute()
    if (here / "problem.yaml").is_file():
        folder /= "data"
    elif not (here.name == "data" and (here.parent / "problem.yaml").is_file()):
        is_secret = here.parts[-2:] == ("data", "secret")
        return sorted(folder.rglob("*.in"), key=_natural_order) if is_secret else []
    tests = [test for part in ("sample", "secret") for test in (folder / part).rglob("*.in")]
    return sorted(tests, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), str(path)


def _named_files(files: Sequence[FamilyPath]) -> list[tuple[str, FamilyPath]]:
    """Each file once a family, under its stem; where those clash, under ever more of its path."""
    files = list({(f.family, os.path.normpath(f.path.absolute())): f for f in files}.values())
    names = ["stdin" if str(file.path) == STDIN else file.path.stem for file in files]
    for longer in (
        lambda file: file.path.name,
        lambda file: "/".join(file.path.absolute().parts[-2:]),
        lambda file: file.path.as_posix(),
        lambda file: f"{file.family}={file.path.as_posix()}".removeprefix("="),
    ):
        uses = Counter(names)
        names = [longer(f) if uses[n] > 1 else n for n, f in zip(names, files, strict=True)]
    return [
        (n if n.isprintable() else ascii(n)[1:-1], f) for n, f in zip(names, files, strict=True)
    ]
