"""The runs in a folder, oldest first."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.progress import Progress
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import read_stored
from mazekit.tournaments.storage.origin import Origin

_DEEPEST = 2


@dataclass(frozen=True)
class PastRun:
    folder: Path
    origin: Origin
    boards: int
    games_per_board: int
    seed: int
    suite: str | None
    means: Mapping[str, float] | None
    """None if it is unfinished."""
    series: int
    """Runs with one number have the same boards, dice and limits, so their means compare."""
    best: tuple[str, ...] = ()
    """Its entrants that are the best of their series; see `_with_best_marked`."""


def past_runs(parent: Path, progress: Progress) -> list[PastRun]:
    """A run that cannot be read is left out, with a note."""
    found = []
    for folder in _run_folders(parent, _DEEPEST):
        try:
            stored = read_stored(folder.manifest)
            found.append((_origin(folder, stored), folder, stored, _means(folder, stored)))
        except (InputError, LookupError, TypeError) as error:
            progress.note(f"Left out {folder.path}: {error}")
    found.sort(key=lambda run: (datetime.fromisoformat(run[0].started or ""), run[1].path))
    series: dict[str, int] = {}
    runs = [
        PastRun(
            folder.path,
            origin,
            len(stored["boards"]),
            stored["games"],
            stored["seed"],
            stored["suite"],
            means,
            series.setdefault(_games_of(stored), len(series) + 1),
        )
        for origin, folder, stored, means in found
    ]
    return [_with_best_marked(run, runs) for run in runs]


def _run_folders(path: Path, depth: int) -> Iterator[RunFolder]:
    if (folder := RunFolder(path)).manifest.is_file():
        yield folder
    for child in sorted(path.glob("[!.]*/")) if depth else ():
        if child.is_dir():
            yield from _run_folders(child, depth - 1)


def _origin(folder: RunFolder, stored: dict[str, Any]) -> Origin:
    """Format 1 has no start time, so that of its manifest's last change stands in."""
    origin = Origin(**stored["origin"])
    written = datetime.fromtimestamp(folder.manifest.stat().st_mtime).astimezone()
    return origin._replace(started=origin.started or written.isoformat(timespec="milliseconds"))


def _means(folder: RunFolder, stored: dict[str, Any]) -> Mapping[str, float] | None:
    if stored["means"] is not None:
        return dict(stored["means"])
    results = folder.read_results(whole=False)
    if results.count_pending():
        return None
    names = enumerate(results.plan.names)
    return {name: round(float(results.queries(at).mean()), 3) for at, name in names}


def _games_of(stored: dict[str, Any]) -> str:
    boards = sorted(board[1:4] for board in stored["boards"])
    limits = [float(stored["limits"][key]) for key in sorted(stored["limits"])]
    return json.dumps([stored["rules_version"], stored["seed"], stored["games"], limits, boards])


def _with_best_marked(run: PastRun, runs: list[PastRun]) -> PastRun:
    """An entrant whose mean is the same in every run of the series is a yardstick, not a version.

    So `champion` beside each version of a solution does not take the mark from them all.
    """
    rivals = [other.means for other in runs if other.series == run.series and other.means]
    if not run.means or len(rivals) < 2:
        return run
    entries = [set(means.items()) for means in rivals]
    versions = set.union(*entries) - set.intersection(*entries) or set.union(*entries)
    least = min(mean for _, mean in versions)
    best = (name for name, mean in run.means.items() if mean == least and (name, mean) in versions)
    return replace(run, best=tuple(best))
