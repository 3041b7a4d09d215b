"""Keeping a run's paths and its seed out of pages that others will see."""

import copy
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace

from mazekit.files import cache_folder
from mazekit.tournaments.storage.results import Results

# To blank out a shorter number, such as that of a line, would give the seed away.
_LEAST_HIDDEN_SEED = 100_000
_FOLDERS = re.compile(r"(^(?:exec:)?|[@=])[^@=]*/")


def with_public_names(results: Results) -> Results:
    """The same games. An entrant named by its STRATEGY, and a family, lose their folders."""
    plan = results.plan

    def public(text: str) -> str:
        return without_secrets(_without_folders(text), plan.seed)

    specs = {entrant.name for entrant in plan.entrants if entrant.name == entrant.spec}
    names = distinct(plan.names, lambda name: public(name) if name in specs else name)
    families = distinct(sorted({group.family for group in plan.groups}), public)
    renamed = copy.copy(results)
    renamed.plan = replace(
        plan,
        entrants=tuple(replace(entrant, name=names[entrant.name]) for entrant in plan.entrants),
        boards=tuple(
            entry._replace(group=entry.group._replace(family=families[entry.group.family]))
            for entry in plan.boards
        ),
    )
    return renamed


def without_secrets(text: str, seed: int) -> str:
    """A traceback names the build's folder. A player with no sandbox may have read the seed."""
    text = re.sub(rf"{re.escape(str(cache_folder()))}/builds/\w+/(tree/)?", "", text)
    return text.replace(str(seed), "[seed]") if seed >= _LEAST_HIDDEN_SEED else text


def distinct(
    names: Iterable[str], shorten: Callable[[str], str], key: Callable[[str], str] = str
) -> dict[str, str]:
    """Each name shortened, and numbered where two would have one `key`."""
    chosen, taken = {}, set()
    # A name that needs no change is never the one that gets a number.
    for name in sorted(names, key=lambda name: shorten(name) != name):
        candidate, number = shorten(name), 1
        while key(candidate) in taken:
            number += 1
            candidate = f"{shorten(name)} ({number})"
        chosen[name] = candidate
        taken.add(key(candidate))
    return chosen


def _without_folders(text: str) -> str:
    if "/" not in text:
        return text
    try:
        words = shlex.split(text) if re.search("['\"]| -|^exec:", text) else [text]
    except ValueError:
        words = [text]
    return " ".join(_FOLDERS.sub(r"\1", word.rstrip("/")) for word in words)
