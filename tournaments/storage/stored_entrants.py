"""An entrant as `run.json` holds it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mazekit.players.entrants.entrant import Entrant, parse_entrant


def stored_entrant(entrant: Entrant) -> dict[str, object]:
    recipe = {"name": entrant.name, "spec": entrant.spec, "folder": str(entrant.folder)}
    return {**recipe, "generation": entrant.generation, "fingerprint": dict(entrant.fingerprint)}


def entrant_from(stored: dict[str, Any]) -> Entrant:
    entrant = parse_entrant(stored["spec"], stored["name"], Path(stored["folder"]))
    entrant = entrant.with_generation(stored.get("generation") or 1)
    return replace(entrant, fingerprint=stored["fingerprint"])
