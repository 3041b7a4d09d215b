"""One version of a source player: its files, fixed, and the commands that build and run them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from mazekit.errors import InputError
from mazekit.players.digests import content_digest, data_digest, normal
from mazekit.players.sources.languages import PROGRAM_MARKS, Language
from mazekit.players.sources.mentions import read_file


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """Names are relative to the one folder that holds all its files."""

    main: str
    start: str
    """The folder in which it is played."""
    digests: Mapping[str, str]
    language: Language
    units: tuple[str, ...] = ()
    """The files that the build command names. Without any, they are found out by the build."""
    outside: Mapping[str, str] = field(default_factory=dict)
    """Digests of the headers and libraries that its build finds by an absolute path."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Digests of the environment's variables that are compiled in, as by Rust's `env!`."""
    build_start: str | None = None
    """The folder in which it is built, if that is another."""
    link: str | None = None
    """Where `main` leads, if it is a link."""
    left_out: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Neighbours that were not taken: their places here, and their names for the user."""
    place: Path | None = field(default=None, compare=False)
    """A folder that holds the files."""
    contents: Mapping[str, bytes] | None = field(default=None, compare=False, repr=False)
    """The files themselves, until they have a place."""

    @classmethod
    def of(cls, main: Path, contents: Mapping[Path, bytes], language: Language, root: Path) -> Self:
        named = {path.relative_to(root).as_posix(): contents[path] for path in sorted(contents)}
        return cls(
            main=main.relative_to(root).as_posix(),
            start=main.parent.relative_to(root).as_posix(),
            digests={name: content_digest(content) for name, content in named.items()},
            language=language,
            contents=named,
        )

    def with_files(self, added: Mapping[Path, bytes]) -> Self:
        """Their names start from `start`, and may climb above all others."""
        placed = {os.path.normpath(f"{self.start}/{name}"): added[name] for name in added}
        if not placed.keys() - self.digests.keys():
            return self
        up = "up/" * max(name.count("../") for name in placed)
        files = {os.path.normpath(up + n): data for n, data in {**placed, **self.read()}.items()}
        return replace(
            self.packed(),
            main=up + self.main,
            start=os.path.normpath(up + self.start),
            build_start=self.build_start and up + self.build_start,
            units=tuple(up + unit for unit in self.units),
            digests={name: content_digest(files[name]) for name in sorted(files)},
            contents=files,
        )

    @cached_property
    def digest(self) -> str:
        return data_digest(self.stored())

    def root_around(self, main: Path) -> Path:
        """Where its names start from, in a tree that has its main file there."""
        return normal(main / ("../" * len(Path(self.main).parts)))

    def read(self) -> Mapping[str, bytes]:
        if self.contents is not None:
            return self.contents
        assert self.place
        contents = {name: read_file(self.place / name) for name in self.digests}
        for name, digest in self.digests.items():
            if content_digest(contents[name]) != digest:
                raise InputError(f"{self.place / name} has been changed since it was kept")
        return contents

    def write_to(self, folder: Path) -> None:
        """As it is built and played."""
        for start in filter(None, (self.start, self.build_start)):
            (folder / start).mkdir(parents=True, exist_ok=True)
        for name, content in self.read().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if name == self.main and self.link:
                (folder / name).symlink_to(self.link)
                continue
            (folder / name).write_bytes(content)
            if content.startswith(PROGRAM_MARKS):
                (folder / name).chmod(0o755)

    def packed(self) -> Self:
        return replace(self, place=None, contents=self.read())

    def stored(self) -> dict[str, object]:
        rare = {"build_start": self.build_start, "link": self.link, "variables": self.variables}
        return {
            "main": self.main,
            "units": list(self.units),
            "start": self.start,
            "files": dict(self.digests),
            "outside": dict(self.outside),
            "build": self.language.build,
            "run": self.language.run,
            **{key: value for key, value in rare.items() if value},
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], place: Path) -> Self:
        return cls(
            main=stored["main"],
            units=tuple(stored["units"]),
            start=stored["start"],
            digests=stored["files"],
            outside=stored["outside"],
            language=Language(
                build=stored["build"], run=stored["run"], debug=stored.get("debug", "")
            ),
            variables=stored.get("variables", {}),
            build_start=stored.get("build_start"),
            link=stored.get("link"),
            place=place,
        )
