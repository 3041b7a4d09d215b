"""A run's folder: its files, its lock, and reading it back."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from mazekit.errors import InputError
from mazekit.tournaments.storage.journal import read_journal
from mazekit.tournaments.storage.manifest import Manifest, read_manifest
from mazekit.tournaments.storage.results import Results

# A run that was killed a moment ago may still have a worker that holds the lock.
_LOCK_SECONDS = 1.5


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal = path / "journal.bin"
        self.manifest = path / "run.json"
        self.leaderboard_yaml = path / "leaderboard.yaml"
        self.leaderboard_csv = path / "leaderboard.csv"
        self.games_csv = path / "games.csv"
        self.report = path / "report.html"
        self.failures = path / "failures.txt"
        self.timings = path / "timings.csv"
        self.log = path / "run.log"

    def existing_files(self) -> list[Path]:
        """The journal comes first, so that it never outlives the manifest that explains it."""
        return [file for file in vars(self).values() if file != self.path and file.exists()]

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = filelock.FileLock(self.path / ".lock", timeout=_LOCK_SECONDS)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(f"{self.path} is in use by another run") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot write there: {error.strerror}") from None
        try:
            for draft in self.path.glob(".*.part"):
                draft.unlink()
            yield
        finally:
            lock.release()

    def read_manifest(self) -> Manifest:
        return read_manifest(self.manifest)

    def read_results(self) -> Results:
        """The results of a finished run."""
        results = Results(self.read_manifest().plan)
        read_journal(self.journal, results.add)
        if pending := results.count_pending():
            raise InputError(
                f"{self.path} lacks {pending:,} games; "
                f"finish it with: maze tournament --resume --out {self.path}"
            )
        return results


def fresh_folder(parent: Path = Path("runs")) -> Path:
    """A new, empty folder named after the time."""
    stamp = time.strftime("%Y-%m-%d_%H-%M-%S")
    for suffix in itertools.chain([""], (f"_{number}" for number in itertools.count(2))):
        try:
            (path := parent / f"{stamp}{suffix}").mkdir(parents=True)
            break
        except OSError as error:
            if not path.exists():
                raise InputError(f"{path}: cannot write there: {error.strerror}") from None
    return path
