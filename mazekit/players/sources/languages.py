"""The one table of build and run commands, by extension."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from mazekit.errors import InputError, quoted, unknown
from mazekit.files import cache_folder
from mazekit.players.hosting.toolchains import C_COMPILER

NO_BREAK_SPACE = "\u00a0"
"""What a space becomes when it is pasted from a web page."""

C_UNITS = "c", "cpp", "cc", "cxx", "c++"
JAVASCRIPT = "js", "mjs", "cjs"
SCRIPTS = "py", *JAVASCRIPT
RUST_SETTINGS = "rust-toolchain", "rust-toolchain.toml"
PROGRAM_MARKS = b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
"""How a file starts that can be run as it is."""

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BUILD_PLACEHOLDERS = "source", "sources", "binary", "out", "python"
_RUN_PLACEHOLDERS = *_BUILD_PLACEHOLDERS, "class", "heap", "stack"
_RUNTIME_MEGABYTES = 96
"""What a JVM or Node holds besides its heap and its stack."""
# Checks such as that for overflow would stop at what seldom does harm, and hide the crash.
_DEBUG_FLAGS = (
    "-Og -g1 -fno-inline -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all "
    "-fsanitize=address,bounds,null,return,unreachable,vla-bound,integer-divide-by-zero -w"
)
_AGAINST_DEBUGGING = "-s", "-static", "-flto"


@dataclass(frozen=True)
class Language:
    build: str
    """Empty if there is nothing to build."""
    run: str
    debug: str = field(default="", compare=False)
    """A config's own build for explaining a crash. It is no part of a version."""


Languages = Mapping[str, Language]
"""By extension, in lower case and without its dot."""

# Without the threshold, large arrays are copied between generations, which can double the time.
_JVM = (
    "java -Xmx{heap}m -Xss{stack}m -XX:+UseSerialGC -XX:PretenureSizeThreshold=512k "
    "-XX:-UsePerfData -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true"
)
_CPP = Language("g++ -O2 -std=gnu++20 -DONLINE_JUDGE -o {binary} {sources}", "{binary}")
_JAVASCRIPT = Language(
    "node --check {source}", "node --max-old-space-size={heap} --stack-size={stack}000 {source}"
)

LANGUAGES: Languages = {
    "c": Language("gcc -O2 -std=gnu17 -DONLINE_JUDGE -o {binary} {sources} -lm", "{binary}"),
    **dict.fromkeys(C_UNITS[1:], _CPP),
    "rs": Language("rustc -O --edition=2021 --crate-name=player -o {binary} {source}", "{binary}"),
    "go": Language("go build -o {binary} {sources}", "{binary}"),
    "java": Language("javac -encoding UTF-8 -d {out} {sources}", _JVM + " -cp {out} {class}"),
    "kt": Language(
        "kotlinc {sources} -nowarn -include-runtime -d {binary}.jar", _JVM + " -jar {binary}.jar"
    ),
    **dict.fromkeys(JAVASCRIPT, _JAVASCRIPT),
    "py": Language("{python} -I -m py_compile {sources}", "{python} {source}"),
}

# Go's program has the packages that players use, since its build is what compiles them for all.
_GO_PACKAGES = "bufio container/heap container/list fmt math/big math/rand os sort strings time"
KNOWN_GOOD = {
    "c": "#include <stdio.h>\nint main(void) { return fflush(stdout); }\n",
    **dict.fromkeys(C_UNITS[1:], "#include <iostream>\nint main() { std::cout.flush(); }\n"),
    "rs": "fn main() {}\n",
    "go": "package main\n"
    + "".join(f'import _ "{package}"\n' for package in _GO_PACKAGES.split())
    + "func main() {}\n",
    "java": "class Good { public static void main(String[] args) {} }\n",
    "kt": "fun main() {}\n",
    **dict.fromkeys(SCRIPTS, "0\n"),
}
"""A program for each language that any working installation builds and runs."""


def cache_entry(digest: str) -> Path:
    """Only folders that are named so are ever deleted from the cache, which may be anywhere."""
    return cache_folder().resolve() / "builds" / f"maze-{digest}"


def extension_of(file: str | PurePath) -> str:
    return PurePath(file).suffix.removeprefix(".").lower()


def changed_language(
    extension: str, build: str | None, run: str | None, debug: str = ""
) -> Language:
    """The table's entry with a config's commands, or a new entry."""
    usual = LANGUAGES.get(extension)
    if usual is None and run is None and "{binary}" not in (build or ""):
        raise InputError("a new language needs `run`, or a `build` that writes {binary}")
    usual = usual or Language("", "{binary}")
    language = Language(usual.build if build is None else build, run or usual.run, debug)
    if not language.build and "{binary}" in language.run:
        raise InputError("`run` names {binary}, but there is no `build` that writes it")
    if debug and not _PLACEHOLDER.search(debug):
        raise InputError("`debug` is a whole build command, with {sources} and {binary}")
    builds = [(command, _BUILD_PLACEHOLDERS) for command in (language.build, debug)]
    for command, known in *builds, (language.run, _RUN_PLACEHOLDERS):
        for name in _PLACEHOLDER.findall(" ".join(words_of(command))):
            if name not in known:
                raise unknown("placeholder", name, known)
    return language


def is_c_compiler(command: str) -> bool:
    """Whether it takes gcc's options at its end, which a script need not."""
    return any(C_COMPILER.fullmatch(PurePath(word).name) for word in words_of(command)[:2])


def debug_command(build: str) -> str:
    """The build with sanitizers, if it is one of C or C++."""
    words = [word for word in words_of(build) if word not in _AGAINST_DEBUGGING]
    return f"{shlex.join(words)} {_DEBUG_FLAGS}" if is_c_compiler(build) else ""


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
            each = {**values, "sources": shlex.join(sources), "python": sys.executable}
            words.append(_PLACEHOLDER.sub(lambda found: each[found[1]], word))  # noqa: B023
    return words


def memory_flags(megabytes: int) -> dict[str, str]:
    """A heap and a stack that fit a memory limit together, and that a JVM accepts."""
    stack = min(max(megabytes // 8, 1), 512)
    heap = min(max(megabytes - stack - _RUNTIME_MEGABYTES, 16), 16_384)
    return {"heap": str(heap), "stack": str(stack)}
