"""The one table of build and run commands, by extension."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from mazekit.errors import InputError, quoted, unknown

NO_BREAK_SPACE = "\u00a0"
"""What a space becomes when it is pasted from a web page."""

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BUILD_PLACEHOLDERS = "source", "sources", "binary", "out", "python"
_RUN_PLACEHOLDERS = *_BUILD_PLACEHOLDERS, "class", "heap", "stack"
_RUNTIME_MEGABYTES = 96
"""What a JVM or Node holds besides its heap and its stack."""


@dataclass(frozen=True)
class Language:
    build: str
    """Empty if there is nothing to build."""
    run: str


Languages = Mapping[str, Language]
"""By extension, in lower case and without its dot."""

# Without the threshold, large arrays are copied between generations, which can double the time.
_JVM = (
    "java -Xmx{heap}m -Xss{stack}m -XX:+UseSerialGC -XX:PretenureSizeThreshold=512k "
    "-XX:-UsePerfData -Dfile.encoding=UTF-8"
)
_CPP = Language("g++ -O2 -std=gnu++20 -DONLINE_JUDGE -o {binary} {sources}", "{binary}")
_JAVASCRIPT = Language(
    "node --check {source}", "node --max-old-space-size={heap} --stack-size={stack}000 {source}"
)

LANGUAGES: Languages = {
    "c": Language("gcc -O2 -std=gnu17 -DONLINE_JUDGE -o {binary} {sources} -lm", "{binary}"),
    **dict.fromkeys(("cpp", "cc", "cxx", "c++"), _CPP),
    "rs": Language("rustc -O --edition=2021 --crate-name=player -o {binary} {source}", "{binary}"),
    "go": Language("go build -o {binary} {sources}", "{binary}"),
    "java": Language("javac -encoding UTF-8 -d {out} {sources}", _JVM + " -cp {out} {class}"),
    "kt": Language(
        "kotlinc {sources} -nowarn -include-runtime -d {binary}.jar", _JVM + " -jar {binary}.jar"
    ),
    **dict.fromkeys(("js", "mjs", "cjs"), _JAVASCRIPT),
    "py": Language("{python} -I -m py_compile {sources}", "{python} {source}"),
}


def extension_of(file: str | PurePath) -> str:
    return PurePath(file).suffix.removeprefix(".").lower()


def changed_language(extension: str, build: str | None, run: str | None) -> Language:
    """The table's entry with a config's commands, or a new entry."""
    usual = LANGUAGES.get(extension)
    if usual is None and run is None and "{binary}" not in (build or ""):
        raise InputError("a new language needs `run`, or a `build` that writes {binary}")
    usual = usual or Language("", "{binary}")
    language = Language(usual.build if build is None else build, run or usual.run)
    if not language.build and "{binary}" in language.run:
        raise InputError("`run` names {binary}, but there is no `build` that writes it")
    for command, known in (language.build, _BUILD_PLACEHOLDERS), (language.run, _RUN_PLACEHOLDERS):
        for name in _PLACEHOLDER.findall(" ".join(words_of(command))):
            if name not in known:
                raise unknown("placeholder", name, known)
    return language


def words_of(command: str) -> list[str]:
    try:
        return shlex.split(command.replace(NO_BREAK_SPACE, " "))
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(command)}: {error}") from None


def filled(command: str, values: Mapping[str, str], sources: Sequence[str]) -> list[str]:
    """It is split into words first, so that a file's name stays one word whatever it holds."""
    words: list[str] = []
    for word in words_of(command):
        if word == "{sources}":
            words += sources
        else:
            each = {**values, "sources": shlex.join(sources)}
            words.append(_PLACEHOLDER.sub(lambda found: each[found[1]], word))  # noqa: B023
    return words


def memory_flags(megabytes: int) -> dict[str, str]:
    """A heap and a stack that fit a memory limit together, and that a JVM accepts."""
    stack = min(max(megabytes // 8, 1), 512)
    heap = min(max(megabytes - stack - _RUNTIME_MEGABYTES, 16), 16_384)
    return {"heap": str(heap), "stack": str(stack)}
