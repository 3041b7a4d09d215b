"""Which compiler or interpreter a name stands for, and where that is installed."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mazekit.players.digests import normal, stamp

SYSTEM_FOLDERS = tuple(map(Path, ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")))
C_COMPILER = re.compile(r"(.*-)?(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?")

_INTERPRETER = re.compile(r"(python|pypy|java|node|ruby|perl|lua)[\d.]*")
_ALSO_RUNS = {"kotlinc": "java", "kotlin": "java", "rustc": "cc", "cargo": "rustc"}
_VERSION_WORDS = {"go": "version", "rustc": "--version", "javac": "-version"}
_PERSONAL_PREFIXES = ".local", ".cargo"
_PACKAGE_MANAGERS = "conda-meta", "Cellar", "store/.links"
"""What marks the folder of conda, Homebrew or Nix, whose packages need each other."""
_ANSWER_SECONDS = 60


class Tool(NamedTuple):
    name: str
    """As a command has it."""
    program: Path
    """The real one, where the PATH has a link or a version manager's stand-in."""
    installation: tuple[Path, ...]
    """What it needs outside the system's folders."""

    def version(self, folder: Path) -> str:
        """What a compiler says of itself there. Only a wrapper or Go can differ from its file."""
        name = Path(self.name).name
        word = "--version" if C_COMPILER.fullmatch(name) else _VERSION_WORDS.get(name)
        is_in_jdk = (self.program.parent.parent / "release").is_file()  # it starts too slowly
        return _answer([str(self.program), word], folder) if word and not is_in_jdk else ""

    @property
    def identity(self) -> list[object]:
        return [str(self.program), stamp(self.program)]


def tools_of(command: Sequence[str], folder: Path) -> list[Tool]:
    """Those that the command names, also within `sh -c` or on a script's first line."""
    names = [command[0], *" ".join(command[1:]).split(), *interpreter_words(folder / command[0])]
    names += [_ALSO_RUNS[Path(name).name] for name in names if Path(name).name in _ALSO_RUNS]
    # Any other path is a user's own program, whose neighbours are not its business.
    names = [name for name in names if "/" not in name or _is_tool(Path(name).name)]
    names = [name for name in names if not name.startswith(("-", "{"))]
    found = (_tool(name, folder) for name in dict.fromkeys(names))
    return [tool for tool in found if tool]


def with_real_program(command: Sequence[str], tools: Sequence[Tool]) -> list[str]:
    """It then starts the same program in any folder."""
    programs = {tool.name: str(tool.program) for tool in tools}
    return [programs.get(command[0], command[0]), *command[1:]]


def is_system(path: Path) -> bool:
    return any(map(path.is_relative_to, SYSTEM_FOLDERS))


def first_line(path: Path) -> bytes:
    """Empty if it cannot be read."""
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.readline(256)
    return b""


def is_script(path: Path) -> bool:
    return first_line(path).startswith(b"#!")


def interpreter_words(script: Path) -> list[str]:
    """As the kernel splits them, for which a carriage return is part of a word."""
    line = first_line(script)
    return re.findall(r"[^ \t\n]+", os.fsdecode(line[2:])) if line.startswith(b"#!") else []


def _is_tool(name: str) -> bool:
    is_compiler = name in _ALSO_RUNS or name in _VERSION_WORDS or C_COMPILER.fullmatch(name)
    return bool(is_compiler or _INTERPRETER.fullmatch(name))


def _tool(name: str, folder: Path) -> Tool | None:
    if not (found := shutil.which(folder / name if "/" in name else name)):
        return None
    program = _behind_manager(normal(found), folder)
    real = program.resolve()
    needed = [_installation_of(real)]
    if (settings := program.parent.parent / "pyvenv.cfg").is_file():
        # A virtual environment is known by the place of its link.
        homes = re.findall(r"^home *= *(.+)", settings.read_text(), re.MULTILINE)
        needed += [_installation_of(Path(home, real.name)) for home in homes]
        needed += [_installation_of(program), settings, settings.with_name("lib")]
    elif real.name == program.name:
        program = real
    else:  # such as clang++, which goes by the name that it is called
        program = program.parent.resolve() / program.name
    return Tool(name, program, tuple(path for path in needed if not is_system(path)))


def _behind_manager(program: Path, folder: Path) -> Path:
    """rustup, pyenv and their like choose a version by the folder, and by files in the home."""
    if (rustup := program.resolve().with_name("rustup")).exists() and rustup.samefile(program):
        manager = str(rustup)
    elif program.parent.name == "shims":
        root = program.parent.parent
        name = root.name.lstrip(".")
        manager = shutil.which(name) or str(root / "bin" / name)
    else:
        return program
    return Path(_answer([manager, "which", program.name], folder) or program)


def _answer(command: list[str], folder: Path) -> str:
    """Empty if it fails: the build will then tell why."""
    try:
        told = subprocess.check_output(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_ANSWER_SECONDS,
        )
    except (OSError, subprocess.SubprocessError):
        return ""
    return os.fsdecode(told.strip())


def _installation_of(program: Path) -> Path:
    """PREFIX of PREFIX/bin/program, unless that holds the user's own things too."""
    managed = [p for p in program.parents if any((p / m).is_dir() for m in _PACKAGE_MANAGERS)]
    if not managed and program.parent.name != "bin":
        return program
    prefix, home = managed[0] if managed else program.parent.parent, Path.home()
    personal = [Path.cwd(), home, *(home / name for name in _PERSONAL_PREFIXES)]
    is_shared = any(place.resolve().is_relative_to(prefix.resolve()) for place in personal)
    return program if is_shared else prefix
