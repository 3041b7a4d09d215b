"""What lets a Java file have any name: its public class, and the class that has `main`."""

import re
from pathlib import Path

from mazekit.players.sources.modules import text_of, without_comments

_CLASS = re.compile(
    r"\b(public\s+)?(?:(?:abstract|final|sealed|strictfp)\s+)*"
    r"(?:class|interface|enum|record)\s+([\w$]+)"
)
# Two entries of a class file's constant pool.
_MAIN_NAME, _MAIN_TYPE = b"\x01\x00\x04main", b"([Ljava/lang/String;)V"


def as_javac_wants(source: Path, folder: Path) -> Path:
    """A copy in `folder`, named after its public class and without a byte order mark."""
    text = text_of(source.read_bytes())
    public = [name for name, is_public in _top_level_classes(text).items() if is_public]
    copy = folder / f"{public[0] if public else source.stem}.java"
    folder.mkdir(parents=True)
    copy.write_bytes(text.encode(errors="surrogateescape"))
    return copy


def main_class(source: Path, classes: Path) -> str | None:
    """Of several, one that `source` declares, and of those the public one."""
    declared = _top_level_classes(text_of(source.read_bytes()))
    starters = [
        file
        for file in sorted(classes.rglob("*.class"))
        if not file.is_symlink()
        and _MAIN_NAME in (code := file.read_bytes())
        and _MAIN_TYPE in code
    ]
    starters.sort(key=lambda file: (file.stem not in declared, not declared.get(file.stem)))
    return ".".join(starters[0].relative_to(classes).with_suffix("").parts) if starters else None


def _top_level_classes(text: str) -> dict[str, bool]:
    """Whether each is public."""
    code, classes, depth, at = without_comments(text), {}, 0, 0
    for found in _CLASS.finditer(code):
        depth += code.count("{", at, found.start()) - code.count("}", at, found.start())
        at = found.start()
        if depth == 0:
            classes[found[2]] = bool(found[1])
    return classes
