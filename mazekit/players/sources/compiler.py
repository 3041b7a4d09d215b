"""A language's tools as they are on this machine, and running one of their commands."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits
from mazekit.players.digests import data_digest
from mazekit.players.hosting.launch import run_bounded
from mazekit.players.hosting.sandbox import Sandbox
from mazekit.players.hosting.toolchains import Tool, is_script, tools_of, with_real_program
from mazekit.players.sources.languages import Language, filled, words_of
from mazekit.players.sources.mentions import is_file

_HEADER_VARIABLES = "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"
_SEARCH_VARIABLES = *_HEADER_VARIABLES, "LIBRARY_PATH"
_OTHER_VARIABLES = "GOFLAGS", "GOAMD64", "GOEXPERIMENT", "CGO_ENABLED", "CLASSPATH", "JAVA_HOME"
_FLAG_VARIABLES = "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "LDLIBS", "RUSTFLAGS"
_LINKED = ".a", ".so", ".dylib"
_BUILD_INPUTS = *_LINKED, ".o", ".rlib", ".jar", ".sh", ".mk"
_HEADER_OPTIONS = "-I", "-isystem", "-iquote", "-idirafter"
# With the bytes of output.
_SANDBOXED_LIMITS = Limits(seconds=60, megabytes=2048), MEGABYTE
_OWN_LIMITS = Limits(seconds=1200, megabytes=16_384), 16 * MEGABYTE
_MOST_OUTPUT_KEPT = 16_000


class MissingTool(InputError):
    """A compiler or a runtime is not installed."""


class BuildError(InputError):
    """The fault of the source, and not of this machine."""

    def __init__(self, name: str, output: str) -> None:
        super().__init__(name, output)
        self.name, self.output = name, shortened(output)

    def __str__(self) -> str:
        return f"{self.name} does not build:\n{self.output}"


@dataclass(frozen=True)
class Compiler:
    name: str
    """What messages call the player."""
    language: Language
    tools: tuple[Tool, ...]
    """Those of both its commands."""
    identity: str
    """It changes with the tools, and with the variables that they heed."""
    variables: Mapping[str, str]
    sandbox: Sandbox | None
    is_submission: bool
    """It builds a submission, whose author cannot mend anything here."""

    @classmethod
    def found(
        cls,
        name: str,
        language: Language,
        folder: Path,
        is_sandboxed: bool,
        is_submission: bool = False,
    ) -> Self:
        """The tools that would answer in that folder, which may choose among versions."""
        tools: list[Tool] = []
        for command in filter(None, (language.build, language.run)):
            words = [word.replace("{python}", sys.executable) for word in words_of(command)]
            if not set(words[0]) & set("{/") and not shutil.which(words[0]):
                raise MissingTool(
                    f"{name} needs {words[0]}, which is not on the PATH. Install it, or give "
                    "its extension another command under `languages:` in a config"
                )
            tools += tools_of(words, folder)
        # A stranger's folder might choose the program, which must not run outside the sandbox.
        version = tools[0].version(folder) if tools and not is_sandboxed else ""
        named = re.findall(r"\$\{?(\w+)", language.build)
        names = *_SEARCH_VARIABLES, *_OTHER_VARIABLES, *_FLAG_VARIABLES, *named
        heeded = [os.environ.get(each) for each in names]
        identity = data_digest([[tool.identity for tool in tools], version, heeded, is_sandboxed])
        variables = {each: os.environ[each] for each in _SEARCH_VARIABLES if each in os.environ}
        sandbox = Sandbox(tools=tuple(tools), hides_toolkit=is_submission) if is_sandboxed else None
        compiler = cls(name, language, tuple(tools), identity, variables, sandbox, is_submission)
        libraries = (path for path in compiler.header_folders() if path.is_absolute())
        return compiler.showing(*(p for p in libraries if not Path.cwd().is_relative_to(p)))

    def showing(self, *paths: Path) -> Self:
        """With these also readable, if it runs in the sandbox."""
        if self.sandbox is None:
            return self
        readable = (*self.sandbox.readable, *filter(Path.exists, paths))
        return replace(self, sandbox=replace(self.sandbox, readable=readable))

    def writing(self, folder: Path) -> Self:
        if self.sandbox is None:
            return self
        return replace(
            self, sandbox=replace(self.sandbox, writable=(*self.sandbox.writable, folder))
        )

    def header_folders(self) -> Iterator[Path]:
        """Those that the user has added to a C compiler's own."""
        for variable in _HEADER_VARIABLES:
            yield from map(Path, filter(None, self.variables.get(variable, "").split(os.pathsep)))
        words = words_of(self.language.build)
        for word, following in zip(words, [*words[1:], ""], strict=False):
            for option in filter(word.startswith, _HEADER_OPTIONS):
                yield Path(word.removeprefix(option) or following)

    def files_from_elsewhere(self) -> list[str]:
        """The libraries and scripts that the build finds by an absolute path, and does not list."""
        words = words_of(self.language.build)
        words += [part for word in words for part in re.split(r"[\s=:,]|^-L", word)]
        words += self.variables.get("LIBRARY_PATH", "").split(os.pathsep)
        named = [word for word in dict.fromkeys(words) if word.startswith("/")]
        libraries = [f"lib{word[2:]}{end}" for word in words if word[:2] == "-l" for end in _LINKED]
        linked = [f"{folder}/{name}" for folder in (*named, "/usr/local/lib") for name in libraries]
        tools = {tool.name for tool in self.tools}
        files = [name for name in (*named, *linked) if is_file(Path(name)) and name not in tools]
        return [name for name in files if name.endswith(_BUILD_INPUTS) or is_script(Path(name))]

    def digest_of_variable(self, name: str) -> str:
        """Of its value in a build."""
        return data_digest((self.variables if self.sandbox else os.environ).get(name))

    def command(self, sources: Sequence[str], out: Path) -> list[str]:
        values = {"out": str(out), "binary": str(out / "player"), "source": sources[0]}
        return filled(self.language.build, values, sources)

    def run(self, command: Sequence[str], folder: Path, scratch: Path, **variables: str) -> str:
        """Its output, or a `BuildError`. In the sandbox, only `scratch` keeps what is written."""
        sandbox = self.writing(scratch).sandbox
        limits, most = _SANDBOXED_LIMITS if sandbox else _OWN_LIMITS
        real = with_real_program(command, self.tools)
        ending, output = run_bounded(
            real, folder, sandbox, limits, most, **self.variables, **variables
        )
        if isinstance(ending, str):
            raise BuildError(self.name, f"The build was stopped: {ending}.\n{output}")
        if ending:
            raise BuildError(self.name, output or f"{command[0]} exited with code {ending}")
        return output


def as_argument(path: Path, folder: Path) -> str:
    """Relative, and never one that a tool would take for an option."""
    name = os.path.relpath(path, folder)
    return f"./{name}" if name.startswith(("-", "@")) else name


def shortened(output: str) -> str:
    """A compiler's first error is the one to mend."""
    output = output.rstrip()
    return output if len(output) <= _MOST_OUTPUT_KEPT else f"{output[:_MOST_OUTPUT_KEPT]}\n[...]"
