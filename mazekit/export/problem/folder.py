"""Writing a package into a folder, without losing anything that an export did not write."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from mazekit.errors import InputError
from mazekit.files import digest_of, make_folder, remove_ours, set_aside, write_text
from mazekit.game.board import Board
from mazekit.game.board_file import read_board

RECORD = "exported-files.json"
"""Holds the digest of each file as it was written, so that the next export knows its own."""


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that cannot take a package, before the work of making one."""
    nearest = next(p for p in (folder, *folder.absolute().parents) if p.exists() or p.is_symlink())
    if not nearest.is_dir():
        raise InputError(f"{folder}: cannot write there: {nearest} is not a folder")
    if folder.is_dir() and any(folder.iterdir()) and not overwrite:
        raise InputError(f"{folder} exists and is not empty; use --overwrite or another --out")


def added_tests(folder: Path) -> dict[str, Board]:
    """Those that the setter has put into an earlier package. They stay, and so they count."""
    recorded = _recorded(folder)
    names = [file.relative_to(folder).as_posix() for file in folder.glob("data/secret/**/*.in")]
    added = sorted(name for name in names if recorded and name not in recorded)
    return {name: read_board(folder / name) for name in added}


def write_package(folder: Path, files: Mapping[str, str], overwrite: bool) -> list[Path]:
    """Write the files, and delete those of an earlier export that are still as it wrote them.

    Anything else that is in the way is moved to `replaced-N/`; returns where each went.
    """
    check_folder(folder, overwrite)
    make_folder(folder)
    remove_ours(folder, _recorded(folder))
    digests = {name: digest_of(text.encode()) for name, text in files.items()}
    files = {RECORD: json.dumps({"format": 1, "sha256": digests}, indent=1) + "\n", **files}
    moved = set_aside(folder, {found for name in files if (found := _obstacle(folder, name))})
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text, durable=False)
        if text.startswith("#!"):
            mode = path.stat().st_mode
            path.chmod(mode | (mode & 0o444) >> 2)
    return moved


def _recorded(folder: Path) -> dict[str, str]:
    """What the last export wrote, the record itself last. A damaged record vouches for nothing."""
    try:
        data = (folder / RECORD).read_bytes()
        digests = {name: str(digest) for name, digest in json.loads(data)["sha256"].items()}
        return {**digests, RECORD: digest_of(data)}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}


def _obstacle(folder: Path, name: str) -> Path | None:
    """What stands in the file's place, or in that of a folder on its way. No link is followed."""
    path = folder
    for part in PurePosixPath(name).parts:
        path /= part
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            return path
    return path if path.exists() else None
