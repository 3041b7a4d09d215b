"""Which local files a source file includes or imports, by the rules of its language.

A build sees only the files found here, so one that is missed is an error and never a stale build.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mazekit.files import MEGABYTE
from mazekit.players.fingerprint.digests import normal
from mazekit.players.sources.languages import extension_of
from mazekit.players.sources.trees import Tree

C_UNITS = "c", "cpp", "cc", "cxx", "c++"
_LARGEST_SIBLING = 4 * MEGABYTE
_MAIN = re.compile(
    r"\b(?:int|signed|int32_t|void|auto|fn|func|fun)\s+main\s*\(|^main\s*\(|__main__", re.MULTILINE
)
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_TEMPLATE = re.compile(r"\$\{[^}]*|\$\w+")
"""Code within a Kotlin string."""
_DECLARATIONS = {
    "java": re.compile(r"\b(?:class|interface|enum|record)\s+(\w+)"),
    "kt": re.compile(
        r"^(?:\w+ )*(?:class|interface|object|typealias|fun|val|var) +"
        r"(?:<[^>]*> *)?(?:\w+(?:<[^>]*>)?\??\.)?(\w+)",
        re.MULTILINE,
    ),
    "go": re.compile(
        r"^(?:func(?:\s*\([^)]*\))?|type|var|const)\s+(\w+)|^(?:type|var|const) \(([^)]*)",
        re.MULTILINE,
    ),
}


class Modules(NamedTuple):
    files: list[Path]
    """The main file first."""
    units: list[Path]
    """Those that the build command names."""


def modules_of(main: Path, tree: Tree, include_folders: Sequence[Path]) -> Modules:
    search = _Search(main, tree, include_folders)
    return Modules(list(search.texts), search.units)


def has_main(text: str) -> bool:
    return bool(_MAIN.search(text))


def without_comments(text: str) -> str:
    """Strings go too."""
    return _COMMENT_OR_STRING.sub(" ", text)


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig", "surrogateescape")


def _above(path: Path, levels: int) -> Path:
    return path.parents[min(levels, len(path.parents)) - 1]


class _Search:
    def __init__(self, main: Path, tree: Tree, include_folders: Sequence[Path]) -> None:
        self._main, self._tree, self._include_folders = main, tree, include_folders
        self._extension = extension_of(main)
        self.texts: dict[Path, str] = {}
        self.units = [main]
        self._add(main)
        while unit := next((path for path in self._linked() if path not in self.texts), None):
            self.units.append(unit)
            self._add(unit)
        if self._extension == "py":
            self.units = list(self.texts)

    def _add(self, path: Path) -> None:
        follow = _IMPORTS.get("c" if self._extension in C_UNITS else self._extension)
        waiting = [path]
        while waiting:
            path = normal(waiting.pop())
            if path not in self.texts and self._tree.size_of(path) is not None:
                text = self.texts[path] = text_of(self._tree.read(path))
                waiting += follow(self, path, text) if follow else ()

    def _linked(self) -> Iterator[Path]:
        """Files that are compiled together with the main one, though nothing imports them."""
        if self._extension in C_UNITS:
            for header in [path for path in self.texts if extension_of(path).startswith("h")]:
                for unit in (header.with_suffix(f".{each}") for each in C_UNITS):
                    if self._tree.size_of(unit) and not has_main(self._code_of(unit)):
                        yield unit
        elif self._extension in _DECLARATIONS:
            code = "\n".join(without_comments(self.texts[unit]) for unit in self.units)
            templates = (_TEMPLATE.findall(self.texts[unit]) for unit in self.units)
            used = re.findall(r"\w+", " ".join([code, *itertools.chain(*templates)]))
            wanted = set(used) - self._declared(code)
            yield from (path for path, names in self._siblings.items() if names & wanted)

    @cached_property
    def _siblings(self) -> dict[Path, set[str]]:
        """What each file beside the main one offers. Another program offers only a Java class."""
        offers = {}
        for path in self._tree.files_in(self._main.parent):
            size = self._tree.size_of(path) or 0
            if extension_of(path) == self._extension and size <= _LARGEST_SIBLING:
                code = self._code_of(path)
                own_class = {path.stem} if self._extension == "java" else set()
                names = self._declared(code)
                offers[path] = names & own_class if has_main(code) else names
        return offers

    def _declared(self, code: str) -> set[str]:
        found = _DECLARATIONS[self._extension].finditer(code)
        parts = (part for match in found for part in match.groups() if part)
        return {name for part in parts for name in re.findall(r"^\s*(\w+)", part, re.MULTILINE)}

    def _code_of(self, path: Path) -> str:
        return without_comments(text_of(self._tree.read(path)))

    def headers(self, path: Path, text: str) -> Iterator[Path]:
        for mark, name in re.findall(r'#[ \t]*include[ \t]*(["<])([^">\n\0]+)', text):
            beside = [path.parent] if mark == '"' else []
            yield from (folder / name for folder in (*beside, *self._include_folders))

    def rust_modules(self, path: Path, text: str) -> Iterator[Path]:
        names = re.findall(r"\bmod\s+(\w+)\s*;", text)
        inline = ["", *re.findall(r"\bmod\s+(\w+)\s*\{", text)]
        for folder in (
            base / each for base in (path.parent, path.with_suffix("")) for each in inline
        ):
            for name in names:
                yield from (folder / f"{name}.rs", folder / name / "mod.rs")
        for name in re.findall(r'(?:\bpath\s*=|\binclude\w*!\s*\()\s*"([^"\n\0]+)"', text):
            yield path.parent / name

    def python_modules(self, path: Path, text: str) -> Iterator[Path]:
        pattern = r"(?:\bfrom[ \t]+(\.*)([\w.]*)[ \t]+)?\bimport\b[ \t]*(\([^)]*|(?:\\\n|[^\n#;])*)"
        for dots, package, members in re.findall(pattern, text):
            base = _above(path, len(dots)) if dots else self._main.parent
            for member in ("", *re.findall(r"[\w.]+", members)):
                folder = base
                yield from [folder / "__init__.py"] if dots else []
                for part in filter(None, f"{package}.{member}".split(".")):
                    yield from (folder / f"{part}.py", folder / part / "__init__.py")
                    folder /= part

    def javascript_modules(self, path: Path, text: str) -> Iterator[Path]:
        yield path.parent / "package.json"
        for name in re.findall(r"""\b(?:require|import|from)\s*\(?\s*["'](\.[^"'\n\0]*)""", text):
            for ending in ("", ".js", ".mjs", ".cjs", ".json", "/index.js"):
                yield path.parent / (name + ending)

    def java_packages(self, path: Path, text: str) -> Iterator[Path]:
        package = re.search(r"\bpackage\s+([\w.]+)", without_comments(self.texts[self._main]))
        depth = len(package[1].split(".")) if package else 0
        for name in re.findall(r"\bimport\s+(?:static\s+)?([\w.]+)", text):
            parts = name.strip(".").split(".")
            for root in {self._main.parent, _above(self._main, depth + 1)}:
                for place in (root.joinpath(*parts), root.joinpath(*parts[:-1] or parts)):
                    for file in self._tree.files_in(normal(place)):
                        if place != root and extension_of(file) == self._extension:
                            self.units += [file] if file not in self.units else []
                            yield file

    def go_packages(self, path: Path, text: str) -> Iterator[Path]:
        if self._tree.size_of(manifest := self._main.with_name("go.mod")) is None:
            return
        yield manifest
        for module in re.findall(r"^module\s+(\S+)", text_of(self._tree.read(manifest)), re.M):
            for package in re.findall(rf'"{re.escape(module)}/([\w/.-]+)"', text):
                files = self._tree.files_in(self._main.parent / package)
                yield from (file for file in files if extension_of(file) == "go")


_IMPORTS: dict[str, Callable[[_Search, Path, str], Iterator[Path]]] = {
    "c": _Search.headers,
    "rs": _Search.rust_modules,
    "py": _Search.python_modules,
    **dict.fromkeys(("js", "mjs", "cjs"), _Search.javascript_modules),
    **dict.fromkeys(("java", "kt"), _Search.java_packages),
    "go": _Search.go_packages,
}
