"""One version of a source player: its files, fixed, and the commands that build and run them."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mazekit.errors import InputError
from mazekit.files import cache_folder
from mazekit.players.sources.languages import Language


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """Names are relative to the one folder that holds all its files."""

    main: str
    units: tuple[str, ...]
    """The files that the build command names."""
    start: str
    """The folder in which it is built and played."""
    digests: Mapping[str, str]
    outside: Mapping[str, str]
    """Digests of headers that it includes by an absolute path, and so cannot take along."""
    language: Language
    place: Path | None = field(default=None, compare=False)
    """A folder that holds the files."""
    contents: Mapping[str, bytes] | None = field(default=None, compare=False, repr=False)
    """The files themselves, until they have a place."""

    @cached_property
    def digest(self) -> str:
        return content_digest(json.dumps(self.stored(), sort_keys=True).encode())

    def read(self) -> Mapping[str, bytes]:
        if self.contents is not None:
            return self.contents
        assert self.place
        contents = {}
        for name, digest in self.digests.items():
            try:
                contents[name] = (self.place / name).read_bytes()
            except OSError as error:
                raise InputError(f"{self.place / name}: cannot read it: {error.strerror}") from None
            if content_digest(contents[name]) != digest:
                raise InputError(f"{self.place / name} has been changed since it was kept")
        return contents

    def write_to(self, folder: Path) -> None:
        (folder / self.start).mkdir(parents=True, exist_ok=True)
        for name, content in self.read().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)

    def kept_at(self, folder: Path) -> Self:
        """It writes the folder whole or not at all, unless that holds these very files."""
        kept = replace(self, place=folder, contents=None)
        try:
            kept.read()
        except InputError:
            with drafting(folder, replacing=True) as draft:
                self.write_to(draft)
        return kept

    def cached(self) -> Self:
        """Safe from edits and from a run's folder being replaced, and small to send to a worker."""
        folder = cache_folder().absolute() / "sources" / self.digest
        kept = self.kept_at(folder)
        with suppress(OSError):
            folder.touch()  # what goes unused for long is dropped
        return kept

    def packed(self) -> Self:
        return replace(self, place=None, contents=self.read())

    def stored(self) -> dict[str, object]:
        return {
            "main": self.main,
            "units": list(self.units),
            "start": self.start,
            "files": dict(self.digests),
            "outside": dict(self.outside),
            "build": self.language.build,
            "run": self.language.run,
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], place: Path) -> Self:
        return cls(
            main=stored["main"],
            units=tuple(stored["units"]),
            start=stored["start"],
            digests=stored["files"],
            outside=stored["outside"],
            language=Language(build=stored["build"], run=stored["run"]),
            place=place,
        )


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@contextmanager
def drafting(folder: Path, replacing: bool = False) -> Iterator[Path]:
    """An empty folder that becomes `folder` at the end, unless another process was quicker."""
    draft = None
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        is_in_the_way = replacing and folder.exists()
        draft = Path(tempfile.mkdtemp(prefix=".draft-", dir=folder.parent))
        yield draft
        if is_in_the_way:
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copymode(folder.parent, draft)
        try:
            os.rename(draft, folder)  # noqa: PTH104
        except OSError:
            if not folder.is_dir():
                raise
    except OSError as error:
        hint = "; set MAZE_CACHE_DIR" if folder.is_relative_to(cache_folder().absolute()) else ""
        raise InputError(f"{folder.parent}: cannot write there: {error.strerror}{hint}") from None
    finally:
        if draft:
            shutil.rmtree(draft, ignore_errors=True)
