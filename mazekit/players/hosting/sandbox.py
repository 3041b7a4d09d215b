"""A bubblewrap sandbox for a user's code. docs/sandbox.md says what it does and does not stop."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.players.hosting.toolchains import (
    SYSTEM_FOLDERS,
    interpreter_words,
    is_system,
    tools_of,
)

WRAPPERS = 2
"""The processes above a sandboxed command: bubblewrap, and the shell that is process 1."""
FIRST_FREE_DESCRIPTOR = 10
"""The shell that starts a command uses a lower one."""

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
    *("--new-session", "--die-with-parent", "--as-pid-1", "--clearenv"),
)
# bubblewrap's own process 1 is never waited for, so the command's CPU time would be lost.
_INNER_SHELL = (
    "/bin/sh",
    "-c",
    f"exec 5>&2 2>/dev/null; ulimit -c 0; ulimit -f {_LARGEST_FILE_BLOCKS}; "
    f"ulimit -u {_MOST_PROCESSES} || ulimit -p {_MOST_PROCESSES}; "
    '(exec "$@" 2>&5 5>&-); exit $?',
    "maze-sandbox",
)
_WITHOUT = "To run the code with your own rights instead, pass --no-sandbox."


@dataclass(frozen=True)
class Sandbox:
    """Shows the system's tools and these files and folders, each at its usual path."""

    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    scratch_bytes: int = 64 * MEGABYTE
    """The room for what it writes, in /tmp or elsewhere."""

    @classmethod
    def of_files(cls, files: Iterable[Path]) -> Self:
        """Shows these, and no other file of their folders."""
        paths = (Path(os.path.abspath(file)) for file in files)  # noqa: PTH100 (links must stay)
        return cls(tuple(paths))

    def command(self, argv: Sequence[str], cwd: Path) -> list[str]:
        """What runs `argv` inside. Unless `cwd` is writable, what is written there is private."""
        return self.prepared(argv, cwd).with_variables({})

    def prepared(self, argv: Sequence[str], cwd: Path) -> "SandboxedCommand":
        require_sandbox()
        return self._prepared(argv, cwd)

    def _prepared(self, argv: Sequence[str], cwd: Path) -> "SandboxedCommand":
        tools = tools_of(argv, cwd)
        folders = [str(tool.program.parent) for tool in tools if not is_system(tool.program)]
        variables = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        variables |= {"PATH": ":".join(dict.fromkeys([*folders, *_SYSTEM_PATH])), "HOME": str(_TMP)}
        installations = [path for tool in tools for path in tool.installation]
        is_script = bool(interpreter_words(cwd / argv[0]))
        # Each mount costs a game time, so one that runs no tool is spared their settings.
        options = [
            *self._private,
            "/",
            *_system_mounts(),
            *(_tool_settings() if tools or is_script else ()),
            *self._mounts(installations, cwd),
            "--chdir",
            str(cwd),
        ]
        return SandboxedCommand(_bubblewrap(), [*options, *_settings(variables)], list(argv))

    @property
    def _private(self) -> list[str]:
        return ["--size", str(self.scratch_bytes), "--tmpfs"]

    def _mounts(self, installations: list[Path], cwd: Path) -> Iterator[str]:
        own = [path for path in self.readable if not is_system(path) or _is_hidden(path, cwd)]
        shown = _outermost([*installations, *own])
        mounts = {path: ["--ro-bind", str(path)] for path in shown}
        mounts[cwd] = ["--dir"]
        mounts |= dict.fromkeys(filter(is_system, _hidden_folders(cwd)), self._private)
        is_shown = any(map(cwd.is_relative_to, shown))
        if is_shown and not any(map(cwd.is_relative_to, self.writable)):
            mounts |= {path: _read_only(path) for path in cwd.iterdir()}
            mounts[cwd] = self._private  # its files stay, and it takes new ones
        mounts |= {path: ["--bind", str(path)] for path in self.writable}
        for path in sorted(mounts):  # a folder comes before what lies in it
            yield from (*mounts[path], str(path))


@dataclass(frozen=True)
class SandboxedCommand:
    """Worked out once, for a command that starts many times."""

    bubblewrap: str
    options: list[str]
    argv: list[str]

    def with_variables(self, variables: Mapping[str, str]) -> list[str]:
        options = [*_ISOLATION, *self.options, *_settings(variables)]
        return [self.bubblewrap, *options, *_INNER_SHELL, *self.argv]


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
    trial = subprocess.run(
        Sandbox()._prepared(["true"], _TMP).with_variables({}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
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


def _settings(variables: Mapping[str, str]) -> list[str]:
    return [word for name, value in variables.items() for word in ("--setenv", name, value)]
