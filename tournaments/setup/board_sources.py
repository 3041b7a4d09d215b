"""From files, folders and patterns to boards with names of their own."""

import contextlib
import glob
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import STDIN
from mazekit.game.board import Board
from mazekit.game.board_file import read_boards
from mazekit.generators.suites import NamedBoard, named
from mazekit.progress import Progress, Silent

BoardSource = Path | Board | NamedBoard

_BOARD_SUFFIXES = (".txt", ".in", ".interaction")


def load_boards(sources: Sequence[BoardSource], progress: Progress) -> list[NamedBoard]:
    paths = [file for s in sources if isinstance(s, Path) for file in _files_of(s, progress)]
    given = [source for source in sources if isinstance(source, Board)]
    return [
        *(entry for name, path in _named_files(paths) for entry in _boards_in(path, name)),
        *(named(f"board-{index:03}", board) for index, board in enumerate(given)),
        *(source for source in sources if isinstance(source, NamedBoard)),
    ]


def boards_still_at(sources: Sequence[Path]) -> list[NamedBoard]:
    """As `load_boards`, but passing over whatever has gone or is no board any more."""
    paths, boards = [], []
    for source in sources:
        with contextlib.suppress(InputError):
            paths += [file for file in _files_of(source, Silent()) if file.is_file()]
    for name, path in _named_files(paths):
        with contextlib.suppress(InputError):
            boards += _boards_in(path, name)
    return boards


def is_present(source: Path) -> bool:
    return source.exists() or bool(_matches(source))


def _boards_in(path: Path, name: str) -> list[NamedBoard]:
    boards = read_boards(path)
    if len(boards) == 1:
        return [named(name, boards[0])]
    return [named(f"{name}-{index:03}", board) for index, board in enumerate(boards)]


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
    try:
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}") from None
    files = [path for path in entries if path.suffix.lower() in _BOARD_SUFFIXES]
    wanted = ", ".join(_BOARD_SUFFIXES)
    if not files:
        raise InputError(f"{folder}: no board files ({wanted}) in this folder")
    if others := sorted(set(entries) - set(files)):
        skipped = others[0].name + f" and {len(others) - 1} more" * (len(others) > 1)
        progress.note(f"{folder}: skipped {skipped}; a board's name ends in one of {wanted}")
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)), str(path)


def _named_files(paths: Sequence[Path]) -> list[tuple[str, Path]]:
    """Each file once, under its stem; where stems clash, its name, and then its path."""
    paths = list({os.path.normpath(path.absolute()): path for path in paths}.values())
    names = ["stdin" if str(path) == STDIN else path.stem for path in paths]
    for longer in (lambda p: p.name, lambda p: "/".join(p.absolute().parts[-2:]), Path.as_posix):
        uses = Counter(names)
        names = [longer(p) if uses[n] > 1 else n for n, p in zip(names, paths, strict=True)]
    return [
        (n if n.isprintable() else ascii(n)[1:-1], p) for n, p in zip(names, paths, strict=True)
    ]
