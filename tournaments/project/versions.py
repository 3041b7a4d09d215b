"""The versions of a player that stored runs hold: one run's, the last and the best."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import as_typed, expand_home
from mazekit.players.entrants.entrant import BuiltinEntrant, Entrant
from mazekit.players.entrants.source import BEST, LAST, SourceEntrant
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress, Silent
from mazekit.tournaments.project.history import TOURNAMENT, PastRun, past_runs
from mazekit.tournaments.storage.folder import RunFolder, is_same_file
from mazekit.tournaments.storage.manifest import Origin


@dataclass(frozen=True)
class Version:
    """A player as one finished run had it."""

    folder: Path
    entrant: Entrant
    origin: Origin
    mean: float
    is_last: bool = False
    is_best: bool = False

    @property
    def name(self) -> str:
        """Its name in that run."""
        return self.entrant.name

    def beside(self, newer: SourceEntrant) -> SourceEntrant:
        """This version of a source file as an entrant, under a name of its own."""
        assert isinstance(self.entrant, SourceEntrant)
        version, arguments = str(self.folder), self.entrant.arguments
        return replace(
            newer,
            name=f"{newer.name}@{BEST if self.is_best else version}",
            spec=shlex.join([f"{newer.file}@{version}", *arguments]),
            version=version,
            arguments=arguments,
            snapshot=self.entrant.snapshot,
        ).fixed(Silent())

    def is_same_as(self, other: Entrant) -> bool:
        """Whether they have the same files and arguments. `other` has its fingerprint."""
        own = self.entrant
        if isinstance(own, SourceEntrant) and isinstance(other, SourceEntrant):
            return (own.fingerprint, own.arguments) == (other.fingerprint, other.arguments)
        return (own.fingerprint, own.spec) == (other.fingerprint, other.spec)


def earlier_versions(folder: RunFolder, entrant: Entrant) -> list[Version]:
    """Those of tournaments before this run that have its boards, dice and limits. Oldest first.

    They are looked for in the entrant's own folder, as `maze runs` would there.
    """
    if isinstance(entrant, BuiltinEntrant) or entrant.submission:
        return []
    runs = past_runs(as_typed(entrant.folder), Silent(), also=folder)
    at = next(at for at, run in enumerate(runs) if is_same_file(run.folder, folder.path))
    earlier = [run for run in runs[:at] if run.kind == TOURNAMENT and run.series == runs[at].series]
    return _versions(earlier, entrant)


def comparable_versions(entrant: SourceEntrant) -> list[Version]:
    """Those that compare with its newest tournament. Without one, with its newest run."""
    runs = [run for run in _runs_with(entrant) if run.means]
    runs = [run for run in runs if run.kind == TOURNAMENT] or runs
    return _versions([run for run in runs if run.series == runs[-1].series], entrant)


def best_other_version(entrant: SourceEntrant) -> Version:
    """The best version that is not this one, which has its fingerprint."""
    others = [each for each in comparable_versions(entrant) if not each.is_same_as(entrant)]
    if not others:
        raise InputError(
            f"{entrant.file} has no other version to duel, among the runs that compare with its "
            "newest. Run `maze tournament`, edit the file, and duel then; or name a rival, "
            "as in `maze duel champion`"
        )
    return _best(others)


def kept_snapshot(entrant: SourceEntrant, progress: Progress) -> Snapshot:
    """What FILE@last, FILE@best or FILE@RUN stands for."""
    assert entrant.version
    if entrant.version not in (LAST, BEST):
        return _kept_by(entrant.folder / expand_home(entrant.version), entrant)
    if entrant.version == BEST:
        found = [(v.folder, v.entrant) for v in comparable_versions(entrant) if v.is_best]
    else:
        found = [(run.folder, _versions_in(run, entrant)[-1]) for run in _runs_with(entrant)]
        found = [pair for pair in found if not _is_old(pair[1])] or found
    if not found:
        kind = "finished run" if entrant.version == BEST else "run"
        raise InputError(
            f"{entrant.file}@{entrant.version}: no {kind} in this folder, or two levels below it, "
            f"has kept {entrant.file}; `maze tournament` makes one"
        )
    folder, kept = found[-1]
    assert isinstance(kept, SourceEntrant) and kept.snapshot
    played_as = f", which played {kept.spec}" if kept.arguments != entrant.arguments else ""
    progress.note(f"{entrant.file}@{entrant.version} is the version of {folder}{played_as}.")
    return kept.snapshot


def _kept_by(run: Path, entrant: SourceEntrant) -> Snapshot:
    kept = [e for e in RunFolder(run).read_manifest().everyone if isinstance(e, SourceEntrant)]
    found = [each for each in kept if _is_version_of(each, entrant)]
    found = found or [each for each in kept if each.path.name == entrant.path.name]
    found = [each for each in found if each.version is None] or found
    snapshots = {each.snapshot.digest: each.snapshot for each in found if each.snapshot}
    if len(snapshots) == 1:
        return snapshots.popitem()[1]
    listed = ", ".join(each.spec for each in found or kept) or "no source file"
    problem = "several versions of" if found else "no"
    raise InputError(f"{entrant.version} has kept {problem} {entrant.file}; it has {listed}")


def _runs_with(entrant: SourceEntrant) -> list[PastRun]:
    runs = past_runs(as_typed(entrant.folder), Silent())
    return [run for run in runs if _versions_in(run, entrant)]


def _versions(runs: Sequence[PastRun], entrant: Entrant) -> list[Version]:
    versions = [
        Version(run.folder, each, run.origin, run.means[each.name])
        for run in runs
        if run.means
        for each in _versions_in(run, entrant)
    ]
    best = _best(versions) if versions else None
    last = min(reversed(versions), key=lambda each: _is_old(each.entrant), default=None)
    return [replace(v, is_last=v is last, is_best=v is best) for v in versions]


def _best(versions: Sequence[Version]) -> Version:
    """Of equals, the newest that was played from the working tree."""
    return min(reversed(versions), key=lambda each: (each.mean, _is_old(each.entrant)))


def _versions_in(run: PastRun, entrant: Entrant) -> list[Entrant]:
    """The one from the working tree is last."""
    found = [each for each in run.entrants if _is_version_of(each, entrant)]
    return sorted(found, key=_is_old, reverse=True)


def _is_old(entrant: Entrant) -> bool:
    return isinstance(entrant, SourceEntrant) and entrant.version is not None


def _is_version_of(kept: Entrant, entrant: Entrant) -> bool:
    """By its relative path too, since a project may have been moved."""
    if isinstance(kept, SourceEntrant) and isinstance(entrant, SourceEntrant):
        return kept.path == entrant.path or Path(kept.file) == Path(entrant.file)
    return type(kept) is type(entrant) and kept.name == entrant.name
