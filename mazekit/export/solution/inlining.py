"""A C or C++ player as one text, with each header where the preprocessor itself has read it."""

import codecs
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mazekit.players.digests import normal
from mazekit.players.sources.compiler import Compiler, as_argument
from mazekit.players.sources.dependencies import is_toolchains
from mazekit.players.sources.languages import words_of
from mazekit.players.sources.snapshot import Snapshot

_MARKER = re.compile(rb'^# (\d+) "(.*)" ([12])\b', re.MULTILINE)
"""The line and file that the preprocessor goes on with, on entering (1) or returning (2)."""
_CONTENT = re.compile(rb"^(?!# \d)[ \t]*\S", re.MULTILINE)
_INCLUDE = re.compile(rb'(?:\s|/\*.*?\*/)*+#\s*include\s*(?:["<]([^">]+))?')
_PRAGMA_ONCE = re.compile(rb"\s*#\s*pragma\s+once\b")
_MAIN = re.compile(rb"\bmain\s*\(\s*\w+\s+(\w+)\s*,[^()]*?(\w+)[\s\[\]]*\)\s*\{")


@dataclass
class _Reading:
    """One pass of the preprocessor over a file."""

    name: str
    offset: int = 0
    """Where it starts in the preprocessor's output."""
    has_effect: bool = True
    included: list[tuple[int, "_Reading"]] = field(default_factory=list)
    """Each with the last line of its directive, counted from 1."""


def inlined(snapshot: Snapshot, tree: Path, compiler: Compiler) -> tuple[bytes, set[Path]]:
    """The text, and the files that are in it. `tree` holds the snapshot's files."""
    folder, read = tree / (snapshot.build_start or snapshot.start), set[Path]()

    def lines_of(reading: _Reading) -> list[bytes]:
        path = normal(folder / reading.name)
        if path in read and not reading.has_effect:  # a guarded header, by another way to it
            return []
        read.add(path)
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()
        headers, libraries, text = {}, [], []
        for end, header in reading.included:
            if is_toolchains(compiler, header.name):
                libraries.append(Path(header.name).name)
            else:
                start = max(at for at in range(end) if _INCLUDE.match(lines[at]))
                lines[start:end] = [b""] * (end - start)
                headers[start] = header
        for at, line in enumerate(lines):
            if at in headers:
                text += lines_of(headers[at])
            elif not _PRAGMA_ONCE.match(line) and not _includes_again(line, read, libraries):
                text.append(line)
        name = os.fsencode(path.name)
        return [b"// ---- " + name, *text, b"// ---- end of " + name] if reading.offset else text

    lines = [
        line for unit in _readings(snapshot, tree, folder, compiler) for line in lines_of(unit)
    ]
    return b"\n".join([*_definitions(compiler.language.build), *lines, b""]), read


def _readings(snapshot: Snapshot, tree: Path, folder: Path, compiler: Compiler) -> list[_Reading]:
    """All units are read as one, so that a header that they share is read once."""
    main, *others = (as_argument(tree / unit, folder) for unit in snapshot.units)
    with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
        includes = [word for unit in others for word in ("-include", unit)]
        command = [*compiler.command([main], Path(scratch)), "-E", "-dD", "-w", *includes]
        compiler.showing(tree, *map(Path, snapshot.outside)).run(command, folder, Path(scratch))
        output = Path(scratch, "player").read_bytes()
    stack, units = [_Reading(main)], []
    for marker in _MARKER.finditer(output):
        line, escaped, flag = marker.groups()
        name = os.fsdecode(escaped.decode("unicode_escape").encode("latin-1"))
        if flag == b"1":
            stack.append(_Reading(name, marker.start()))
            continue
        finished = stack.pop()
        finished.has_effect = bool(_CONTENT.search(output, finished.offset, marker.start()))
        if finished.name.startswith("<"):
            continue
        if not name.startswith("<"):
            stack[-1].included.append((int(line) - 1, finished))
        elif not is_toolchains(compiler, finished.name):  # the command line included it
            units.append(finished)
    return [*units, stack[0]]


def _includes_again(line: bytes, read: set[Path], libraries: list[str]) -> bool:
    """Whether it names a header that the preprocessor skipped, for its guard or `#pragma once`."""
    include = _INCLUDE.match(line)
    name = Path(os.fsdecode(include[1])).name if include and include[1] else ""
    return name not in libraries and any(path.name == name for path in read)


def _definitions(command: str) -> Iterator[bytes]:
    """A judge has its own command, without the user's macros."""
    words = words_of(command)
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name, equals, value = (word[2:] or following).partition("=")
        if word.startswith("-D") and name != "ONLINE_JUDGE":
            yield f"#ifndef {name}\n#define {name} {value if equals else 1}\n#endif".encode()


def with_arguments(text: bytes, arguments: Sequence[str]) -> bytes:
    """A judge passes none, so `main` starts by giving them to itself."""
    escaped = (re.sub(r'[\\"]', r"\\\g<0>", word).replace("\n", "\\n") for word in arguments)
    words = os.fsencode("".join(f'"{word}", ' for word in escaped))

    def opening(main: re.Match[bytes]) -> bytes:
        listed = b'static const char *given_arguments[] = {"player", %s0};' % words
        count = b"%s = %d;" % (main[1], 1 + len(arguments))
        values = b"%s = (__typeof__(%s))given_arguments;" % (main[2], main[2])
        return b"\n  ".join([main[0], listed, count, values])

    return _MAIN.sub(opening, text) if arguments else text
