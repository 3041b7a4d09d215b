"""`NAME=STRATEGY`: an entrant with a name of its own."""

from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.players.entrants.entrant import Entrant, parse_entrant


def named_entrant(text: str, folder: Path | None = None) -> Entrant:
    """An `=` after a colon belongs to the STRATEGY, and so does one in the name of its file."""
    start = text.partition(":")[0]
    if "=" not in start or ((folder or Path()) / start).is_file():
        return parse_entrant(text, None, folder)
    name, _, spec = (part.strip() for part in text.partition("="))
    if not name or not spec:
        raise InputError(f"expected NAME=STRATEGY, found {quoted(text)}")
    return parse_entrant(spec, name, folder)
