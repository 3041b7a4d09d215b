"""The files of a command that is run where it lies, and why one cannot start."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.players.digests import label_of, normal
from mazekit.players.hosting.toolchains import first_line, interpreter_words
from mazekit.players.sources import mentions
from mazekit.players.sources.languages import LANGUAGES, PROGRAM_MARKS, extension_of

SCRIPT_SUFFIXES = {".py", ".jar", ".java", ".js", ".mjs", ".sh", ".rb", ".pl", ".lua", ".dll"}
NO_SHELL = "no shell is involved; for one, write exec:sh -c '...'"


def files_of_command(
    command: Sequence[str], folder: Path, inputs: Sequence[str]
) -> dict[str, Path]:
    """By label: the program, the files in its arguments, its modules and its inputs."""
    words = [*command[1:], *" ".join(command[1:]).split()]  # also within one, as of `sh -c`
    files = _code_files(command, folder) | mentions.files_in_arguments(words, folder)
    named = set(map(normal, files.values()))
    found = list(mentions.listed_files(inputs, folder))
    for script in filter(mentions.is_python, named):
        found += mentions.imported_files([script], script.parent)
    if "-m" in command[:-1]:
        module = mentions.python_module(f"{command[command.index('-m') + 1]}.__main__", folder)
        found += mentions.imported_files(filter(mentions.is_file, module), folder)
    return files | {label_of(path, folder): path for path in found if path not in named}


def _code_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The program and the scripts that it names. Raises `InputError` if it cannot start."""
    files = {command[0]: _program(command[0], folder)}
    for argument in command[1:]:
        is_plain = not argument.startswith("-") and not set(argument) & set(" \n=:")
        if Path(argument).suffix in SCRIPT_SUFFIXES and mentions.is_file(folder / argument):
            files[argument] = folder / argument
        elif Path(argument).suffix in SCRIPT_SUFFIXES and is_plain and len(files) == 1:
            raise InputError(f"cannot start {shlex.join(command)!r}: {argument} does not exist")
    if Path(command[0]).name == "java":
        for place in (".", *command[1:]):
            files |= {str(Path(place, p.name)): p for p in (folder / place).glob("*.class")}
    return files


def is_program(path: Path) -> bool:
    return first_line(path).startswith(PROGRAM_MARKS)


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
        raise cannot_start(NO_SHELL if "=" in name else "no such program on the PATH")
    path = Path(found)
    if not path.is_file():
        raise cannot_start("no such file")
    if not is_program(path):
        raise cannot_start("it is not a program; compile it, or name its interpreter first")
    if not os.access(path, os.X_OK):
        raise cannot_start("it is not executable; try chmod +x")
    if words := interpreter_words(path):
        through_env = words[0].endswith("/env") and words[1:] and not words[1].startswith("-")
        if not shutil.which(interpreter := words[1 if through_env else 0]):
            raise cannot_start(f"its interpreter {interpreter!r} does not exist")
    return path
