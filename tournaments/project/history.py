"""The runs in a folder, oldest first.

A run can hold megabytes, and a project a thousand runs. So each is summed up once, in a record
that the cache keeps under a digest of the run's state.
"""

# With a thousand runs, pathlib would take most of the time.
# ruff: noqa: PTH100, PTH113, PTH118, PTH121, PTH123, PTH207

import glob
import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import msgspec

from mazekit.errors import InputError, counted
from mazekit.files import cache_folder, digest_of, expand_home, make_folder, write_text
from mazekit.game.result import Limits
from mazekit.generators.suites import NamedBoard
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.players.entrants.program import is_source
from mazekit.progress import Progress, Silent
from mazekit.tournaments.analysis.statistics import Estimate
from mazekit.tournaments.project.failures import (
    UNREPEATABLE_KEY,
    FailureCause,
    Retest,
    failures_of,
    retests_of,
)
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import Manifest, Origin, RunKind
from mazekit.tournaments.storage.migrations import MANIFEST_FILES, start_time
from mazekit.tournaments.storage.results import Results
from mazekit.version import VERSION

_DEEPEST = 2
_OPENING_BOARDS = 120
_STAMP_BYTES = 512

Kept = TypeVar("Kept")


class Conditions(NamedTuple):
    """Means compare between runs that share these, whatever their seeds."""

    boards: str
    """A digest of the groups that are drawn from, and of the boards that are given."""
    limits: Limits

    @classmethod
    def of(cls, boards: Iterable[NamedBoard], limits: Limits) -> "Conditions":
        parts = {str(entry.group) if entry.is_drawn else entry.board.digest for entry in boards}
        return cls(_digest(sorted(parts)), limits)


class PairedGap(NamedTuple):
    """A against B, by the duel's test."""

    games: int
    ratio: Estimate
    verdict: Literal["a", "b", "equal", "undecided", "identical"]


class PastEntrant(msgspec.Struct, kw_only=True):
    """What a run holds of one of the user's own players."""

    name: str
    version: str
    """The entrant's digest."""
    folder: str
    file: str | None
    """Of a source file."""
    is_old: bool
    """Whether it was named with an `@`, and not taken from the working tree."""
    games: int
    mean: float
    digest: str
    """Of all its results."""
    opening: tuple[str, str] | None
    """Digests of the run's first games, and of how they went. They show if it repeats itself."""
    repeats: bool
    failures: dict[FailureCause, int]
    retests: list[Retest]


class PastRun(msgspec.Struct, kw_only=True):
    location: str = ""
    origin: Origin
    kind: RunKind
    verdict: str | None
    boards: int
    games_per_board: int
    seed: int
    suite: str | None
    conditions: Conditions
    games_digest: str
    """Equal for runs with the same boards, dice and limits."""
    means: dict[str, float] | None
    """None if it is unfinished."""
    entries: list[PastEntrant]
    duel: PairedGap | None
    """Of the first two entries."""
    damage: str = ""
    """What a finished run has lost since."""

    @property
    def folder(self) -> Path:
        return Path(self.location)

    @property
    def started(self) -> datetime:
        return datetime.fromisoformat(self.origin.started or "")


class History(NamedTuple):
    runs: list[PastRun]
    unread: dict[Path, str]
    """Why each other folder with a manifest is left out."""

    def sound_runs(self) -> list[PastRun]:
        """For an answer that any one of them may have changed, as which version is best."""
        damaged = {run.folder: run.damage for run in self.runs if run.damage and run.entries}
        for folder, cause in (self.lost_runs() | damaged).items():
            raise InputError(
                f"which version is best or last is not known while {folder} is damaged: {cause}. "
                "Restore that folder, or delete it"
            )
        return self.runs

    def lost_runs(self) -> dict[Path, str]:
        """A folder without a journal holds some other program's `run.json`."""
        return {at: cause for at, cause in self.unread.items() if RunFolder(at).journal.exists()}


def history_in(parent: Path, progress: Progress, current: PastRun | None = None) -> History:
    """A run that cannot be read gets a note. `current` is one that is still open."""
    runs, unread, cache = [], {}, _cache()
    for location in _run_folders(str(parent), _DEEPEST):
        try:
            if current and os.path.samefile(location, current.location):
                runs.append(current)
            else:
                runs.append(_past_run(location, cache))
        except (InputError, OSError) as error:
            unread[Path(location)] = str(error)
            progress.note(f"Left out {Path(location)}: {error}")
    return History(sorted(runs, key=lambda run: (run.started, run.location)), unread)


def past_runs(parent: Path, progress: Progress) -> list[PastRun]:
    return history_in(parent, progress).runs


def newest_run(parent: Path, kind: RunKind) -> Path:
    history = history_in(parent, Silent())
    for folder in history.lost_runs():
        raise InputError(f"{folder} is damaged, and may be the newest run; name one with --out")
    runs = [run for run in history.runs if run.kind == kind]
    if not runs:
        raise InputError(f"this project has no {kind} to resume; name its folder with --out")
    return runs[-1].folder


def _run_folders(path: str, depth: int) -> Iterator[str]:
    if any(os.path.isfile(f"{path}/{name}") for name in MANIFEST_FILES):
        yield path
    if depth:
        for name in glob.glob("*/", root_dir=path):
            yield from _run_folders(f"{path}/{name[:-1]}", depth - 1)


def _past_run(location: str, cache: str) -> PastRun:
    def read() -> PastRun:
        folder = RunFolder(Path(location))
        manifest = folder.read_manifest()
        return summed_up(folder, manifest, Results(manifest.plan, folder.journal_of(manifest)))

    run = cached(_stamp(location), PastRun, read, cache)
    run.location = location
    return run


def keep_record(folder: RunFolder, manifest: Manifest, results: Results) -> None:
    """As a run ends, so that no later command has to read it."""
    with suppress(OSError):
        cached(_stamp(str(folder.path)), PastRun, lambda: summed_up(folder, manifest, results))


def summed_up(folder: RunFolder, manifest: Manifest, results: Results) -> PastRun:
    plan, origin, means = results.plan, manifest.origin, manifest.means
    origin = origin if origin.started else Origin(start_time(folder.path))
    if manifest.kind == "tournament" and not means and not results.count_pending():
        means = {n: round(float(results.queries(at).mean()), 3) for at, n in enumerate(plan.names)}
    games_digest = _digest([manifest.terms_digest, plan.games, list(plan.slot_of)])
    entries = [
        _entry(manifest, results, at, games_digest)
        for at, entrant in enumerate(plan.entrants)
        if is_users_own(entrant)
    ]
    duel, damage = None, ""
    if manifest.means and results.count_pending():
        damage = f"its journal lacks {counted(results.count_pending(), 'game')}"
    elif manifest.kind == "duel" and manifest.verdict and folder.duel.exists():
        try:
            duel, entries = _duel_of(folder, entries)
        except (OSError, ValueError, LookupError, TypeError):
            damage = f"its {folder.duel.name} cannot be read"
    return PastRun(
        location=str(folder.path),
        origin=origin,
        kind=manifest.kind,
        verdict=manifest.verdict,
        boards=len(plan.boards),
        games_per_board=plan.games,
        seed=plan.seed,
        suite=plan.suite,
        conditions=Conditions.of(plan.boards, plan.limits),
        games_digest=games_digest,
        means=dict(means) if means else None,
        entries=entries,
        duel=duel,
        damage=damage,
    )


def is_users_own(entrant: Entrant) -> bool:
    """A built-in is a yardstick, unless it is entered under a name of the user's."""
    is_yardstick = isinstance(entrant, BuiltinEntrant) and entrant.name == entrant.spec
    return not is_yardstick and not entrant.submission


def _entry(manifest: Manifest, results: Results, at: int, games_digest: str) -> PastEntrant:
    plan, entrant = results.plan, results.plan.entrants[at]
    source = entrant if is_source(entrant) else None
    queries, is_played = results.queries(at), results.is_played(at)
    failures = Counter[FailureCause]()
    for failure in failures_of(results, at):
        failures[failure.cause] += failure.games
    opening = None
    if is_played[:_OPENING_BOARDS, 0].all():
        boards = [entry.board.digest for entry in plan.boards[:_OPENING_BOARDS]]
        played = queries[:_OPENING_BOARDS, 0].tolist()
        opening = _digest([manifest.terms_digest, boards]), _digest(played)
    return PastEntrant(
        name=entrant.name,
        version=entrant.digest,
        folder=str(entrant.folder),
        file=source.file if source else None,
        is_old=bool(source and source.version),
        games=int(is_played.sum()),
        mean=float(queries[is_played].mean()) if is_played.any() else 0.0,
        digest=_digest([games_digest, digest_of(queries[plan.first_rows].tobytes())]),
        opening=opening,
        repeats=entrant.name not in manifest.extras.get(UNREPEATABLE_KEY, ()),
        failures=dict(failures),
        retests=[each for each in retests_of(manifest, results) if each.strategy == entrant.name],
    )


def _duel_of(
    folder: RunFolder, entries: list[PastEntrant]
) -> tuple[PairedGap | None, list[PastEntrant]]:
    """With A and B first, since a resume may have entered others or changed their order.

    After a failure, the gap is that of the last whole round.
    """
    duel = json.loads(folder.duel.read_bytes())
    sides = [entry for side in "ab" for entry in entries if entry.name == duel[side]]
    if len(sides) < 2:
        return None, entries
    last = duel["rounds"][-1] if duel["rounds"] else duel
    ratio = Estimate(last["ratio"]["value"] or 1.0, last["ratio"]["low"], last["ratio"]["high"])
    is_identical = duel["verdict"] == "equal" and ratio == (1, 1, 1)
    gap = PairedGap(last["games"], ratio, "identical" if is_identical else duel["verdict"])
    return gap, sides + [entry for entry in entries if entry not in sides]


def player_of(entrant: Entrant) -> str:
    """What all versions of a player share: a source file's path, or else the name."""
    return str(entrant.path) if is_source(entrant) else entrant.name


def player_in(run: PastRun, entry: PastEntrant) -> str:
    """As `player_of`. A run that was moved or copied belongs to the nearest such file above it."""
    if entry.file is None:
        return entry.name
    file, location = str(expand_home(entry.file)), os.path.abspath(run.location)
    folder = entry.folder
    if not f"{location}/".startswith(f"{folder}/"):
        above = (each for each in Path(location).parents if os.path.isfile(each / file))
        folder = str(next(above, folder))
    return os.path.normpath(os.path.join(folder, file))


def cached(key: object, kind: type[Kept], make: Callable[[], Kept], cache: str = "") -> Kept:
    """What `make` gives, which must depend on `key` alone. A cache that fails only costs time."""
    path = f"{cache or _cache()}/{_digest([VERSION, key])}.json"
    with suppress(OSError, ValueError, msgspec.ValidationError), open(path, "rb") as file:
        return msgspec.convert(json.load(file), kind)
    made = make()
    with suppress(InputError):
        make_folder(Path(path).parent)
        write_text(Path(path), json.dumps(msgspec.to_builtins(made)), durable=False)
    return made


def _cache() -> str:
    return str(cache_folder() / "run-records")


def _stamp(location: str) -> list[object]:
    """A manifest ends with its checksum, and a journal only grows."""
    stamp: list[object] = []
    for name in (*MANIFEST_FILES, "journal.bin", "duel.json"):
        with suppress(FileNotFoundError), open(f"{location}/{name}", "rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _STAMP_BYTES))
            stamp += [name, size, digest_of(file.read())]
    return stamp


def _digest(data: object) -> str:
    return digest_of(json.dumps(data).encode())[:24]
