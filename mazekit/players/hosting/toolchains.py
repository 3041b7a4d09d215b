"""Where the compilers and interpreters of a command are installed, for a sandbox to show them."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

SYSTEM_FOLDERS = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")))
INTERPRETER = re.compile(r"(python|pypy|java|node|ruby|perl|lua)[\d.]*")

_ALSO_RUNS = {"kotlinc": "java", "kotlin": "java", "rustc": "cc", "cargo": "rustc"}
_PERSONAL_PREFIXES = ".local", ".cargo"
_MANAGER_SECONDS = 30


class Tool(NamedTuple):
    program: Path
    """The real one, where the PATH has a version manager's stand-in."""
    installation: tuple[Path, ...]
    """What it needs outside the system's folders."""


def tools_of(command: Sequence[str], folder: Path) -> list[Tool]:
    """Those that the command names, also within `sh -c` or on a script's first line."""
    names = [command[0], *" ".join(command[1:]).split(), *interpreter_words(folder / command[0])]
    names += [_ALSO_RUNS[name] for name in names if name in _ALSO_RUNS]
    found = (_tool(name, folder, os.environ.get("PATH")) for name in dict.fromkeys(names))
    return [tool for tool in found if tool]


def is_system(path: Path) -> bool:
    return any(map(path.is_relative_to, SYSTEM_FOLDERS))


def interpreter_words(script: Path) -> list[str]:
    try:
        with script.open("rb") as file:
            line = file.readline(256)
    except OSError:
        return []
    return os.fsdecode(line[2:]).split() if line.startswith(b"#!") else []


@cache
def _tool(name: str, folder: Path, search_path: str | None) -> Tool | None:
    if "/" in name and not INTERPRETER.fullmatch(Path(name).name):
        return None  # a user's own program, whose neighbours are not its business
    if not (found := shutil.which(folder / name if "/" in name else name, path=search_path)):
        return None
    program = _behind_manager(Path(os.path.abspath(found)))  # noqa: PTH100 (a venv's link must stay)
    real = program.resolve()
    needed = [_installation_of(real), program]
    if (settings := program.parent.parent / "pyvenv.cfg").is_file():
        homes = re.findall(r"^home *= *(.+)", settings.read_text(), re.MULTILINE)
        needed += [_installation_of(Path(home, real.name)) for home in homes]
        needed += [_installation_of(program), settings, settings.with_name("lib")]
    return Tool(program, tuple(path for path in needed if not is_system(path)))


def _behind_manager(program: Path) -> Path:
    """rustup, pyenv and their like choose a version by files in the home folder."""
    if (rustup := program.with_name("rustup")).exists() and rustup.samefile(program):
        manager = str(rustup)
    elif program.parent.name == "shims":
        root = program.parent.parent
        name = root.name.lstrip(".")
        manager = shutil.which(name) or str(root / "bin" / name)
    else:
        return program
    try:
        told = subprocess.check_output(
            [manager, "which", program.name], stderr=subprocess.DEVNULL, timeout=_MANAGER_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return program
    return Path(os.fsdecode(told.strip()))


def _installation_of(program: Path) -> Path:
    """PREFIX of PREFIX/bin/program, unless that holds the user's own things too."""
    prefix, home = program.parent.parent, Path.home()
    personal = [Path.cwd(), home, *(home / name for name in _PERSONAL_PREFIXES)]
    is_shared = any(place.resolve().is_relative_to(prefix.resolve()) for place in personal)
    return program if program.parent.name != "bin" or is_shared else prefix
