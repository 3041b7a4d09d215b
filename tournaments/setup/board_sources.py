"""From files and folders to boards with names of their own."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import STDIN
from mazekit.game.board import Board
from mazekit.game.board_file import read_board
from mazekit.generators.suites import NamedBoard, named
from mazekit.progress import Progress

_BOARD_SUFFIXES = (".txt", ".in", ".interaction")


def load_boards(sources: Sequence[Path | Board], progress: Progress) -> list[NamedBoard]:
    paths = [file for s in sources if isinstance(s, Path) for file in _files_of(s, progress)]
    paths = list({os.path.normpath(path.absolute()): path for path in paths}.values())
    given = [source for source in sources if isinstance(source, Board)]
    return [
        *(named(name, read_board(path)) for name, path in zip(_names(paths), paths, strict=True)),
        *(named(f"board-{index:03}", board) for index, board in enumerate(given)),
    ]


def _files_of(source: Path, progress: Progress) -> list[Path]:
    if not source.is_dir():
        return [source]
    try:
        entries = [path for path in source.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"{source}: cannot read it: {error.strerror}") from None
    files = [path for path in entries if path.suffix.lower() in _BOARD_SUFFIXES]
    wanted = ", ".join(_BOARD_SUFFIXES)
    if not files:
        raise InputError(f"{source}: no board files ({wanted}) in this folder")
    if others := sorted(set(entries) - set(files)):
        skipped = others[0].name + f" and {len(others) - 1} more" * (len(others) > 1)
        progress.note(f"{source}: skipped {skipped}; a board's name ends in one of {wanted}")
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name), path.name


def _names(paths: Sequence[Path]) -> list[str]:
    """Each file's stem; where stems clash, its name, and then its path."""
    names = ["stdin" if str(path) == STDIN else path.stem for path in paths]
    for longer in (lambda p: p.name, lambda p: "/".join(p.absolute().parts[-2:]), Path.as_posix):
        uses = Counter(names)
        names = [longer(p) if uses[n] > 1 else n for n, p in zip(names, paths, strict=True)]
    return [name if name.isprintable() else ascii(name)[1:-1] for name in names]
