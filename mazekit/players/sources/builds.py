"""Building a snapshot, once: the cache is keyed by its content, its commands and its compiler."""

import contextlib
import json
import os
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE, cache_folder
from mazekit.players.sources import java
from mazekit.players.sources.languages import extension_of, filled, memory_flags, words_of
from mazekit.players.sources.snapshot import Snapshot, content_digest, drafting
from mazekit.progress import Progress

# Seconds, megabytes of memory, and bytes of output.
_SANDBOXED_LIMITS = 60, 2048, MEGABYTE
_OWN_LIMITS = 1200, 16_384, 16 * MEGABYTE
_MOST_OUTPUT_KEPT = 16_000
_DAYS_KEPT_UNUSED = 30
_RECORD = "build.json"


class BuildError(InputError):
    """The fault of the source, and not of this machine."""

    def __init__(self, name: str, output: str) -> None:
        super().__init__(name, output)
        self.name, self.output = name, output

    def __str__(self) -> str:
        return f"{self.name} does not build:\n{self.output}"


@dataclass(frozen=True)
class Build:
    snapshot: Snapshot
    folder: Path
    """It holds the sources in tree/, and what was built from them in out/."""
    output: str = ""
    main_class: str = ""

    @property
    def start(self) -> Path:
        return self.folder / "tree" / self.snapshot.start

    def command(self, megabytes: int) -> list[str]:
        tree = self.folder / "tree"
        values = {**self.places(), **memory_flags(megabytes), "class": self.main_class}
        values["source"] = str(tree / self.snapshot.main)
        return filled(
            self.snapshot.language.run, values, [str(tree / unit) for unit in self.snapshot.units]
        )

    def places(self) -> dict[str, str]:
        out = self.folder / "out"
        return {"out": str(out), "binary": str(out / "player"), "python": sys.executable}


def built(snapshot: Snapshot, name: str, is_sandboxed: bool, progress: Progress) -> Build:
    """Raises `BuildError`, or another `InputError` if a compiler is missing."""
    language = snapshot.language
    tools = [_tool_stamp(command, name, snapshot) for command in (language.build, language.run)]
    key = content_digest(json.dumps([snapshot.digest, tools, is_sandboxed]).encode())
    folder = cache_folder().absolute() / "builds" / key
    with contextlib.suppress(OSError, ValueError):
        return _cached(snapshot, folder)
    if "{binary}" in language.build or "{out}" in language.build:
        progress.note(f"Building {name}")
    with drafting(folder, replacing=True) as draft:
        build = _compile(Build(snapshot, draft), name, is_sandboxed)
        (draft / _RECORD).write_text(
            json.dumps({"output": build.output, "class": build.main_class})
        )
    if build.output:
        progress.note(build.output)
    _drop_unused(folder.parent.parent)
    return _cached(snapshot, folder)


def _cached(snapshot: Snapshot, folder: Path) -> Build:
    record = json.loads((folder / _RECORD).read_bytes())
    with contextlib.suppress(OSError):
        folder.touch()
    return Build(snapshot, folder, record["output"], record["class"])


def _tool_stamp(command: str, name: str, snapshot: Snapshot) -> list[object]:
    """Changes when the compiler or the runtime does."""
    program = "".join(words_of(command)[:1]).replace("{python}", sys.executable)
    if not program or "{" in program:
        return []
    if not (found := shutil.which(program)):
        raise InputError(
            f"{name} needs {program}, which is not on the PATH. Install it, or give "
            f".{extension_of(snapshot.main)} files another command under `languages:` in a config"
        )
    status = Path(found).stat()
    return [found, status.st_size, status.st_mtime_ns]


def _compile(draft: Build, name: str, is_sandboxed: bool) -> Build:
    from mazekit.players.hosting.bounded import run_bounded
    from mazekit.players.hosting.sandbox import Sandbox

    snapshot, tree, out = draft.snapshot, draft.folder / "tree", draft.folder / "out"
    snapshot.write_to(tree)
    out.mkdir()
    _check_outside(snapshot, name)
    if not snapshot.language.build:
        return draft
    files = [_relative(tree / unit, draft.start) for unit in snapshot.units]
    sources = list(files)
    if extension_of(snapshot.main) == "java":
        copies = (
            java.as_javac_wants(tree / unit, draft.folder / "java" / str(at))
            for at, unit in enumerate(snapshot.units)
        )
        sources = [str(copy) for copy in copies]
    command = filled(snapshot.language.build, {**draft.places(), "source": sources[0]}, sources)
    sandbox = Sandbox(tuple(map(Path, snapshot.outside)), (draft.folder,)) if is_sandboxed else None
    limits = _SANDBOXED_LIMITS if is_sandboxed else _OWN_LIMITS
    ending, output = run_bounded(command, draft.start, sandbox, *limits)

    for source, file in zip(sources, files, strict=True):
        output = output.replace(source, file)
    output = _shortened(output.replace(f"{draft.start}/", "").replace(f"{draft.folder}/", ""))
    if isinstance(ending, str):
        raise BuildError(name, f"{output}\nThe build was stopped: {ending}.".strip())
    if ending:
        raise BuildError(name, output or f"{command[0]} exited with code {ending}")
    main_class = ""
    if "{class}" in snapshot.language.run:
        main_class = java.main_class(tree / snapshot.main, out) or ""
        if not main_class:
            raise BuildError(name, "no class has `public static void main(String[] args)`")
    is_binary = words_of(snapshot.language.run)[0] == "{binary}"
    if is_binary and not os.access(draft.places()["binary"], os.X_OK):
        raise BuildError(name, f"{command[0]} made no program; has it a main function?")
    return Build(snapshot, draft.folder, output, main_class)


def _check_outside(snapshot: Snapshot, name: str) -> None:
    for file, digest in snapshot.outside.items():
        if not Path(file).is_file() or content_digest(Path(file).read_bytes()) != digest:
            raise InputError(
                f"{name} includes {file} by an absolute path, and that file is not as it was; "
                "only a header with a relative path is kept with a version"
            )


def _relative(path: Path, folder: Path) -> str:
    """Never one that a compiler would take for an option."""
    name = os.path.relpath(path, folder)
    return f"./{name}" if name.startswith(("-", "@")) else name


def _shortened(output: str) -> str:
    """A compiler's first error is the one to mend."""
    if len(output := output.rstrip()) <= _MOST_OUTPUT_KEPT:
        return output
    return f"{output[:_MOST_OUTPUT_KEPT]}\n[{len(output) - _MOST_OUTPUT_KEPT:,} characters more]"


def _drop_unused(cache: Path) -> None:
    oldest = time.time() - _DAYS_KEPT_UNUSED * 86_400
    for folder in (*cache.glob("builds/*"), *cache.glob("sources/*")):
        with contextlib.suppress(OSError):
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder)
