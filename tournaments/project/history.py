"""The runs in a folder, oldest first."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from mazekit.errors import InputError
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.progress import Progress
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Origin, StoredRun, read_stored
from mazekit.tournaments.storage.stored_entrants import entrant_from

TOURNAMENT = "tournament"

_DEEPEST = 2


@dataclass(frozen=True, kw_only=True)
class PastRun:
    folder: Path
    origin: Origin
    kind: str
    """A tournament, a duel or a tuning."""
    verdict: str | None
    """Of a duel or a tuning that has ended."""
    entrants: tuple[Entrant, ...]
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


def past_runs(parent: Path, progress: Progress, also: RunFolder | None = None) -> list[PastRun]:
    """A run that cannot be read is left out, with a note. `also` is one that may lie elsewhere."""
    folders = {folder.path.resolve(): folder for folder in _run_folders(parent, _DEEPEST)}
    if also:
        folders[also.path.resolve()] = also
    found = []
    for folder in folders.values():
        try:
            stored = read_stored(folder.manifest)
            found.append((_past_run(folder, stored), _games_of(stored)))
        except (InputError, LookupError, TypeError) as error:
            progress.note(f"Left out {folder.path}: {error}")
    found.sort(
        key=lambda pair: (datetime.fromisoformat(pair[0].origin.started or ""), pair[0].folder)
    )
    series: dict[str, int] = {}
    runs = [replace(run, series=series.setdefault(games, len(series) + 1)) for run, games in found]
    return [_with_best_marked(run, runs) for run in runs]


def _past_run(folder: RunFolder, stored: StoredRun) -> PastRun:
    return PastRun(
        folder=folder.path,
        origin=_origin(folder, stored),
        kind=stored.kind,
        verdict=stored.verdict,
        entrants=tuple(entrant_from(each, folder.path) for each in stored.entrants),
        boards=len(stored.boards),
        games_per_board=stored.games,
        seed=stored.seed,
        suite=stored.suite,
        means=_means(folder, stored),
        series=0,
    )


def _run_folders(path: Path, depth: int) -> Iterator[RunFolder]:
    if os.path.isfile((folder := RunFolder(path)).manifest):  # noqa: PTH113 (it may be forbidden)
        yield folder
    for child in sorted(path.glob("[!.]*/")) if depth else ():
        if child.is_dir():
            yield from _run_folders(child, depth - 1)


def _origin(folder: RunFolder, stored: StoredRun) -> Origin:
    """Format 1 has no start time, so that of its manifest's last change stands in."""
    origin = stored.origin
    written = datetime.fromtimestamp(folder.manifest.stat().st_mtime).astimezone()
    return replace(origin, started=origin.started or written.isoformat(timespec="milliseconds"))


def _means(folder: RunFolder, stored: StoredRun) -> Mapping[str, float] | None:
    if stored.means is not None:
        return dict(stored.means)
    if not stored.format_1_boards:  # the first format stores no means
        return None
    results = folder.read_results(whole=False)
    if results.count_pending():
        return None
    names = enumerate(results.plan.names)
    return {name: round(float(results.queries(at).mean()), 3) for at, name in names}


def _games_of(stored: StoredRun) -> str:
    boards = sorted((board.rows, board.target, board.start) for board in stored.boards)
    limits = stored.limits.as_settings()
    return json.dumps([stored.rules_version, stored.seed, stored.games, limits, boards])


def _with_best_marked(run: PastRun, runs: list[PastRun]) -> PastRun:
    """Only a version can be best. Beside a user's player, a built-in is a yardstick.

    So is an entrant whose mean is the same in every run of the series.
    """
    rivals = [r for r in runs if r.series == run.series and r.means and r.kind == TOURNAMENT]
    if len(rivals) < 2 or not any(rival is run for rival in rivals):
        return run
    has_users = any(not isinstance(e, BuiltinEntrant) for rival in rivals for e in rival.entrants)

    def entries(rival: PastRun) -> set[tuple[str, float]]:
        kept = (e for e in rival.entrants if not (has_users and isinstance(e, BuiltinEntrant)))
        return {(entrant.name, (rival.means or {})[entrant.name]) for entrant in kept}

    everywhere = set.intersection(*map(entries, rivals))
    versions = set.union(*map(entries, rivals)) - everywhere or everywhere
    least = min(mean for _, mean in versions)
    best = sorted(name for name, mean in entries(run) & versions if mean == least)
    return replace(run, best=tuple(best))
