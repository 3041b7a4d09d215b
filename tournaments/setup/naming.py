"""`NAME=STRATEGY`: an entrant with a name of its own."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.players.entrants.entrant import Entrant, parse_entrant


def named_entrants(texts: Iterable[str], known: Mapping[str, Entrant]) -> tuple[Entrant, ...]:
    """`known` has a stored run's entrants, which need only their names."""
    return tuple(known.get(text) or named_entrant(text) for text in texts)


def named_entrant(text: str, folder: Path | None = None) -> Entrant:
    """An `=` after a colon belongs to the STRATEGY. So does one in its file's name or options."""
    start = text.partition(":")[0]
    if "=" not in start or _is_file_with_options(start, folder or Path()):
        return parse_entrant(text, None, folder)
    name, _, spec = (part.strip() for part in text.partition("="))
    if not name or not spec:
        raise InputError(f"expected NAME=STRATEGY, found {quoted(text)}")
    return parse_entrant(spec, name, folder)


def _is_file_with_options(text: str, folder: Path) -> bool:
    """Any other text before an `=` is a name, even `sol.cpp v2`."""
    before = text.partition("=")[0]
    if re.search(r"[./]\S*\s(.*\s)?-\S+$", before):
        return True
    files = (text[: gap.start()] for gap in re.finditer(r"[@\s]|$", text))
    return any(len(file) > len(before) and os.path.isfile(folder / file) for file in files)  # noqa: PTH113
