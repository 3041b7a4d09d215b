"""A user's source file as an entrant."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mazekit.errors import InputError, printable, quoted
from mazekit.files import as_typed, expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.entrants.base import Entrant, Submission
from mazekit.players.fingerprint.digests import data_digest, normal
from mazekit.players.hosting.runner import GameRunner
from mazekit.players.sources.languages import LANGUAGES, Language, extension_of
from mazekit.players.sources.snapshot import Snapshot, content_digest
from mazekit.players.sources.trees import Revision, Tree, WorkingTree
from mazekit.progress import Progress, Silent
from mazekit.system import require_unix

if TYPE_CHECKING:  # a command that plays no source file does not wait for these modules
    from mazekit.players.sources.builds import Build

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
    inputs: tuple[str, ...] = field(default=(), compare=False)
    """Files or patterns that a config adds to its own."""
    snapshot: Snapshot | None = None
    """Once it has one, no edit changes it."""

    @property
    def path(self) -> Path:
        return normal(self.folder / expand_home(self.file))

    @property
    def digest(self) -> str:
        assert self.snapshot
        snapshot, language = self.snapshot, self.snapshot.language
        files = snapshot.main, snapshot.digests, sorted(snapshot.outside.values())
        return data_digest([files, language.build, language.run, self.arguments])

    def fixed(self, progress: Progress) -> Self:
        """With the snapshot of its files as they are now, unless it has one."""
        snapshot = (self.snapshot or self._take_snapshot(progress)).cached()
        return replace(self, snapshot=snapshot, fingerprint={"its sources": snapshot.digest})

    def build(self, progress: Progress) -> "Build":
        from mazekit.players.sources.builds import built

        require_unix("playing a source file")
        snapshot = self.snapshot or self._take_snapshot(progress)
        return built(snapshot, self.file, self.is_sandboxed, progress)

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        build = self.build(Silent())
        from mazekit.players.hosting.program import ProgramRunner
        from mazekit.players.hosting.sandbox import Sandbox

        command = (*build.command(limits.megabytes), *self.arguments)
        sandbox = Sandbox((build.folder,)) if self.is_sandboxed else None
        return ProgramRunner(command, build.start, limits, echo, in_copy=True, sandbox=sandbox)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError(f"{self.file} speaks the protocol already; build it and run it as it is")

    def prepare(self, boards: Sequence[Board], progress: Progress) -> None:
        if self.submission is None or self.submission.is_built:
            self.build(progress)

    def checked(self, boards: Sequence[Board], progress: Progress) -> Self:
        entrant = self.fixed(progress)
        entrant.prepare(boards, progress)
        return entrant

    def packed(self) -> Self:
        return replace(self, snapshot=self.snapshot and self.snapshot.packed())

    def resuming(self, earlier: Entrant) -> Entrant:
        """It takes the version that `earlier` has, whatever the arguments of the two."""
        if self.snapshot or not isinstance(earlier, SourceEntrant):
            return self
        is_same_source = (earlier.file, earlier.version) == (self.file, self.version)
        return replace(self, snapshot=earlier.snapshot) if is_same_source else self

    def with_inputs(self, patterns: Sequence[str]) -> Self:
        return replace(self, inputs=tuple(patterns))

    def changes_since(self, fingerprint: Mapping[str, str]) -> list[str]:
        return [self.file] if fingerprint and fingerprint != self.fingerprint else []

    def is_outdated(self) -> bool:
        """Whether its files in the working tree are no longer those of its snapshot."""
        if not self.snapshot or self.version or self.submission:
            return False
        root, tree = self._root(self.snapshot), WorkingTree()
        return any(
            tree.size_of(root / name) is not None
            and content_digest(tree.read(root / name)) != digest
            for name, digest in self.snapshot.digests.items()
        )

    def _take_snapshot(self, progress: Progress) -> Snapshot:
        if self.version is None:
            return self._gather(None, progress)
        run = self.folder / expand_home(self.version)
        if self.version in (LAST, BEST) or (run / "run.json").is_file():
            # The one import that runs upwards: only stored runs know their versions.
            from mazekit.tournaments.project.versions import kept_snapshot

            return kept_snapshot(self, progress)
        try:
            revision = Revision(self.version, self.path)
        except InputError as error:
            raise InputError(
                f"{self.file}@{self.version}: {quoted(self.version)} is not {LAST}, {BEST}, "
                f"a run's folder or a git revision; {error}"
            ) from None
        return self._gather(revision, progress)

    def _gather(self, revision: Revision | None, progress: Progress) -> Snapshot:
        from mazekit.players.sources.gathering import files_in_arguments, gather, quoted_files

        folder = normal(self.folder)
        listed = [*files_in_arguments(self.arguments, folder), *self._listed_inputs()]
        # A stranger's code must not choose which of the user's files it gets.
        own = [self.path.parent, self.path, *filter(os.path.isfile, listed)]
        tree: Tree = revision or WorkingTree(own if self.is_sandboxed else None)
        if tree.size_of(self.path) is None:
            where = f" at the revision {self.version}" if self.version else ""
            raise InputError(f"{self.file}: no such file{where}")
        if self.language is None:
            raise InputError(
                f"{self.file}: no language has the extension .{extension_of(self.file)}; known: "
                f"{', '.join(LANGUAGES)}. Write ./{self.file} if it is a program, or add the "
                "extension under `languages:` in a config"
            )
        snapshot = gather(self.path, folder, tree, self.language, listed, not self.is_sandboxed)
        if self.is_sandboxed:
            code = {self._root(snapshot) / name: text for name, text in snapshot.read().items()}
            withheld = set(filter(os.path.isfile, quoted_files(code, folder))) - code.keys()
            if file := min(withheld, default=None):
                progress.note(
                    f"{self.file} names {as_typed(file)}, which the sandbox does not show it. "
                    "If it needs that file, list it under `inputs:` in a config."
                )
        return snapshot

    def _root(self, snapshot: Snapshot) -> Path:
        """The folder in the working tree that the snapshot's names start from."""
        return self.path.parents[snapshot.main.count("/")]

    def _listed_inputs(self) -> Iterator[Path]:
        for pattern in self.inputs:
            if not (found := glob.glob(pattern, root_dir=self.folder, recursive=True)):  # noqa: PTH207
                raise InputError(f"inputs: no file matches {quoted(pattern)}")
            for path in (self.folder / name for name in found):
                yield from (path, *path.rglob("*"))


def submitted(
    name: str, main: Path, files: Sequence[Path], language: Language, is_sandboxed: bool
) -> SourceEntrant:
    """A submission that consists of these files and can reach no others. It is not built yet."""
    from mazekit.players.sources.gathering import gather

    main, tree = normal(main), WorkingTree(within=[main, *files])
    snapshot = gather(main, main.parent, tree, language, files, takes_quoted=False)
    return SourceEntrant(
        name,
        printable(str(as_typed(main))),
        Path.cwd(),
        file=str(as_typed(main)),
        snapshot=snapshot,
        submission=Submission(),
        is_sandboxed=is_sandboxed,
    ).fixed(Silent())
