"""`--submissions`: each source file or folder in a folder is an entrant."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, printable
from mazekit.players.entrants.base import Entrant, Submission
from mazekit.players.entrants.source import SourceEntrant
from mazekit.players.fingerprint.digests import normal
from mazekit.players.sources.builds import BuildError
from mazekit.players.sources.languages import LANGUAGES, Language, Languages, extension_of
from mazekit.players.sources.snapshot import Snapshot
from mazekit.players.sources.submission_files import LEFT_BY_TOOLS, submission_snapshot
from mazekit.progress import Progress, Silent
from mazekit.system import core_count
from mazekit.tournaments.setup.differences import listed
from mazekit.tournaments.setup.settings import Settings

_NO_FILES = Snapshot(
    main="", units=(), start=".", digests={}, outside={}, language=Language("", ""), contents={}
)


def submissions_in(
    folder: Path, settings: Settings, earlier: Sequence[Entrant], progress: Progress
) -> list[Entrant]:
    """Built, and ordered by name. Those of a resumed run stay until they are replaced."""
    languages = settings.languages or LANGUAGES
    is_sandboxed = (
        all(e.is_sandboxed for e in earlier) if settings.sandbox is None else settings.sandbox
    )
    if is_sandboxed:
        from mazekit.players.hosting.sandbox import require_sandbox

        require_sandbox()
    entrants = {entrant.name: entrant for entrant in earlier}
    entries = _entries(folder, languages, settings.out, entrants.keys(), progress)
    if not entries and not earlier:
        raise InputError(f"{folder}: no source files or folders in it")
    found = [_entrant(name, entry, languages, is_sandboxed) for name, entry in entries.items()]
    fresh = [each for each in found if _is_fresh(each, entrants.get(each.name))]
    if earlier:
        for what, names in (
            ("Late", [each.name for each in fresh if each.name not in entrants]),
            ("Resubmitted", [each.name for each in fresh if each.name in entrants]),
            (
                f"No longer in {folder}, and kept as played",
                sorted(entrants.keys() - entries.keys()),
            ),
        ):
            if names:
                progress.note(f"{what}: {listed(names)}")
    if fresh:
        progress.note(f"Building {len(fresh):,} of {len(found):,} submissions.")
    with ThreadPoolExecutor(settings.jobs or core_count()) as builders:
        try:
            for done, entrant in enumerate(builders.map(_built, fresh), 1):
                entrants[entrant.name] = entrant
                progress.update(done, len(fresh))
        finally:
            builders.shutdown(wait=False, cancel_futures=True)
    return [replace(entrants[name], is_sandboxed=is_sandboxed) for name in sorted(entrants)]


def _is_fresh(entrant: Entrant, before: Entrant | None) -> bool:
    return before is None or before.fingerprint != entrant.fingerprint


def _entries(
    folder: Path, languages: Languages, out: Path | None, known: Collection[str], progress: Progress
) -> dict[str, Path]:
    """Each under its stem, so that it may come back in another language; or else its whole name."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}") from None

    def is_entry(path: Path) -> bool:
        if not path.is_dir():
            return path.is_file() and extension_of(path) in languages
        holds_runs = (out and normal(out).is_relative_to(normal(path))) or any(
            file
            for pattern in ("run.json", "*/run.json")
            for file in path.glob(pattern)
            if file.with_name("journal.bin").exists()
        )
        return path.name not in LEFT_BY_TOOLS and not holds_runs

    entries = [path for path in paths if is_entry(path)]
    if skipped := [path.name for path in paths if path not in entries]:
        progress.note(f"{folder}: not entered, as no source file or folder: {listed(skipped)}")
    stems = {path: path.name if path.is_dir() else path.stem for path in entries}
    uses = Counter(stems.values())
    names = {
        path: path.name if uses[stem] > 1 or path.name in known else stem
        for path, stem in stems.items()
    }
    return {_as_name(name): path for path, name in names.items()}


def _as_name(name: str) -> str:
    return (
        ascii(name)[1:-1] if not name.strip() or "\n" in name or "\t" in name else printable(name)
    )


def _entrant(name: str, entry: Path, languages: Languages, is_sandboxed: bool) -> SourceEntrant:
    try:
        snapshot, submission = submission_snapshot(normal(entry), languages), Submission()
    except InputError as error:
        cause = str(error).replace(str(normal(entry.parent)) + "/", "")
        snapshot = replace(_NO_FILES, main=cause)  # so that another cause is another version
        submission = Submission(cause, is_built=False)
    entrant = SourceEntrant(
        name,
        printable(str(entry)),
        Path.cwd(),
        file=str(entry),
        snapshot=snapshot,
        submission=submission,
        is_sandboxed=is_sandboxed,
    )
    return entrant.fixed(Silent())


def _built(entrant: SourceEntrant) -> SourceEntrant:
    """A missing compiler is no fault of the submission's, and so stays an error."""
    if entrant.submission and not entrant.submission.is_built:
        return entrant
    try:
        return replace(entrant, submission=Submission(entrant.build(Silent()).output))
    except BuildError as error:
        return replace(entrant, submission=Submission(error.output, is_built=False))
