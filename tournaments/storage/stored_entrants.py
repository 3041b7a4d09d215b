"""An entrant as `run.json` holds it, and the source files that a run keeps for it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.files import (
    atomic_file,
    is_our_folder,
    make_folder,
    mark_folder,
    remove_ours,
    set_aside,
)
from mazekit.players.digests import content_digest, still_matches
from mazekit.players.entrants.base import Submission
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant, is_source
from mazekit.players.sources.snapshot import Snapshot

_SOURCES = "sources"


def stored_entrant(entrant: Entrant) -> dict[str, object]:
    stored: dict[str, object] = {
        "name": entrant.name,
        "spec": entrant.spec,
        "folder": str(entrant.folder),
        "generation": entrant.generation if isinstance(entrant, BuiltinEntrant) else None,
        "fingerprint": dict(entrant.fingerprint),
    }
    if entrant.is_sandboxed:
        stored["sandbox"] = True
    if submission := entrant.submission:
        stored["submission"] = {"built": submission.is_built, "output": submission.build_output}
    if entrant.inputs:
        stored["inputs"] = list(entrant.inputs)
    if isinstance(entrant, ProgramEntrant) and not entrant.snapshot:
        stored["program"] = {"command": list(entrant.command), "in_copy": entrant.in_copy}
    elif is_source(entrant) and entrant.snapshot:
        debug = entrant.snapshot.language.debug  # no part of the snapshot's digest
        stored["source"] = {
            "file": entrant.file,
            "version": entrant.version,
            "arguments": list(entrant.arguments),
            "kept_in": _folder_name(entrant),
            **entrant.snapshot.stored(),
            **({"debug": debug} if debug else {}),
        }
    return stored


def entrant_from(stored: dict[str, Any], run: Path) -> Entrant:
    """`run` is the folder that `keep_sources` was given."""
    name, spec, folder = stored["name"], stored["spec"], Path(stored["folder"])
    entrant: Entrant
    if source := stored.get("source"):
        entrant = ProgramEntrant(
            name,
            spec,
            folder,
            file=source["file"],
            is_source=True,
            version=source["version"],
            arguments=tuple(source["arguments"]),
            snapshot=Snapshot.from_stored(source, run.absolute() / _SOURCES / source["kept_in"]),
        )
    elif program := stored.get("program"):
        file, *arguments = program["command"]
        entrant = ProgramEntrant(name, spec, folder, file, tuple(arguments))
    else:
        entrant = parse_entrant(spec, name, folder, is_stored=True)
    if isinstance(entrant, BuiltinEntrant):
        entrant = entrant.with_generation(stored.get("generation") or 1)
    if submission := stored.get("submission"):
        entrant = replace(entrant, submission=Submission(submission["output"], submission["built"]))
    return replace(
        entrant,
        fingerprint=stored["fingerprint"],
        inputs=tuple(stored.get("inputs", ())),
        is_sandboxed=stored.get("sandbox", False),
    )


def check_sources_folder(run: Path, entrants: Iterable[Entrant]) -> None:
    folder = run / _SOURCES
    is_needed = any(map(is_source, entrants))
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if is_needed and folder.exists() and not is_empty and not is_our_folder(folder):
        raise InputError(
            f"{folder} is not from maze, and a run keeps its sources there; "
            "move it, or choose another folder"
        )


def keep_sources(run: Path, entrants: Iterable[Entrant]) -> list[Path]:
    """Before the manifest names them. Returns where it has set aside files that were edited."""
    folder = run / _SOURCES
    sources = [each for each in entrants if is_source(each)]
    snapshots = {_folder_name(each): each.snapshot for each in sources if each.snapshot}
    if not snapshots:
        return []
    check_sources_folder(run, sources)
    wanted: set[str] = set()
    lacking: dict[str, bytes] = {}
    for place, snapshot in snapshots.items():
        names = {f"{place}/{name}": name for name in snapshot.digests}
        wanted |= names.keys()
        absent = [n for n in names if not still_matches(folder / n, snapshot.digests[names[n]])]
        contents = snapshot.read() if absent else {}
        lacking |= {name: contents[names[name]] for name in absent}

    # An entrant's earlier version makes way for the one that now has its name.
    earlier = {n: d for n, d in _kept_files(run).items() if n.partition("/")[0] in snapshots}
    remove_ours(folder, {n: d for n, d in earlier.items() if n in lacking or n not in wanted})
    moved = set_aside(run, [folder / name for name in lacking if (folder / name).exists()])
    if not is_our_folder(folder):
        make_folder(folder)
        mark_folder(folder)
    for name, content in lacking.items():
        make_folder((folder / name).parent)
        with atomic_file(folder / name, durable=False) as file:
            file.write(content)
    return moved


def drop_sources(run: Path) -> None:
    """Those that the manifest names, as they were kept. What the user added or edited stays."""
    folder = run / _SOURCES
    if is_our_folder(folder):
        remove_ours(folder, _kept_files(run))
        mark, *others = folder.iterdir()
        if not others:
            mark.unlink()
            folder.rmdir()


def _kept_files(run: Path) -> dict[str, str]:
    """Their digests, by their names in sources/. Every format has them under the same keys."""
    files = {}
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        stored = json.loads((run / "run.json").read_bytes())
        for entrant in (*stored["entrants"], *stored["retired"]):
            for name, digest in entrant.get("source", {}).get("files", {}).items():
                files[f"{entrant['source']['kept_in']}/{name}"] = digest
    return files


def _folder_name(entrant: Entrant) -> str:
    """The entrant's name, if a folder can have that."""
    plain = re.sub(r'^\.|[/\\:*?"<>|]', "_", entrant.name)
    if plain == entrant.name and len(plain.encode()) <= 200:
        return plain
    return f"{plain[:40]}-{content_digest(entrant.name.encode())[:8]}"
