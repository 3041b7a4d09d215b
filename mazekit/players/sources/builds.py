"""Building a snapshot once, and telling a player's failure from the machine's."""

import contextlib
import errno
import fcntl
import json
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.game.result import Limits
from mazekit.players.digests import data_digest, file_digest, stamp
from mazekit.players.hosting.program import OwnCopy, ProgramRunner
from mazekit.players.hosting.sandbox import Sandbox
from mazekit.players.hosting.toolchains import with_real_program
from mazekit.players.sources import modules
from mazekit.players.sources.compiler import BuildError, Compiler, as_argument, shortened
from mazekit.players.sources.dependencies import dependencies
from mazekit.players.sources.languages import (
    C_UNITS,
    KNOWN_GOOD,
    cache_entry,
    extension_of,
    filled,
    memory_flags,
    words_of,
)
from mazekit.players.sources.mentions import files_in_arguments
from mazekit.players.sources.snapshot import Snapshot
from mazekit.progress import Progress

__all__ = ["Build", "BuildError", "built", "telling_blame"]

_RECORD = "build.json"
_ENTRY_NAME = re.compile(r"maze-[0-9a-f]{16}(\.draft-\w+)?")
_MISSING = re.compile(r"no such file|not found|undefined reference|cannot find", re.IGNORECASE)
_DAYS_KEPT_UNUSED = 30
_MOST_FILES_NAMED = 8
_PAGE_BYTES = 4096
_SPARE_BYTES, _LARGEST_PRODUCT = 4 * MEGABYTE, 256 * MEGABYTE
_seen_working: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class Build:
    snapshot: Snapshot
    folder: Path
    """It holds the sources, and what was built from them."""
    compiler: Compiler
    output: str = ""
    main_class: str = ""
    products: str = "."
    """Where those lie, from the folder in which it is played."""

    def command(self, megabytes: int) -> list[str]:
        """It runs in the snapshot's `start`, in any copy of `folder`."""
        snapshot, start = self.snapshot, self.folder / self.snapshot.start
        units = snapshot.units or [snapshot.main]
        sources = [as_argument(self.folder / unit, start) for unit in units]
        values = {
            "out": self.products,
            "binary": f"{self.products}/player",
            "source": as_argument(self.folder / snapshot.main, start),
            "class": self.main_class,
            **memory_flags(megabytes),
        }
        return with_real_program(
            filled(snapshot.language.run, values, sources), self.compiler.tools
        )

    def runner(
        self, arguments: Sequence[str], limits: Limits, echo: bool, root: Path = Path("/")
    ) -> ProgramRunner:
        """A game's copy has the names of `root` above it, for code that climbs out and back."""
        command = *self.command(limits.megabytes), *arguments
        sandbox = self._sandbox(arguments) if self.compiler.sandbox else None
        copy = OwnCopy(root, self.snapshot.start, self.snapshot.left_out)
        return ProgramRunner(command, self.folder, limits, echo, sandbox, copy)

    def _sandbox(self, arguments: Sequence[str]) -> Sandbox:
        """A program may need the libraries of its compiler's installation."""
        named = files_in_arguments([] if self.compiler.is_submission else arguments, Path("/"))
        shown = [path for name, path in named.items() if name.startswith("/")]
        size = sum(path.lstat().st_size + _PAGE_BYTES for path in self.folder.rglob("*"))
        is_binary = words_of(self.snapshot.language.run)[0] == "{binary}"
        libraries = [path for tool in self.compiler.tools for path in tool.installation]
        return Sandbox(
            readable=(*shown, *libraries),
            scratch_bytes=Sandbox.scratch_bytes + size,
            tools=() if is_binary else self.compiler.tools,
            hides_toolkit=self.compiler.is_submission,
        )


def built(snapshot: Snapshot, compiler: Compiler, progress: Progress) -> Build:
    """From the cache, unless something in it or a file that it read has changed."""
    entry = cache_entry(data_digest([snapshot.digest, compiler.identity]))
    if build := _cached(snapshot, compiler, entry):
        return build
    for name, digest in snapshot.variables.items():
        if compiler.digest_of_variable(name) != digest:
            raise InputError(f"{compiler.name} was built with another value of the variable {name}")
    others = [os.path.relpath(n, snapshot.start) for n in snapshot.digests if n != snapshot.main]
    if others or re.search("{binary}|{out}", snapshot.language.build):
        progress.note(f"Building {compiler.name}{_files_named(others)}")
    extension = extension_of(snapshot.main)
    if compiler.is_submission and (extension, compiler.identity) not in _seen_working:
        # A runtime that cannot start would lose every game in the submission's name.
        _require_working(extension, compiler)
        _seen_working.add((extension, compiler.identity))
    with telling_blame(extension, compiler), _drafting(entry) as draft:
        build, elsewhere = _compile(snapshot, compiler, draft)
        record = {
            "output": build.output,
            "class": build.main_class,
            "products": build.products,
            "elsewhere": elsewhere,
            "state": _state(draft, elsewhere),
        }
        (draft / _RECORD).write_text(json.dumps(record))
    if build.output:
        progress.note(build.output)
    _drop_unused(entry.parent)
    return _placed(build, entry)


def _files_named(names: list[str]) -> str:
    """Of many files, only their folders are named."""
    if len(names) > _MOST_FILES_NAMED:
        names = list(dict.fromkeys(re.sub(r"(?<=[^.]/).*", "", name) for name in names))
    return f" with {', '.join(names)}" if names else ""


def _cached(snapshot: Snapshot, compiler: Compiler, entry: Path) -> Build | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((entry / _RECORD).read_bytes())
        if record["state"] == _state(entry, record["elsewhere"]):
            with contextlib.suppress(OSError):
                entry.touch()  # what goes unused for long is dropped
            told = record["output"], record["class"], record["products"]
            return _placed(Build(snapshot, entry, compiler, *told), entry)
    return None


def _placed(build: Build, entry: Path) -> Build:
    """Its snapshot is then small to send to a worker, and outlives a run that is replaced."""
    snapshot = replace(build.snapshot, place=entry / "tree", contents=None)
    return replace(build, snapshot=snapshot, folder=entry / "tree")


def _state(entry: Path, elsewhere: list[str]) -> str:
    files = [path for path in (entry / "tree").rglob("*") if not path.is_dir()]
    own = {str(path.relative_to(entry)): stamp(path) for path in files}
    return data_digest([own, list(map(stamp, elsewhere))])


def _compile(snapshot: Snapshot, compiler: Compiler, draft: Path) -> tuple[Build, list[str]]:
    """Also the files from elsewhere that the build depends on, and the snapshot does not."""
    tree, out, extension = draft / "tree", draft / "out", extension_of(snapshot.main)
    snapshot.write_to(tree)
    out.mkdir()
    build = Build(snapshot, tree, compiler)
    if not snapshot.language.build:
        return build, []
    main, folder = tree / snapshot.main, tree / (snapshot.build_start or snapshot.start)
    compiler = compiler.showing(*map(Path, snapshot.outside)).writing(draft)
    if extension == "go" and compiler.sandbox and "GOCACHE" not in compiler.variables:
        compiler = _with_go_library(compiler, draft / "go")
    units = [as_argument(tree / unit, folder) for unit in snapshot.units or [snapshot.main]]
    read: list[str] = []
    if not snapshot.units and (extension != "java" or len(snapshot.digests) > 1):
        files = [tree / name for name in snapshot.digests]
        compiler = _with_own_headers(compiler, files, folder, tree)
        found = dependencies(compiler, main, folder, files)
        units, read = found.units, found.files
    elif extension in C_UNITS or (extension == "rs" and snapshot.outside):
        read = dependencies(compiler, main, folder, [tree / unit for unit in snapshot.units]).files
    elsewhere = _read_elsewhere(snapshot, compiler.name, [*read, *compiler.files_from_elsewhere()])

    sources = units
    if extension == "java":
        places = (draft / "java" / str(at) for at in range(len(units)))
        sources = list(map(str, map(modules.as_javac_wants, map(folder.joinpath, units), places)))
    names = {**dict(zip(sources, units, strict=True)), f"{folder}/": "", f"{draft}/": ""}
    try:
        output = _renamed(compiler.run(compiler.command(sources, out), folder, draft), names)
    except BuildError as error:
        raise BuildError(compiler.name, _renamed(error.args[1], names)) from None
    build = replace(build, output=shortened(output))
    if "{class}" in snapshot.language.run:
        build = replace(build, main_class=modules.main_class(main, out) or "")
        if not build.main_class:
            raise BuildError(compiler.name, "no class has `public static void main(String[] args)`")
    if words_of(snapshot.language.run)[0] == "{binary}" and not os.access(out / "player", os.X_OK):
        raise BuildError(compiler.name, "the build made no program; has it a main function?")
    shutil.rmtree(draft / "go", ignore_errors=True)
    place = tree / snapshot.start
    if extension == "java" and (root := modules.package_root(main)).is_relative_to(tree):
        place = root
    products = as_argument(_move_products(out, place), tree / snapshot.start)
    return replace(build, products=products), elsewhere


def _renamed(output: str, names: dict[str, str]) -> str:
    for ours, theirs in names.items():
        output = output.replace(ours, theirs)
    return output


def _move_products(out: Path, place: Path) -> Path:
    """A build by hand leaves them among the sources, where a program may look for its data."""
    for product in out.rglob("*"):
        target = place / product.relative_to(out)
        are_folders = all(path.is_dir() and not path.is_symlink() for path in (product, target))
        if os.path.lexists(target) and not are_folders:
            return out.rename(tempfile.mkdtemp(prefix=".out-", dir=place))
    shutil.copytree(out, place, symlinks=True, copy_function=os.rename, dirs_exist_ok=True)
    return place


def _with_own_headers(compiler: Compiler, files: list[Path], start: Path, tree: Path) -> Compiler:
    """A submission's build script is not run, so its folders of headers are searched unasked."""
    folders = {p for file in files if extension_of(file).startswith("h") for p in file.parents}
    own = [as_argument(p, start) for p in sorted(folders - {start}) if p.is_relative_to(tree)]
    path = os.pathsep.join(filter(None, [*own, compiler.variables.get("CPATH")]))
    return replace(compiler, variables={**compiler.variables, "CPATH": path}) if own else compiler


def _read_elsewhere(snapshot: Snapshot, player: str, read: list[str]) -> list[str]:
    """Refuse a version whose own such files are no longer to be had."""
    elsewhere = [name for name in read if name.startswith("/")]
    digests = {name: file_digest(Path(name)) for name in elsewhere} if snapshot.outside else {}
    for name, digest in snapshot.outside.items():
        if digest not in digests.values():
            raise InputError(
                f"{player} is built with {name}, and that file is not as it was; "
                "only one that is found by a relative path is kept with a version"
            )
    return [name for name in elsewhere if digests.get(name) not in snapshot.outside.values()]


def _with_go_library(compiler: Compiler, own_cache: Path) -> Compiler:
    """Go's library is built once, and lent read-only so that no build can spoil another's."""
    shared = cache_entry(data_digest(["go", compiler.identity]))
    with shared.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not shared.is_dir():
            # After a failure nothing is kept, and the player's own build tells the cause.
            with contextlib.suppress(BuildError), _drafting(shared) as draft:
                variables = {**compiler.variables, "GOCACHE": str(draft)}
                _try_known_good("go", replace(compiler, variables=variables).writing(draft))
    with contextlib.suppress(OSError):
        os.utime(shared)
    for file in shared.glob("??/*-[ad]"):
        (own_cache / file.parent.name).mkdir(parents=True, exist_ok=True)
        (own_cache / file.relative_to(shared)).symlink_to(file)
    variables = {**compiler.variables, "GOCACHE": str(own_cache)}
    return replace(compiler, variables=variables).showing(shared)


@contextlib.contextmanager
def telling_blame(extension: str, compiler: Compiler) -> Iterator[None]:
    """A `BuildError` passes only if there is room, and a known-good program builds and runs."""
    try:
        yield
    except BuildError as error:
        says_full = any(os.strerror(code) in error.args[1] for code in (errno.ENOSPC, errno.EDQUOT))
        for folder in (cache_entry("").parent, Path(tempfile.gettempdir())):
            _require_room(folder, _LARGEST_PRODUCT if says_full else _SPARE_BYTES)
        _require_working(extension, compiler, f"{error}\n")
        if _MISSING.search(error.output) and not compiler.is_submission:
            advice = "If it lacks a file of yours, list that under `inputs:` in a config."
            raise BuildError(error.name, f"{error.output}\n{advice}") from None
        raise


def _require_working(extension: str, compiler: Compiler, before: str = "") -> None:
    try:
        _try_known_good(extension, compiler)
    except BuildError as error:
        where = " in the sandbox" if compiler.sandbox else ""
        raise InputError(
            f"{before}A known-good .{extension} program fails{where} too, so the fault lies with "
            f"this machine's tools or with `languages:`, and not with {compiler.name}:\n"
            f"{error.output}"
        ) from None


def _try_known_good(extension: str, compiler: Compiler) -> None:
    if extension not in KNOWN_GOOD:
        return
    main = Path(f"/good.{extension}")
    snapshot = Snapshot.of(
        main, {main: KNOWN_GOOD[extension].encode()}, compiler.language, main.parent
    )
    with _drafting(cache_entry(snapshot.digest), is_kept=False) as draft:
        build, _ = _compile(snapshot, compiler, draft)
        compiler.run(build.command(megabytes=1024), build.folder, draft)


def _require_room(folder: Path, size: int) -> None:
    with _writing_in(folder), tempfile.TemporaryFile(dir=folder) as file:
        for _ in range(size // MEGABYTE):
            file.write(bytes(MEGABYTE))


@contextlib.contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        advice = "make room, or set MAZE_CACHE_DIR or TMPDIR"
        cause = error.strerror or error
        raise InputError(f"{folder}: a build cannot write there: {cause}; {advice}") from None


@contextlib.contextmanager
def _drafting(entry: Path, is_kept: bool = True) -> Iterator[Path]:
    """An empty folder that becomes `entry` at the end, unless another process was quicker."""
    with _writing_in(entry.parent):
        is_in_the_way = entry.exists()
        draft = Path(tempfile.mkdtemp(prefix=f"{entry.name}.draft-", dir=entry.parent))
        try:
            yield draft
            if is_kept:
                if is_in_the_way:
                    shutil.rmtree(entry, ignore_errors=True)
                shutil.copymode(entry.parent, draft)
                with contextlib.suppress(OSError if entry.is_dir() else FileExistsError):
                    draft.rename(entry)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _drop_unused(folder: Path) -> None:
    oldest = time.time() - _DAYS_KEPT_UNUSED * 86_400
    for entry in folder.iterdir():
        with contextlib.suppress(OSError):
            if _ENTRY_NAME.fullmatch(entry.name) and entry.stat().st_mtime < oldest:
                shutil.rmtree(entry)
