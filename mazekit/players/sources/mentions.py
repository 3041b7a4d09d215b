"""The files that no compiler can list: a script's modules, and data that is named in quotes."""

import glob
import importlib.machinery
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import MEGABYTE, expand_home, trying_to
from mazekit.players.digests import normal
from mazekit.players.hosting.toolchains import first_line
from mazekit.players.sources.languages import JAVASCRIPT, extension_of

MOST_BYTES = 64 * MEGABYTE

_QUOTED = re.compile(r"""(?=["'`]([^"'`\n\0]{1,200}+)["'`])""")
_PYTHON_IMPORT = re.compile(
    r"#[^\n]*|(?:\bfrom[ \t]++(\.*+)([\w.]*+)[ \t]*+)?\bimport\b[ \t]*(\([^)]*|(?:\\\n|[^\n#;])*+)"
)
_JAVASCRIPT_IMPORT = re.compile(r"""\b(?:require|import|from)[\s(]*+["'`]([^"'`\n\0]++)""")
_PYTHON_ENDINGS = ".py", "/__init__.py", *importlib.machinery.EXTENSION_SUFFIXES
_JAVASCRIPT_ENDINGS = "", ".js", ".mjs", ".cjs", ".json", ".node"
_FOREIGN_FOLDER_MARKS = "journal.bin", "pyvenv.cfg"
"""A run and a virtual environment are no player's data."""


def text_of(path: Path) -> str:
    """Of code, in which only ASCII is looked for."""
    return read_file(path).decode("utf-8-sig", "surrogateescape")


def read_file(path: Path) -> bytes:
    with trying_to("read it", path):
        if path.stat().st_size > MOST_BYTES:
            raise too_large(path)
        return path.read_bytes()


def too_large(path: Path) -> InputError:
    return InputError(
        f"with {path.parent.name}/{path.name}, the player's files pass the limit of "
        f"{MOST_BYTES // MEGABYTE} MB. Name large data by an absolute path; if the code only "
        "happens to quote the name of that file or its folder, rename that"
    )


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (pathlib's raises for a name that is too long)


def is_python(path: Path) -> bool:
    if path.suffix:
        return extension_of(path) == "py"
    return bool(re.match(rb"#!.*\b(python|pypy)", first_line(path)))


def files_under(path: Path) -> Iterator[Path]:
    """That file, or those of that folder that are not hidden."""
    if is_file(path):
        yield path
    seen = set()
    for parent, folders, names in os.walk(path, followlinks=True):
        real = Path(parent).resolve()
        if real in seen or any(mark in names for mark in _FOREIGN_FOLDER_MARKS):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__pycache__")
        yield from filter(is_file, (Path(parent, name) for name in sorted(names) if name[0] != "."))


def listed_files(patterns: Iterable[str], folder: Path) -> Iterator[Path]:
    """What a config's `inputs:` stand for."""
    for pattern in patterns:
        exact = expand_home(pattern)
        names = glob.glob(str(exact), root_dir=folder, recursive=True)  # noqa: PTH207
        found = [folder / exact] if (folder / exact).exists() else map(folder.joinpath, names)
        if not (files := [normal(file) for path in found for file in files_under(path)]):
            raise InputError(f"inputs: no file matches {quoted(pattern)}")
        yield from sorted(files)


def files_in_arguments(arguments: Iterable[str], folder: Path) -> dict[str, Path]:
    """The arguments, and the values of `--key=value`, that are files. By their text."""
    names = [name for word in arguments for name in (word, word.partition("=")[2]) if name]
    return {name: folder / name for name in names if is_file(folder / name)}


def relative_files(words: Iterable[str], folder: Path) -> dict[str, Path]:
    """A file with an absolute path is used where it lies."""
    found = files_in_arguments(words, folder)
    return {name: path for name, path in found.items() if not name.startswith("/")}


def read_files(files: Mapping[Path, Path]) -> dict[Path, bytes]:
    contents, room = {}, MOST_BYTES
    for place, path in files.items():
        contents[place] = read_file(path)
        room -= len(contents[place])
        if room < 0:
            raise too_large(path)
    return contents


def quoted_paths(code: Path, homes: Sequence[Path]) -> Iterator[Path]:
    """The files and folders below `homes` that it names in quotes, and that are not hidden.

    A name starts from one of `homes`, or from the file's own folder.
    """
    entries = {start: set(os.listdir(start)) for start in (*homes, code.parent)}  # noqa: PTH208
    for found in _QUOTED.finditer(text_of(code)):
        name = re.sub(r"^(\./|\$?\{[^}]*\}/)", "", found[1])  # as in f"{HERE}/weights.txt"
        for start, names in entries.items():
            # A slash may come first, as in __dirname + "/weights.txt".
            first = name.removeprefix("/").partition("/")[0]
            if first == ".." or first in names:
                path = normal(start / name.removeprefix("/"))
                # With "data/table%d.txt" or "logs/new.txt", it is the folder that is needed.
                path = path if os.path.lexists(path) else path.parent
                if any(_is_plainly_below(path, home) for home in homes):
                    yield path


def _is_plainly_below(path: Path, home: Path) -> bool:
    return home in path.parents and not any(p[0] == "." for p in path.relative_to(home).parts)


def imported_files(scripts: Iterable[Path], root: Path) -> list[Path]:
    """These, and all that they import, by the rules of Python or Node for a program in `root`."""
    found = list(dict.fromkeys(scripts))
    known = set(found)
    for script in found:  # it grows meanwhile
        imports: Iterable[Path] = ()
        if is_python(script):
            imports = _python_imports(script, root)
        elif extension_of(script) in JAVASCRIPT:
            imports = _node_imports(script)
        for path in map(normal, imports):
            if path not in known and is_file(path):
                known.add(path)
                found.append(path)
    return found


def python_module(dotted: str, root: Path) -> Iterator[Path]:
    """The files that importing it would run, if they exist."""
    for part in filter(None, dotted.split(".")):
        yield from (root / (part + ending) for ending in _PYTHON_ENDINGS)
        root /= part
        if not os.path.isdir(root):  # noqa: PTH112 (a name may be too long)
            return


def _python_imports(script: Path, root: Path) -> Iterator[Path]:
    text = text_of(script)
    for dots, package, members in set(_PYTHON_IMPORT.findall(text)):
        start = normal(script / ("../" * len(dots))) if dots else root
        yield from [start / "__init__.py"] if dots else []
        for member in {"", *re.findall(r"[\w.]+", members)}:
            yield from python_module(f"{package}.{member}", start)
    # importlib and `__all__` name modules in quotes.
    if "import_module" in text or "__import__" in text or "__all__" in text:
        for name in set(re.findall(r"""["']([\w.]{1,200}+)["']""", text)):
            yield from (*python_module(name, root), *python_module(name, script.parent))


def _node_imports(script: Path) -> Iterator[Path]:
    manifests = (folder / "package.json" for folder in script.parents)
    yield from list(filter(is_file, manifests))[:1]
    for name in set(_JAVASCRIPT_IMPORT.findall(text_of(script))):
        if name.startswith("."):
            files = [script.parent / (name + ending) for ending in _JAVASCRIPT_ENDINGS]
            is_folder = not any(map(is_file, files)) and name.strip("./")
            yield from files_under(files[0]) if is_folder else files
            yield files[0] / "index.js"
        elif not name.startswith("/"):
            package = "/".join(name.split("/")[: 2 if name.startswith("@") else 1])
            places = (folder / "node_modules" / package for folder in script.parents)
            for place in list(filter(os.path.isdir, places))[:1]:
                yield from files_under(place)
