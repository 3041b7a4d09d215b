"""The files that a command mentions, itself or through its scripts. It may or may not use them."""

import os
import re
import shlex
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from mazekit.files import MEGABYTE
from mazekit.players.entrants.commands import SCRIPT_SUFFIXES, is_binary, is_program
from mazekit.players.fingerprint.digests import is_users_file, normal

_MOST_FILES = 500
_MOST_FOLDERS = 20
_MOST_SCANNED_BYTES = 4 * MEGABYTE
_PATH_LIKE = re.compile(r"[\w.+~/-]{2,200}")
_QUOTED = re.compile(r"""["']([^"'\n\0]{2,200})["']""")
_PYTHON_IMPORT = re.compile(
    r"(?:^|[;:])\s*(?:from\s+([\w.]+)\s+)?import\s+([\w., ]+)", re.MULTILINE
)
_RECIPES = {"make": "Makefile", "npm": "package.json", "just": "justfile"}
_SOURCES = {"cargo": ("Cargo.toml", "src/**/*.rs"), "go": ("go.mod", "*.go")}
_COMPILED_SUFFIXES = {".c", ".cc", ".cpp", ".h", ".hpp", ".rs", ".go"}


def named_files(command: Sequence[str], folder: Path) -> dict[str, Path]:
    """The arguments, and the values of `--key=value`, that are files. By their text."""
    words = [text for word in command[1:] for text in (word, word.partition("=")[2]) if text]
    # os.path, because Path.is_file raises on an argument too long to be a name.
    return {word: folder / word for word in words if os.path.isfile(folder / word)}  # noqa: PTH113


def sources(command: Sequence[str], scripts: Iterable[Path], folder: Path) -> set[Path]:
    """Code that a cache may stand in for, so that nobody is seen reading it."""
    tools = {Path(word).name for word in _words(shlex.join(command))}
    found = {p for t in tools & set(_SOURCES) for glob in _SOURCES[t] for p in folder.glob(glob)}
    waiting = [(script, script.parent) for script in scripts if not is_binary(script)]
    if "-m" in command[:-1]:
        module = command[command.index("-m") + 1]
        found |= (run := set(_modules(f"{module}.__main__", folder)))
        waiting += [(script, folder) for script in run]
    while waiting and len(found) < _MOST_FILES:
        script, root = waiting.pop()
        fresh = set(_imports(script, root)) - found
        found |= fresh
        waiting += [(module, root) for module in fresh]
    return {path for path in map(normal, found) if is_users_file(path, folder)}


def mentioned_files(command: Sequence[str], code: Iterable[Path], folder: Path) -> set[Path]:
    """Words of the command that are files, and the same in each script or binary among them."""
    found = {path for path in map(normal, code) if is_users_file(path, folder)}
    texts = deque([("\n".join(command), folder, True)])
    texts += [(_text(path), path.parent, False) for path in found]
    folders = [folder]
    while texts and len(found) < _MOST_FILES:
        text, place, is_command = texts.popleft()
        for path in _paths_in(text, place, folders):
            if path in found or not is_users_file(path, folder) or not os.access(path, os.R_OK):
                continue
            if path.suffix in SCRIPT_SUFFIXES or path.name in _RECIPES.values() or is_program(path):
                found.add(path)
                texts.append((_text(path), path.parent, False))
            elif path.suffix or is_command:  # in a script, a bare word is seldom meant as a file
                found.add(path)
    return found


def _paths_in(text: str, place: Path, folders: list[Path]) -> Iterator[Path]:
    """`folders` gains those that the text names, since it may `cd` there."""
    for word in dict.fromkeys(_words(text)):
        word = _RECIPES.get(word, word)
        if word.startswith(("/", "~/")):
            yield normal(os.path.expanduser(word))  # noqa: PTH111
        # What is left of "$HERE/sol" or "$(dirname "$0")/sol".
        tail = word.partition("/")[2]
        for start in {place, *folders}:
            for name in filter(None, {word.lstrip("/"), tail.lstrip("/")}):
                if os.path.lexists(joined := f"{start}/{name}"):
                    path = normal(joined)
                    if not path.is_dir():
                        yield path
                    elif path not in folders and len(folders) < _MOST_FOLDERS and name[0] != ".":
                        folders.append(path)


def _words(text: str) -> list[str]:
    return [*_PATH_LIKE.findall(text), *_QUOTED.findall(text)]


def _text(path: Path) -> str:
    """Of a binary, the strings that look like names of data files."""
    with path.open("rb") as file:
        data = file.read(_MOST_SCANNED_BYTES)
    if b"\0" not in data:
        return os.fsdecode(data)
    names = map(os.fsdecode, re.findall(rb"(?<![\w./-])[\w./-]{1,200}\.\w{1,8}(?=\0)", data))
    return "\n".join(name for name in names if Path(name).suffix not in _COMPILED_SUFFIXES)


def _imports(script: Path, root: Path) -> Iterator[Path]:
    for package, names in _PYTHON_IMPORT.findall(_text(script)):
        start = script.parent if package.startswith(".") else root
        for name in (words[0] for part in names.split(",") if (words := part.split())):
            yield from _modules(f"{package}.{name}", start)


def _modules(dotted: str, root: Path) -> Iterator[Path]:
    for part in filter(None, dotted.split(".")):
        files = root / f"{part}.py", (root := root / part) / "__init__.py"
        yield from filter(os.path.isfile, files)
