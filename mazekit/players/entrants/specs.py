"""Telling a source file or a program, and its arguments, from the text of a STRATEGY."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.files import expand_home
from mazekit.players.entrants.commands import split_command
from mazekit.players.sources.languages import NO_BREAK_SPACE, Languages, extension_of

_FILE_AND_VERSION = re.compile(r"(?P<file>.*?\.[\w+]+)@(?P<version>.*)", re.DOTALL)


class FileSpec(NamedTuple):
    file: str
    version: str | None
    arguments: tuple[str, ...]


def file_spec(spec: str, folder: Path) -> FileSpec:
    """The name of a file that exists needs no quotes, whatever it holds."""
    for end in (*(gap.start() for gap in re.finditer(r"\s+", spec)), len(spec)):
        file, version = _split_version(spec[:end], folder)
        if _exists(file, folder):
            if version and (folder / expand_home(spec[len(file) + 1 :]) / "run.json").is_file():
                return FileSpec(file, spec[len(file) + 1 :], ())
            return FileSpec(file, version, _words(f"_ {spec[end:]}")[1:])
    first, *arguments = _words(spec)
    return FileSpec(*_split_version(first, folder), tuple(arguments))


def is_source(spec: FileSpec, languages: Languages) -> bool:
    """A name with no slash is no program, as in a shell."""
    extension = extension_of(spec.file)
    return extension in languages or bool(extension and (spec.version or "/" not in spec.file))


def _words(text: str) -> tuple[str, ...]:
    return split_command(text.replace(NO_BREAK_SPACE, " "))


def _split_version(word: str, folder: Path) -> tuple[str, str | None]:
    if _exists(word, folder) or not (found := _FILE_AND_VERSION.fullmatch(word)):
        return word, None
    if not found["version"]:
        raise InputError(f"{word} needs a version after the @: last, best, a run or a git revision")
    return found["file"], found["version"]


def _exists(file: str, folder: Path) -> bool:
    return os.path.isfile(folder / expand_home(file))  # noqa: PTH113 (a spec may be too long a name)
