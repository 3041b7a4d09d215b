"""Writing a package into a folder, without losing anything that an export did not write."""

import contextlib
import hashlib
import itertools
import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from mazekit.errors import InputError
from mazekit.files import write_text

RECORD = "exported-files.json"
"""Holds the digest of each file as it was written, so that the next export knows its own."""
_SET_ASIDE = "replaced"


def check_folder(folder: Path, overwrite: bool) -> None:
    """Refuse a folder that cannot take a package, before the work of making one."""
    nearest = next(p for p in (folder, *folder.absolute().parents) if p.exists() or p.is_symlink())
    if not nearest.is_dir():
        raise InputError(f"{folder}: cannot write there: {nearest} is not a folder")
    if folder.is_dir() and any(folder.iterdir()) and not overwrite:
        raise InputError(f"{folder} exists and is not empty; use --overwrite or another --out")


def write_package(folder: Path, files: Mapping[str, str], overwrite: bool) -> list[Path]:
    """Write the files, and delete those of an earlier export that are still as it wrote them.

    Anything else that is in the way is moved to `replaced-N/`; returns where each went.
    """
    check_folder(folder, overwrite)
    folder.mkdir(parents=True, exist_ok=True)
    for name, digest in _recorded(folder).items():
        _remove_if_unchanged(folder, name, digest)
    digests = {name: _digest(text.encode()) for name, text in files.items()}
    files = {RECORD: json.dumps({"format": 1, "sha256": digests}, indent=1) + "\n", **files}
    moved = _set_aside(folder, {found for name in files if (found := _obstacle(folder, name))})
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text, durable=False)
        if text.startswith("#!"):
            mode = path.stat().st_mode
            path.chmod(mode | (mode & 0o444) >> 2)
    return moved


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _recorded(folder: Path) -> dict[str, str]:
    """What the last export wrote, the record itself last. A damaged record vouches for nothing."""
    try:
        data = (folder / RECORD).read_bytes()
        return {**json.loads(data)["sha256"], RECORD: _digest(data)}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _remove_if_unchanged(folder: Path, name: str, digest: str) -> None:
    path, relative = folder / name, PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts or _obstacle(folder, name) != path:
        return
    if path.is_file() and not path.is_symlink() and _digest(path.read_bytes()) == digest:
        path.unlink()
        with contextlib.suppress(OSError):  # the first folder that is not empty
            for parent in relative.parents[:-1]:
                (folder / parent).rmdir()


def _obstacle(folder: Path, name: str) -> Path | None:
    """What stands in the file's place, or in that of a folder on its way. No link is followed."""
    path = folder
    for part in PurePosixPath(name).parts:
        path /= part
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            return path
    return path if path.exists() else None


def _set_aside(folder: Path, obstacles: set[Path]) -> list[Path]:
    places = (folder / f"{_SET_ASIDE}-{number}" for number in itertools.count(1))
    aside = next(place for place in places if not (place.exists() or place.is_symlink()))
    moved = []
    for path in sorted(obstacles):
        destination = aside / path.relative_to(folder)
        destination.parent.mkdir(parents=True, exist_ok=True)
        moved.append(path.rename(destination))
    return moved
