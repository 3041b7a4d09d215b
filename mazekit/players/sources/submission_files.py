"""The snapshot of a submission, which has its own files and can reach no others."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.players.sources.gathering import MOST_BYTES, gather
from mazekit.players.sources.languages import Languages, extension_of
from mazekit.players.sources.modules import C_UNITS, has_main, modules_of, text_of
from mazekit.players.sources.snapshot import Snapshot
from mazekit.players.sources.trees import WorkingTree

LEFT_BY_TOOLS = "__MACOSX", "__pycache__"

_MOST_FILES = 500
_USUAL_NAMES = "main", "sol", "solution", "index"


def submission_snapshot(entry: Path, languages: Languages) -> Snapshot:
    """`entry` is a source file or a folder. An `InputError` is the submission's fault."""
    tree = WorkingTree(within=[entry])
    if not entry.is_dir():
        return gather(entry, entry.parent, tree, languages[extension_of(entry)], takes_quoted=False)
    files = [file for file in _files_under(entry) if tree.size_of(file) is not None]
    if len(files) > _MOST_FILES or sum(file.stat().st_size for file in files) > MOST_BYTES:
        raise InputError(
            f"it passes the limit of {_MOST_FILES} files or {MOST_BYTES // MEGABYTE} MB"
        )
    sources = [file for file in files if extension_of(file) in languages]
    main = _main_file(sources, entry, tree)
    snapshot = gather(main, main.parent, tree, languages[extension_of(main)], files, False)
    if extension_of(main) not in C_UNITS:
        return snapshot
    included = modules_of(main, tree, ()).files
    root = main.parents[snapshot.main.count("/")]
    more = [
        file.relative_to(root).as_posix()
        for file in sources
        if extension_of(file) in C_UNITS
        and file not in included
        and not has_main(text_of(tree.read(file)))
    ]
    return replace(snapshot, units=(*snapshot.units, *more))


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if not f.startswith(".") and f not in LEFT_BY_TOOLS)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _main_file(sources: list[Path], folder: Path, tree: WorkingTree) -> Path:
    def is_used_by_none(file: Path) -> bool:
        return not any(file in modules_of(other, tree, ()).files[1:] for other in candidates)

    signs: list[Callable[[Path], bool]] = [
        lambda file: file.stem.lower() in _USUAL_NAMES,
        lambda file: has_main(text_of(tree.read(file))),
        is_used_by_none,
    ]
    candidates = sources
    for sign in signs:
        candidates = [file for file in candidates if sign(file)] or candidates
    if len(candidates) == 1:
        return candidates[0]
    if not candidates:
        raise InputError("it holds no source file")
    names = ", ".join(file.relative_to(folder).as_posix() for file in candidates[:5])
    raise InputError(f"it holds several programs, such as {names}; call only one of them main")
