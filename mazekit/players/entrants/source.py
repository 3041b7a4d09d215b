"""A user's source file as an entrant."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError, printable
from mazekit.files import as_typed, expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest, normal, still_matches
from mazekit.players.entrants.base import Entrant, Submission
from mazekit.players.hosting.runner import GameRunner
from mazekit.players.sources.languages import LANGUAGES, RUST_SETTINGS, Language, extension_of
from mazekit.players.sources.mentions import is_file, read_files, relative_files
from mazekit.players.sources.modules import class_folders
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress, Silent
from mazekit.system import require_unix

if TYPE_CHECKING:  # these need Unix, and a command that builds nothing does not wait for them
    from mazekit.players.sources.builds import Build
    from mazekit.players.sources.compiler import Compiler

LAST, BEST = "last", "best"


@dataclass(frozen=True, kw_only=True)
class SourceEntrant(Entrant):
    """Each game runs in a fresh copy of its own files, as on a judge."""

    file: str
    version: str | None = None
    """What follows the `@`."""
    arguments: tuple[str, ...] = ()
    language: Language | None = field(default=None, compare=False)
    """None if no table has its extension."""
    snapshot: Snapshot | None = None
    """Once it has one, no edit changes it."""
    last_build: "Build | None" = field(default=None, compare=False, repr=False)
    """It saves each worker from asking the compiler and the cache again."""

    @property
    def path(self) -> Path:
        return normal(self.folder / expand_home(self.file))

    @property
    def subject(self) -> object:
        return [self.path]  # as for a program: ./sol.rb is one, until a config adds its language

    @property
    def digest(self) -> str:
        assert self.snapshot
        snapshot, language = self.snapshot, self.snapshot.language
        files = snapshot.main, snapshot.digests, sorted(snapshot.outside.values())
        variables = sorted(snapshot.variables.items())
        return data_digest([files, language.build, language.run, self.arguments, *variables])

    @property
    def names_a_run(self) -> bool:
        """Whether its version is one that only stored runs know, and not a git revision."""
        if self.version is None:
            return False
        is_folder = is_file(self.folder / expand_home(self.version) / "run.json")
        return is_folder or self.version in (LAST, BEST)

    def at_version(self, snapshot: Snapshot, arguments: Sequence[str]) -> Self:
        """That version, which was played with `arguments`. Other arguments bring their files."""
        new = [word for word in self.arguments if word not in arguments]
        files = relative_files(new, self.path.parent) | relative_files(new, self.folder)
        contents = read_files({Path(name): path for name, path in files.items()})
        return replace(self, snapshot=snapshot.with_files(contents))

    def fixed(self) -> Self:
        """With the snapshot of its files as they are now, unless it has one."""
        return self._with(self.snapshot or self._gathered()[0])

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        if self.submission and not self.submission.is_built:
            return self.fixed()
        build = self.build(progress)
        return replace(self._with(build.snapshot), last_build=build)

    def build(self, progress: Progress) -> "Build":
        """Raises `BuildError` if the source is at fault, and else another `InputError`."""
        last = self.last_build
        if last and last.snapshot == self.snapshot:
            compiler = last.compiler
            if (bool(compiler.sandbox), compiler.is_submission) == self._trust:
                return last
        require_unix("playing a source file")
        from mazekit.players.sources.builds import built

        if self.snapshot:
            return built(self.snapshot, self._compiler_of(self.snapshot), progress)
        return built(*self._gathered(), progress)

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        return self.build(Silent()).runner(self.arguments, limits, echo)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError(f"{self.file} speaks the protocol already; build it and run it as it is")

    def packed(self) -> Self:
        return replace(self, snapshot=self.snapshot and self.snapshot.packed(), last_build=None)

    def resuming(self, earlier: Entrant) -> Entrant:
        """It takes the version that `earlier` has, whatever the arguments of the two."""
        if self.snapshot or not isinstance(earlier, SourceEntrant) or not earlier.snapshot:
            return self
        if (earlier.file, earlier.version) != (self.file, self.version):
            return self
        same = self.at_version(earlier.snapshot, earlier.arguments)
        return replace(same, last_build=earlier.last_build)

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        return [self.file] if fingerprint and fingerprint != self.fingerprint else []

    def is_outdated(self) -> bool:
        """Whether its files in the working tree are no longer those of its snapshot."""
        if not self.snapshot or self.version or self.submission:
            return False
        root = self.snapshot.root_around(self.path)
        files = {root / name: digest for name, digest in self.snapshot.digests.items()}
        return any(is_file(path) and not still_matches(path, files[path]) for path in files)

    def watching_again(self) -> Self:
        """A run does not store what was left out, so a resume looks around its file anew."""
        if not self.snapshot or self.submission or self.names_a_run or not is_file(self.path):
            return self
        from mazekit.players.sources.gathering import watching_neighbours

        return replace(self, snapshot=watching_neighbours(self.snapshot, self.path, self.folder))

    @property
    def _trust(self) -> tuple[bool, bool]:
        """Whether it is sandboxed, and whether it is a submission."""
        return self.is_sandboxed, bool(self.submission)

    def _with(self, snapshot: Snapshot) -> Self:
        return replace(self, snapshot=snapshot, fingerprint={"its sources": snapshot.digest})

    def _compiler_of(self, snapshot: Snapshot) -> "Compiler":
        """A version may have its own choice of toolchain. A submission has no say."""
        from mazekit.players.sources.compiler import Compiler

        folder = self.path.parent
        if self.submission or not folder.is_dir():
            folder = Path("/")
        elif snapshot.place and any(Path(name).name in RUST_SETTINGS for name in snapshot.digests):
            folder = snapshot.place / snapshot.start
        return Compiler.found(self.file, snapshot.language, folder, *self._trust)

    def _gathered(self) -> "tuple[Snapshot, Compiler]":
        if self.names_a_run:  # whoever knows the runs gives it its snapshot
            raise InputError(f"{self.file}@{self.version}: a stored version cannot stand here")
        if self.version is None and not is_file(self.path):
            raise InputError(f"{self.file}: no such file")
        if self.language is None:
            raise InputError(
                f"{self.file}: no language has the extension .{extension_of(self.file)}; known: "
                f"{', '.join(LANGUAGES)}. Write ./{self.file} if it is a program, or add the "
                "extension under `languages:` in a config"
            )
        require_unix("playing a source file")
        from mazekit.players.sources.gathering import gather

        return gather(self)


def submitted(
    name: str, main: Path, files: Sequence[Path], language: Language, is_sandboxed: bool
) -> SourceEntrant:
    """A submission that consists of these files and can reach no others. It is not built yet."""
    main = normal(main)
    contents = read_files({path: path for path in (main, *map(normal, files))})
    root = Path(os.path.commonpath([*class_folders(main), *(path.parent for path in contents)]))
    return SourceEntrant(
        name,
        printable(str(as_typed(main))),
        Path.cwd(),
        file=str(as_typed(main)),
        snapshot=Snapshot.of(main, contents, language, root),
        submission=Submission(),
        is_sandboxed=is_sandboxed,
    ).fixed()
