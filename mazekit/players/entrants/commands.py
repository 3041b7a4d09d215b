"""What can be told about a user's command without running it."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import trying_to
from mazekit.players.sources.languages import LANGUAGES, PROGRAM_MARKS, extension_of

SCRIPT_SUFFIXES = {".py", ".jar", ".java", ".js", ".mjs", ".sh", ".rb", ".pl", ".lua", ".dll"}
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&"}
_NO_SHELL = "no shell is involved; for one, write exec:sh -c '...'"
_TILDE_OR_QUOTED = re.compile(
    r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?P<home>(?<!\S)~[\w.-]*(?=/|\s|$)|(?<==)~(?=/))"""
)


def split_command(text: str) -> tuple[str, ...]:
    try:
        command = tuple(shlex.split(_TILDE_OR_QUOTED.sub(_expanded, text)))
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(text)}: {error}") from None
    if not command:
        raise InputError("exec: needs a command, as in exec:./a.out")
    if operators := _SHELL_OPERATORS.intersection(text.split()).intersection(command):
        raise InputError(f"the command contains {min(operators)!r}, but {_NO_SHELL}")
    return command


def _expanded(found: re.Match[str]) -> str:
    return shlex.quote(os.path.expanduser(found[0])) if found["home"] else found[0]  # noqa: PTH111


def code_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The program and the scripts that it names. Raises `InputError` if it cannot start."""
    files = {command[0]: _program(command[0], folder)}
    for argument in command[1:]:
        is_plain = not argument.startswith("-") and not set(argument) & set(" \n=:")
        if Path(argument).suffix in SCRIPT_SUFFIXES and os.path.isfile(folder / argument):  # noqa: PTH113
            files[argument] = folder / argument
        elif Path(argument).suffix in SCRIPT_SUFFIXES and is_plain and len(files) == 1:
            raise InputError(f"cannot start {shlex.join(command)!r}: {argument} does not exist")
    if Path(command[0]).name == "java":
        for place in (".", *command[1:]):
            files |= {str(Path(place, p.name)): p for p in (folder / place).glob("*.class")}
    return files


def is_program(path: Path) -> bool:
    return _first_line(path).startswith(PROGRAM_MARKS)


def _first_line(path: Path) -> bytes:
    with trying_to("read it", path), path.open("rb") as file:
        return file.readline(256)


def _program(name: str, folder: Path) -> Path:
    def cannot_start(cause: str) -> InputError:
        return InputError(f"cannot start {name!r}: {cause}")

    is_source = extension_of(name) in LANGUAGES and (folder / name).is_file()
    if is_source and not is_program(folder / name) and ("/" in name or not shutil.which(name)):
        raise cannot_start("it is a source file; compile it, or leave out the exec: before it")
    found = str(folder / name) if "/" in name else shutil.which(name)
    if found is None:
        if (folder / name).exists():
            raise cannot_start(f"it is not on the PATH; did you mean ./{name}?")
        raise cannot_start(_NO_SHELL if "=" in name else "no such program on the PATH")
    path = Path(found)
    if not path.is_file():
        raise cannot_start("no such file")
    if not is_program(path):
        raise cannot_start("it is not a program; compile it, or name its interpreter first")
    if not os.access(path, os.X_OK):
        raise cannot_start("it is not executable; try chmod +x")
    if (first_line := _first_line(path)).startswith(b"#!"):
        words = os.fsdecode(first_line[2:]).strip(" \t\n").split(" ")
        through_env = words[0].endswith("/env") and words[1:] and not words[1].startswith("-")
        if not shutil.which(interpreter := words[1 if through_env else 0]):
            raise cannot_start(f"its interpreter {interpreter!r} does not exist")
    return path
