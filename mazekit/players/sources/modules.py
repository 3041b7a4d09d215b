"""What must be told from code before a compiler can be asked: who has `main`, and Java's names."""

import re
from collections.abc import Iterable
from pathlib import Path

from mazekit.players.sources.languages import extension_of
from mazekit.players.sources.mentions import text_of

STARTS_AS_SCRIPT = r"stdin|input\(|__main__|open\(0"
"""A pattern for Python that is a program, and not only a class."""
_MAIN = re.compile(
    r"\b(?:int|signed|int32_t|void|auto|fn|func|fun)\s++main\s*+\(|^main\s*+\(|__main__", re.M
)
# Each part also matches where its end is missing, or the search would take quadratic time.
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_TYPE = re.compile(
    r"\b(public\s++)?(?:(?:abstract|final|sealed|strictfp)\s++){0,3}"
    r"(?:class|interface|enum|record)\s++([\w$]++)"
)
_DECLARED = re.compile(
    r"^(?:\w++ ){0,4}(?:class|interface|enum|record|object|typealias|fun|val|var) ++"
    r"(?:class +)?(?:<[^>\n]*+> *+)?(?:\w++(?:<[^>\n]*+>)?\??\.)?(\w+)",
    re.MULTILINE,
)
# Two entries of a class file's constant pool.
_MAIN_NAME, _MAIN_TYPE = b"\x01\x00\x04main", b"([Ljava/lang/String;)V"


def has_main(text: str) -> bool:
    return bool(_MAIN.search(without_comments(text)))


def without_comments(text: str) -> str:
    """Strings go too."""
    return _COMMENT_OR_STRING.sub(" ", text)


def package_of(source: Path) -> str:
    found = re.search(r"\bpackage\s++([\w.]+)", without_comments(text_of(source)))
    return found[1] if found else ""


def package_root(source: Path) -> Path:
    """The folder above those that spell its package, or else its own."""
    parts = tuple(package_of(source).split("."))
    is_in_its_place = source.parent.parts[-len(parts) :] == parts
    return source.parents[len(parts) if is_in_its_place else 0]


def class_folders(source: Path) -> list[Path]:
    """Where Java finds the resources "/name" and "name" of a class in a package."""
    if extension_of(source) != "java" or not (package := package_of(source)):
        return []
    root = package_root(source)
    return [folder for folder in (root, root.joinpath(*package.split("."))) if folder.is_dir()]


def with_helpers(units: list[Path], others: Iterable[Path]) -> list[Path]:
    """With those Java or Kotlin files that are no program, and declare a name that is used."""
    offers = {
        path: set(_DECLARED.findall(text))
        for path, text in ((path, text_of(path)) for path in others if path not in units)
        if not has_main(text)
    }
    units, used, declared = list(units), set(), set()
    for unit in units:  # it grows meanwhile
        used |= set(re.findall(r"\w+", text_of(unit)))
        declared |= set(_DECLARED.findall(text_of(unit)))
        units += [p for p, names in offers.items() if names & (used - declared) and p not in units]
    return units


def as_javac_wants(source: Path, folder: Path) -> Path:
    """A copy in `folder`, named after its public class, in UTF-8 without a byte order mark."""
    text = text_of(source)
    public = [name for name, is_public in _top_level_classes(text).items() if is_public]
    stem = source.stem if source.stem.isidentifier() else "Main"
    copy = folder / f"{public[0] if public else stem}.java"
    folder.mkdir(parents=True)
    copy.write_bytes(text.encode(errors="replace"))
    return copy


def main_class(source: Path, classes: Path) -> str | None:
    """Of several, one that `source` declares, and of those the public one."""
    declared = {source.stem: False, **_top_level_classes(text_of(source))}
    ranked = []
    for file in classes.rglob("*.class"):
        code = b"" if file.is_symlink() else file.read_bytes()
        if _MAIN_NAME in code:  # since Java 25 it need not have arguments
            rank = file.stem not in declared, _MAIN_TYPE not in code, not declared.get(file.stem)
            ranked.append((rank, ".".join(file.relative_to(classes).with_suffix("").parts)))
    return min(ranked)[1] if ranked else None


def _top_level_classes(text: str) -> dict[str, bool]:
    """Whether each is public."""
    code, classes, depth, at = without_comments(text), {}, 0, 0
    for found in _TYPE.finditer(code):
        depth += code.count("{", at, found.start()) - code.count("}", at, found.start())
        at = found.start()
        if depth == 0:
            classes[found[2]] = bool(found[1])
    return classes
