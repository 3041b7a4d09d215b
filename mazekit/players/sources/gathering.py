"""From a source file to a snapshot of all that it needs."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mazekit.errors import InputError
from mazekit.files import MEGABYTE
from mazekit.players.fingerprint.digests import normal
from mazekit.players.sources.languages import Language, extension_of, words_of
from mazekit.players.sources.modules import modules_of, text_of
from mazekit.players.sources.snapshot import Snapshot, content_digest
from mazekit.players.sources.trees import Tree

MOST_BYTES = 64 * MEGABYTE

_PLAYER_CLASS = re.compile(rb"^class (\w+)(?:(?!^class ).)*def choose_coin", re.M | re.S)
_SCRIPT_MARK = re.compile(rb"stdin|input\(|__main__|open\(0")
_QUOTED_NAME = re.compile(r"""(?=["'`]([^"'`\n\0]{1,200})["'`])""")


def gather(
    main: Path,
    folder: Path,
    tree: Tree,
    language: Language,
    listed: Iterable[Path] = (),
    takes_quoted: bool = True,
) -> Snapshot:
    """`folder` is the current one. `listed` are files that the user names; they need not exist.

    With `takes_quoted`, so is any file whose relative path stands in quotes in the code.
    """
    tree = _Bounded(tree, main)
    include_folders = [normal(folder / each) for each in _include_folders(language)]
    modules = modules_of(main, tree, include_folders)
    contents = {path: tree.read(path) for path in modules.files}
    _refuse_class(main, contents[main])
    absolute = _included_by_absolute_path(contents.values(), language)
    outside = {p: contents[p] for p in modules.files[1:] if any(map(p.is_relative_to, absolute))}
    for path in outside:
        if not path.is_relative_to(main.parent):
            del contents[path]

    named = [*map(normal, listed), *(quoted_files(contents, folder) if takes_quoted else ())]
    data = [path for path in sorted(set(named)) if tree.size_of(path) is not None]
    contents |= {path: tree.read(path) for path in data if path not in outside}

    is_beside = (
        p.is_relative_to(main.parent) and not p.is_relative_to(folder) for p in (main, *data)
    )
    start = main.parent if all(is_beside) and not include_folders else folder
    root = Path(os.path.commonpath([start, *(path.parent for path in contents)]))
    files = {path.relative_to(root).as_posix(): content for path, content in contents.items()}
    return Snapshot(
        main=main.relative_to(root).as_posix(),
        units=tuple(p.relative_to(root).as_posix() for p in modules.units if p in contents),
        start=start.relative_to(root).as_posix(),
        digests={name: content_digest(files[name]) for name in sorted(files)},
        outside={str(path): content_digest(content) for path, content in outside.items()},
        language=language,
        contents=files,
    )


def quoted_files(code: Mapping[Path, bytes], folder: Path) -> Iterator[Path]:
    """What each quoted text would name, from `folder` or from its own file. Few of them exist."""
    for path, content in code.items():
        for name in set(_QUOTED_NAME.findall(text_of(content))):
            if not name.startswith("/"):
                yield normal(folder / name)
            yield normal(path.parent / name.lstrip("/"))


def files_in_arguments(arguments: Sequence[str], folder: Path) -> Iterator[Path]:
    for argument in arguments:
        for name in (argument, argument.partition("=")[2]):
            if name and not name.startswith("/"):
                yield folder / name


def _refuse_class(main: Path, code: bytes) -> None:
    """As a script, a class's file would end at once, and lose every game."""
    found = _PLAYER_CLASS.search(code) if extension_of(main) == "py" else None
    if found and not _SCRIPT_MARK.search(code):
        as_class = f"{main.name}:{found[1].decode()}"
        raise InputError(f"{main.name} reads no input; to play its class, write {as_class}")


def _include_folders(language: Language) -> list[str]:
    words = " ".join(word.replace(" ", "\0") for word in words_of(language.build))
    return [each.replace("\0", " ") for each in re.findall(r"(?:^| )-(?:I|iquote) ?(\S+)", words)]


def _included_by_absolute_path(contents: Iterable[bytes], language: Language) -> list[Path]:
    """The folders whose headers the compiler reads in place."""
    pattern = re.compile(r'#[ \t]*include[ \t]*["<](/[^">\n\0]+)')
    headers = [name for content in contents for name in pattern.findall(text_of(content))]
    folders = [Path(each) for each in _include_folders(language) if each.startswith("/")]
    return [*(normal(Path(header)).parent for header in headers), *map(normal, folders)]


class _Bounded:
    """It reads each file once, so that an edit meanwhile cannot mix two versions of it."""

    def __init__(self, tree: Tree, main: Path) -> None:
        self._tree, self._main = tree, main
        self._contents: dict[Path, bytes] = {}
        self._room = MOST_BYTES

    def size_of(self, path: Path) -> int | None:
        return self._tree.size_of(path)

    def files_in(self, folder: Path) -> list[Path]:
        return self._tree.files_in(folder)

    def read(self, path: Path) -> bytes:
        if path not in self._contents:
            self._room -= self.size_of(path) or 0
            if self._room < 0:
                raise InputError(
                    f"with {path.name}, the files of {self._main.name} pass the limit of "
                    f"{MOST_BYTES // MEGABYTE} MB; name large data by an absolute path"
                )
            self._contents[path] = self._tree.read(path)
        return self._contents[path]
