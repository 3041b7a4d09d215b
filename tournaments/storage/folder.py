"""A run's folder: its files, which of them are ours, its lock, and reading it back."""

import itertools
import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from mazekit.errors import InputError, counted
from mazekit.files import PAGE, check_ours, is_ours, make_folder, starting, trying_to
from mazekit.system import deferred_signals
from mazekit.tournaments.storage.journal import Journal
from mazekit.tournaments.storage.manifest import COMMANDS, Manifest, read_manifest
from mazekit.tournaments.storage.migrations import RECORD_START, TUNING_FILE
from mazekit.tournaments.storage.results import Results
from mazekit.tournaments.storage.stored_entrants import drop_sources

# A run that was killed a moment ago may still have a worker that holds the lock.
_LOCK_SECONDS = 1.5
_LEADERBOARD = starting(rb"format: \d+\s+leaderboard:")

# The journal is first, so that it never outlives its manifest.
_SIGNATURES = {
    "journal.bin": starting(rb".{8}" + RECORD_START),
    "run.json": starting(rb'\{\s*"format": \d+,\s*"rules_version"'),
    "leaderboard.yaml": _LEADERBOARD,
    "leaderboard.failed.yaml": _LEADERBOARD,
    "leaderboard.csv": starting(rb"rank,strategy,games,solved,"),
    "games.csv": starting(rb"strategy,board,repeat,queries,"),
    "timings.csv": starting(rb"strategy,games,\w*seconds,"),
    "run.log": starting(rb"[-\d]+ [:,\d]+ \S+ (INFO|WARNING) "),
    "report.html": PAGE,
    "tuning.html": starting(
        rb'<!doctype html>.*(<title>Tuning report<|"generator" content="maze")'
    ),
    TUNING_FILE: starting(rb'\{"tuning_format": '),
    "duel.json": starting(rb'\{\s*"format": \d+,\s*"a": .*"obstacle"'),
    "resources.csv": starting(rb"strategy,board,repeat,cpu_seconds,"),
    "failures.txt": starting(
        rb"[^\n]*( on [^\n]*, repeat \d+: | lost [,\d]+ more games| did not build:)"
    ),
}
_DRAFT = re.compile(rf"\.({'|'.join(map(re.escape, _SIGNATURES))})\.\d+\.part")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path / "journal.bin"
        self.manifest = path / "run.json"
        self.leaderboard_yaml = path / "leaderboard.yaml"
        self.failed_leaderboard = path / "leaderboard.failed.yaml"
        self.leaderboard_csv = path / "leaderboard.csv"
        self.games_csv = path / "games.csv"
        self.report = path / "report.html"
        self.failures = path / "failures.txt"
        self.timings = path / "timings.csv"
        self.resources = path / "resources.csv"
        self.duel = path / "duel.json"
        self.tuning_page = path / "tuning.html"
        self.log = path / "run.log"
        self.work = path / ".maze-work"
        """For what can be worked out again from the games, such as reviews. It goes with them."""
        self.first_command = self.work / "command.json"

    def own_files(self) -> list[Path]:
        """The run's files that exist. A user's file under one of their names is an `InputError`."""
        files = [self.path / name for name in _SIGNATURES if os.path.lexists(self.path / name)]
        is_run = any(
            is_ours(file, _SIGNATURES[file.name]) for file in (self.manifest, self.journal)
        )
        for file in files:
            # These three are for no user to edit, so in a run they are ours even if damaged.
            if not (is_run and file in (self.manifest, self.journal, self.log) and file.is_file()):
                check_ours(file, _SIGNATURES[file.name])
        return files

    def clear(self, baseline: Path | None = None) -> None:
        """Remove the run. A baseline among its files is replaced only by a run that passes it."""
        with deferred_signals():
            files = self.own_files()
            drop_sources(self.path)
            for file in files:
                if not is_same_file(file, baseline):
                    file.unlink()
            shutil.rmtree(self.work, ignore_errors=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.path / ".maze-lock", timeout=_LOCK_SECONDS)
        make_folder(self.path)
        with trying_to("write there", self.path):
            try:
                lock.acquire()
            except filelock.Timeout:
                raise InputError(f"{self.path} is in use by another run") from None
        try:
            for file in self.path.iterdir():
                if _DRAFT.fullmatch(file.name):
                    file.unlink()
            yield
        finally:
            lock.release()

    def read_manifest(self) -> Manifest:
        return read_manifest(self.manifest)

    def journal_of(self, manifest: Manifest) -> Journal:
        return Journal(self.journal, manifest.terms_digest, manifest.format_1_boards)

    def read_results(self, names: Sequence[str] | None = None, whole: bool = True) -> Results:
        """The run's entrants, or those named, who may be ones that it keeps in the journal only.

        If `whole`, a game that is missing is an `InputError`; otherwise see `Results.is_played`.
        """
        manifest = self.read_manifest()
        plan = manifest.plan
        if manifest.is_searching:
            raise InputError(
                f"{self.path} holds a tuning that is still searching; finish it with: "
                f"maze tune --resume --out {shlex.quote(str(self.path))}"
            )
        if names is not None:
            everyone = replace(plan, entrants=manifest.everyone)
            chosen = dict.fromkeys(everyone.entrant_index(name) for name in names)
            plan = replace(plan, entrants=tuple(everyone.entrants[at] for at in chosen))
        results = Results(plan, self.journal_of(manifest))
        if whole and (pending := results.count_pending()):
            words = ["maze", COMMANDS[manifest.kind], "--resume", "--out", str(self.path)]
            has_retired = bool(set(plan.names) - set(manifest.plan.names))
            if has_retired or manifest.verdict:  # a duel that has ended would play no more
                words[1] = "tournament"
            if has_retired:
                for entrant in plan.entrants:
                    name = "" if entrant.name == entrant.spec else f"{entrant.name}="
                    words += ["--strategy", name + entrant.spec]
            raise InputError(
                f"{self.path} lacks {counted(pending, 'game')}; finish it with: {shlex.join(words)}"
            )
        return results

    def read_everything(self) -> Results:
        """All entrants that have ever played here, with whichever games they have."""
        manifest = self.read_manifest()
        return Results(
            replace(manifest.plan, entrants=manifest.everyone), self.journal_of(manifest)
        )

    @contextmanager
    def results_to_extend(self, names: Sequence[str] | None = None) -> Iterator[Results]:
        """As `read_results`, but under the lock, so that `Results.add_column` may be called."""
        self.read_manifest()  # a folder that is no run gets no lock file
        with self.locked():
            results = self.read_results(names, whole=False)
            assert results.journal
            try:
                yield results
            finally:
                results.journal.close()


def is_same_file(file: Path, other: Path | None) -> bool:
    return other is not None and file.exists() and other.exists() and file.samefile(other)


def fresh_folder(parent: Path = Path("runs")) -> Path:
    """A new, empty folder named after the time."""
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    make_folder(parent)
    path = parent / stamp
    for number in itertools.count(2):
        with trying_to("write there", path), suppress(FileExistsError):
            path.mkdir()
            break
        path = parent / f"{stamp}_{number}"
    return path
