"""A program as an entrant: a command, or a source file that is built first."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeGuard

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.game.board import Board
from mazekit.game.result import Limits
from mazekit.game.state import Strategy
from mazekit.players.digests import data_digest, normal
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.commands import SCRIPT_SUFFIXES, files_of_command, is_program
from mazekit.players.hosting.runner import GameRunner
from mazekit.players.hosting.sandbox import Sandbox, require_sandbox
from mazekit.players.sources.languages import Language
from mazekit.players.sources.mentions import is_file, read_files, relative_files
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress, Silent
from mazekit.system import require_unix

if TYPE_CHECKING:  # it needs Unix, as do the imports within methods
    from mazekit.players.sources.builds import Build

PROGRAM_PREFIX, COPY_PREFIX = "exec:", "exec-copy:"
COMMAND_PREFIXES = PROGRAM_PREFIX, COPY_PREFIX
LAST, BEST = "last", "best"


@dataclass(frozen=True)
class ProgramEntrant(Entrant):
    """A source plays in a copy of its `snapshot`. Any other plays where it lies."""

    file: str
    """The source file, or the command's first word."""
    arguments: tuple[str, ...] = ()
    is_source: bool = False
    version: str | None = None
    """What follows the `@`."""
    language: Language | None = field(default=None, compare=False)
    snapshot: Snapshot | None = None
    """Once it has one, no edit changes it."""
    last_build: "Build | None" = field(default=None, compare=False, repr=False)
    """It saves each worker from asking the compiler and the cache again."""

    def ready(self, boards: Sequence[Board], progress: Progress) -> Self:
        if self.submission and not self.submission.is_built:
            return self
        if self.is_source:
            build = self.build(progress)
            return replace(self, snapshot=build.snapshot, last_build=build)
        require_unix("playing a program")
        if self.is_sandboxed:
            require_sandbox()
        return self._with_fingerprint(self._files())

    def build(self, progress: Progress) -> "Build":
        """Raises `BuildError` if the source is at fault, and else another `InputError`."""
        last = self.last_build
        if last and last.snapshot == self.snapshot:
            trust = bool(last.compiler.sandbox), last.compiler.is_submission
            if trust == (self.is_sandboxed, bool(self.submission)):
                return last
        require_unix("playing a source file")
        from mazekit.players.sources.builds import built
        from mazekit.players.sources.gathering import gather

        return built(*gather(self), progress)

    def runner(self, limits: Limits, echo: bool = False) -> GameRunner:
        if self.is_source:
            build = self.build(Silent())
            root = Path("/") if self.submission else build.snapshot.root_around(self.path)
            return build.runner(self.arguments, limits, echo, root)
        require_unix("playing a program")
        from mazekit.players.hosting.program import OwnCopy, ProgramRunner

        folder, sandbox = self._working_folder, None
        if self.is_sandboxed:
            whole = filter(Path.is_dir, map(folder.joinpath, self.inputs))
            sandbox = Sandbox(tuple(map(normal, [*whole, *self._files().values()])))
        copy = OwnCopy(normal(folder)) if self.in_copy else None
        return ProgramRunner(self.command, folder, limits, echo, sandbox, copy)

    def maker(self) -> Callable[[], Strategy]:
        raise InputError(f"{self.spec} speaks the protocol already; a judge can run it as it is")

    @property
    def command(self) -> tuple[str, ...]:
        return self.file, *self.arguments

    @property
    def in_copy(self) -> bool:
        return self.spec.startswith(COPY_PREFIX)

    @property
    def path(self) -> Path:
        return normal(self.folder / expand_home(self.file))

    @property
    def subject(self) -> object:
        if self.is_source:
            return [self.path]  # ./sol.rb has this too, until a config adds its language
        scripts = [word for word in self.arguments if Path(word).suffix in SCRIPT_SUFFIXES]
        return [normal(self.file_of(word) or word) for word in (self.file, *scripts[:1])]

    @property
    def digest(self) -> str:
        if not (snapshot := self.snapshot):
            return super().digest
        files = snapshot.main, snapshot.digests, sorted(snapshot.outside.values())
        language, variables = snapshot.language, sorted(snapshot.variables.items())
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
        return replace(self, snapshot=snapshot.with_files(contents), is_source=True)

    def resuming(self, earlier: Entrant) -> Entrant:
        """It takes the version that `earlier` has, whatever the arguments of the two."""
        if self.snapshot or not is_source(earlier) or not earlier.snapshot:
            return super().resuming(earlier)
        if (earlier.file, earlier.version) != (self.file, self.version):
            return self
        same = self.at_version(earlier.snapshot, earlier.arguments)
        return replace(same, last_build=earlier.last_build)

    def packed(self) -> Self:
        return replace(self, snapshot=self.snapshot and self.snapshot.packed(), last_build=None)

    def file_of(self, label: str) -> Path | None:
        if self.is_source:
            return None
        is_on_path = label == self.file and "/" not in label
        found = shutil.which(label) if is_on_path else None
        return Path(found) if found else self._working_folder / label

    def may_write(self, label: str) -> bool:
        is_named = label != self.file and any(label in word for word in self.arguments)
        is_script = Path(label).suffix in SCRIPT_SUFFIXES
        return is_named and not is_script and not is_program(self._working_folder / label)

    def _files(self) -> dict[str, Path]:
        return files_of_command(self.command, self._working_folder, self.inputs)


def is_source(entrant: Entrant | None) -> TypeGuard[ProgramEntrant]:
    return isinstance(entrant, ProgramEntrant) and entrant.is_source
