"""What can be told about a user's command without running it."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import InputError, quoted

_SCRIPT_SUFFIXES = {".py", ".jar", ".java", ".js", ".mjs", ".sh", ".rb", ".pl", ".lua", ".dll"}
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&"}
_NO_SHELL = "no shell is involved; for one, write exec:sh -c '...'"
_BINARY_MARKS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def split_command(text: str) -> tuple[str, ...]:
    try:
        command = tuple(shlex.split(text))
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(text)}: {error}") from None
    if not command:
        raise InputError("exec: needs a command, as in exec:./a.out")
    if operators := _SHELL_OPERATORS.intersection(text.split()).intersection(command):
        raise InputError(f"the command contains {min(operators)!r}, but {_NO_SHELL}")
    return command


def code_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The program and the scripts that it names. Raises `InputError` if it cannot start."""
    files = {command[0]: _program(command[0], folder)}
    for argument in command[1:]:
        is_plain = not argument.startswith("-") and not set(argument) & set(" \n=:")
        if Path(argument).suffix in _SCRIPT_SUFFIXES and os.path.isfile(folder / argument):  # noqa: PTH113
            files[argument] = folder / argument
        elif Path(argument).suffix in _SCRIPT_SUFFIXES and is_plain and len(files) == 1:
            raise InputError(f"cannot start {shlex.join(command)!r}: {argument} does not exist")
    if Path(command[0]).name == "java":
        for place in (".", *command[1:]):
            files |= {str(Path(place, p.name)): p for p in (folder / place).glob("*.class")}
    return files


def data_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """Every file that the arguments name, but for logs, which are meant to change."""
    named = {argument: folder / argument for argument in command[1:]}
    # os.path, because Path.is_file raises on an argument too long to be a name.
    return {a: p for a, p in named.items() if p.suffix != ".log" and os.path.isfile(p)}  # noqa: PTH113


def _program(name: str, folder: Path) -> Path:
    def cannot_start(cause: str) -> InputError:
        return InputError(f"cannot start {name!r}: {cause}")

    found = str(folder / name) if "/" in name else shutil.which(name)
    if found is None:
        if (folder / name).exists():
            raise cannot_start(f"it is not on the PATH; did you mean ./{name}?")
        raise cannot_start(_NO_SHELL if "=" in name else "no such program on the PATH")
    path = Path(found)
    if not path.is_file():
        raise cannot_start("no such file")
    with path.open("rb") as file:
        first_line = file.readline(256)
    if not first_line.startswith((b"#!", *_BINARY_MARKS)):
        raise cannot_start("it is not a program; compile it, or name its interpreter first")
    if not os.access(path, os.X_OK):
        raise cannot_start("it is not executable; try chmod +x")
    if first_line.startswith(b"#!"):
        words = os.fsdecode(first_line[2:]).strip(" \t\n").split(" ")
        through_env = words[0].endswith("/env") and words[1:] and not words[1].startswith("-")
        if not shutil.which(interpreter := words[1 if through_env else 0]):
            raise cannot_start(f"its interpreter {interpreter!r} does not exist")
    return path
