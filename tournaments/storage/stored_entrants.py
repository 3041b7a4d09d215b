"""An entrant as `run.json` holds it, and the source files that a run keeps for it."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.players.entrants.base import Submission
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.entrants.source import SourceEntrant
from mazekit.players.sources.snapshot import Snapshot, content_digest

_SOURCES = "sources"
_MARK = ".maze"
"""The file that tells a run's sources/ from a user's."""


def stored_entrant(entrant: Entrant) -> dict[str, object]:
    stored: dict[str, object] = {
        "name": entrant.name,
        "spec": entrant.spec,
        "folder": str(entrant.folder),
        "generation": entrant.generation,
        "fingerprint": dict(entrant.fingerprint),
    }
    if entrant.is_sandboxed:
        stored["sandbox"] = True
    if submission := entrant.submission:
        stored["submission"] = {"built": submission.is_built, "output": submission.build_output}
    if isinstance(entrant, ProgramEntrant) and entrant.inputs:
        stored["inputs"] = list(entrant.inputs)
    if isinstance(entrant, SourceEntrant) and entrant.snapshot:
        stored["source"] = {
            "file": entrant.file,
            "version": entrant.version,
            "arguments": list(entrant.arguments),
            "kept_in": _folder_name(entrant),
            **entrant.snapshot.stored(),
        }
    return stored


def entrant_from(stored: dict[str, Any], run: Path) -> Entrant:
    """`run` is the folder that `keep_sources` was given."""
    name, spec, folder = stored["name"], stored["spec"], Path(stored["folder"])
    entrant: Entrant
    if source := stored.get("source"):
        entrant = SourceEntrant(
            name,
            spec,
            folder,
            file=source["file"],
            version=source["version"],
            arguments=tuple(source["arguments"]),
            snapshot=Snapshot.from_stored(source, run.absolute() / _SOURCES / source["kept_in"]),
        )
    else:
        entrant = parse_entrant(spec, name, folder).with_generation(stored.get("generation") or 1)
    if isinstance(entrant, ProgramEntrant):
        entrant = replace(entrant, inputs=tuple(stored.get("inputs", ())))
    if submission := stored.get("submission"):
        entrant = replace(entrant, submission=Submission(submission["output"], submission["built"]))
    return replace(
        entrant,
        fingerprint=stored["fingerprint"],
        is_sandboxed=stored.get("sandbox", False),
        stored_in=run.absolute(),
    )


def check_sources_folder(run: Path, entrants: Iterable[Entrant]) -> None:
    folder = run / _SOURCES
    is_needed = any(isinstance(entrant, SourceEntrant) for entrant in entrants)
    is_empty = folder.is_dir() and not any(folder.iterdir())
    if is_needed and folder.exists() and not is_empty and not (folder / _MARK).is_file():
        raise InputError(
            f"{folder} is not from maze, and a run keeps its sources there; "
            "move it, or choose another folder"
        )


def keep_sources(run: Path, entrants: Iterable[Entrant]) -> None:
    """Before the file that names them is written. It mends copies that were edited."""
    for entrant in entrants:
        if isinstance(entrant, SourceEntrant) and entrant.snapshot:
            check_sources_folder(run, [entrant])
            (run / _SOURCES).mkdir(exist_ok=True)
            write_text(run / _SOURCES / _MARK, "The files that this run played.\n", durable=False)
            entrant.snapshot.kept_at(run / _SOURCES / _folder_name(entrant))


def drop_sources(run: Path) -> None:
    if (run / _SOURCES / _MARK).is_file():
        shutil.rmtree(run / _SOURCES)


def _folder_name(entrant: Entrant) -> str:
    """The entrant's name, if a folder can have that."""
    plain = re.sub(r'^\.|[/\\:*?"<>|]', "_", entrant.name)
    if plain == entrant.name and len(plain.encode()) <= 200:
        return plain
    return f"{plain[:40]}-{content_digest(entrant.name.encode())[:8]}"
