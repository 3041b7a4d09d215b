"""A bubblewrap sandbox for a user's code. The manual says what it does and does not stop."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.players.digests import package_folders
from mazekit.players.hosting.toolchains import (
    SYSTEM_FOLDERS,
    Tool,
    is_script,
    is_system,
    tools_of,
    with_real_program,
)

WRAPPERS = 2
"""The processes above a sandboxed command: bubblewrap, and the shell that is process 1."""
FIRST_FREE_DESCRIPTOR = 10
"""The shell that starts a command uses a lower one."""

_ORIGINAL = "/original"
_TMP = Path("/tmp")
_SYSTEM_PATH = "/usr/local/bin", "/usr/bin", "/bin"
_DEVICES = "null", "zero", "urandom"
_STREAMS = {"fd": "fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}
_TOOL_SETTINGS = "java*", "crypto-policies"
_KEPT_VARIABLES = "LANG", "LC_ALL", "LC_CTYPE", "PYTHONUNBUFFERED"
_MOST_PROCESSES = 1024
_LARGEST_FILE_BLOCKS = 256 * MEGABYTE // 512
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--new-session", "--die-with-parent", "--as-pid-1"),
)
# bubblewrap's own process 1 is never waited for, so the command's CPU time would be lost.
_INNER_SCRIPT = (
    f"exec 5>&2 2>/dev/null; ulimit -c 0; ulimit -f {_LARGEST_FILE_BLOCKS}; "
    f"ulimit -u {_MOST_PROCESSES} || ulimit -p {_MOST_PROCESSES}; "
    '({first} exec "$@" 2>&5 5>&-); exit $?'
)
_TOOLKIT_PATTERNS = "bin/maze", "lib*/python*/*-packages/mazekit"
_WITHOUT = "To run the code with your own rights instead, pass --no-sandbox."


@dataclass(frozen=True)
class Sandbox:
    """Shows the system's tools and these files and folders, each at its usual path."""

    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    scratch_bytes: int = 64 * MEGABYTE
    """The room for what it writes, in /tmp or elsewhere."""
    tools: tuple[Tool, ...] | None = None
    """Without them, those that the command names."""
    copied: tuple[Path, Path] | None = None
    """Each start has its own copy of the first folder, as the second."""
    hides_toolkit: bool = False
    """It may be installed among the tools, with its champion."""
    waits: bool = False
    """Once its files are in place, it writes an empty line, and starts when it is sent one."""

    def around(self, argv: Sequence[str], cwd: Path) -> tuple[list[str], dict[str, str]]:
        """What runs `argv` inside, and its whole environment.

        Unless something is `writable`, `cwd` takes private files.
        """
        require_sandbox()
        return self._around(argv, cwd)

    def _around(self, argv: Sequence[str], cwd: Path) -> tuple[list[str], dict[str, str]]:
        tools = tools_of(argv, cwd) if self.tools is None else self.tools
        folders = [str(tool.program.parent) for tool in tools]
        search_path = [*(each for each in folders if each not in _SYSTEM_PATH), *_SYSTEM_PATH]
        variables = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        variables |= {"PATH": ":".join(dict.fromkeys(search_path)), "HOME": str(_TMP)}
        # Each mount costs a game time, so one that runs no tool is spared their settings.
        options = [
            *_ISOLATION,
            *self._private,
            "/",
            *_system_mounts(),
            *(_tool_settings() if tools or is_script(cwd / argv[0]) else ()),
            *self._mounts(tools, cwd),
            *(("--ro-bind", str(self.copied[0]), _ORIGINAL) if self.copied else ()),
            "--chdir",
            str(cwd),
        ]
        first = (
            f"/bin/cp -RPp {_ORIGINAL}/. {shlex.quote(str(self.copied[1]))} 2>&5;"
            if self.copied
            else ""
        )
        first += "echo; read -r go;" if self.waits else ""
        shell = "/bin/sh", "-c", _INNER_SCRIPT.format(first=first), "maze-sandbox"
        return [_bubblewrap(), *options, *shell, *with_real_program(argv, tools)], variables

    @property
    def _private(self) -> list[str]:
        return ["--size", str(self.scratch_bytes), "--tmpfs"]

    def _mounts(self, tools: Sequence[Tool], cwd: Path) -> Iterator[str]:
        own = [path for path in self.readable if not is_system(path) or _is_hidden(path, cwd)]
        shown = _outermost([*(path for tool in tools for path in tool.installation), *own])
        mounts = {path: ["--ro-bind", str(path)] for path in shown}
        for program in (tool.program for tool in tools):
            if not is_system(program) and not any(map(program.is_relative_to, shown)):
                mounts[program] = ["--symlink", str(program.resolve())]
        mounts.setdefault(cwd, ["--dir"])
        mounts |= dict.fromkeys(filter(is_system, _hidden_folders(cwd)), self._private)
        is_shown = any(map(cwd.is_relative_to, shown))
        if is_shown and not self.writable:
            mounts |= {path: _read_only(path) for path in cwd.iterdir()}
            mounts[cwd] = self._private  # its files stay, and it takes new ones
        mounts |= {path: ["--bind", str(path)] for path in self.writable}
        if self.hides_toolkit:
            covered = [path for path in mounts if mounts[path] == self._private]
            for place in (Path("/usr"), *shown):
                for path in _toolkit_in(place):
                    if not any(c in path.parents and place in c.parents for c in covered):
                        mounts |= _covering(path)
        for path in sorted(mounts):  # a folder comes before what lies in it
            yield from (*mounts[path], str(path))


def inner_exit_code(code: int) -> int:
    """Negative for a signal, as outside. A shell passes signal N on as the code 128 + N."""
    return 128 - code if 0 < code - 128 <= signal.SIGSYS else code


def require_sandbox() -> None:
    """Raise `InputError`, with the cause and the remedy, unless a sandbox works here."""
    _try_sandbox(_bubblewrap())


def _bubblewrap() -> str:
    if sys.platform != "linux":
        raise InputError(f"the sandbox needs Linux, or WSL 2 on Windows. {_WITHOUT}")
    if not (program := shutil.which("bwrap")):
        raise InputError(
            "the sandbox needs bubblewrap, and there is no bwrap on the PATH. Install it, as with "
            f"`sudo apt install bubblewrap`. {_WITHOUT}"
        )
    return program


@cache
def _try_sandbox(program: str) -> None:
    command, environment = Sandbox()._around(["true"], _TMP)
    trial = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip() or f"exit code {trial.returncode}"
        raise InputError(
            f"the sandbox cannot start: {cause}\n"
            f"It needs bubblewrap 0.8 or later as {program}, and the right to make user "
            "namespaces.\n"
            "- In Docker, start the container with --privileged, or run maze outside it.\n"
            "- On Ubuntu 24.04 and later, give bwrap an AppArmor profile that allows `userns`.\n"
            "- Elsewhere, `sysctl user.max_user_namespaces` must be above 0.\n"
            f"{_WITHOUT}"
        )


@cache
def _system_mounts() -> list[str]:
    mounts = ["--proc", "/proc", "--dir", str(_TMP), "--dir", "/dev/shm"]
    mounts += "--symlink", "urandom", "/dev/random"
    for name in ("ld.so.cache", "alternatives"):
        mounts += "--ro-bind-try", f"/etc/{name}", f"/etc/{name}"
    for name in _DEVICES:
        mounts += "--dev-bind", f"/dev/{name}", f"/dev/{name}"
    for name, place in _STREAMS.items():
        mounts += "--symlink", f"/proc/self/{place}", f"/dev/{name}"
    for path in filter(Path.exists, SYSTEM_FOLDERS):
        mounts += *_read_only(path), str(path)
    return mounts


@cache
def _tool_settings() -> list[str]:
    found = [path for pattern in _TOOL_SETTINGS for path in Path("/etc").glob(pattern)]
    return [word for path in found for word in ("--ro-bind", str(path), str(path))]


@cache
def _toolkit_in(folder: Path) -> list[Path]:
    prefixes = folder, folder / "local", *folder.glob("envs/*"), folder.parent
    found = [path for each in prefixes for glob in _TOOLKIT_PATTERNS for path in each.glob(glob)]
    real = {path.resolve() for path in (*found, *package_folders())}
    inside = [path for path in real if path.is_relative_to(folder.resolve())]
    return _outermost(folder / path.relative_to(folder.resolve()) for path in inside)


def _covering(path: Path) -> dict[Path, list[str]]:
    if not path.is_dir():
        return {path: ["--ro-bind", os.devnull]}
    absent = Path(__file__).with_name("absent.py")
    return {path: ["--size", "4096", "--tmpfs"], path / "__init__.py": ["--ro-bind", str(absent)]}


def _read_only(path: Path) -> list[str]:
    """A link stays one, since a mount would show whatever it leads to."""
    return ["--symlink", str(path.readlink())] if path.is_symlink() else ["--ro-bind", str(path)]


def _hidden_folders(cwd: Path) -> list[Path]:
    """The user's own, which may lie among the system's, as /usr/src/app does."""
    needed = (*SYSTEM_FOLDERS, *map(Path, _SYSTEM_PATH))
    places = cwd, Path.home(), Path.cwd()
    return [place for place in places if not any(n.is_relative_to(place) for n in needed)]


def _is_hidden(path: Path, cwd: Path) -> bool:
    return any(map(path.is_relative_to, _hidden_folders(cwd)))


def _outermost(paths: Iterable[Path]) -> list[Path]:
    distinct = set(paths)
    return [path for path in distinct if distinct.isdisjoint(path.parents)]
