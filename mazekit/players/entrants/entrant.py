"""The grammar of a STRATEGY: from its text to an `Entrant`."""

import os
import re
import shlex
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from mazekit.errors import InputError, quoted, unknown
from mazekit.files import expand_home
from mazekit.players.digests import normal
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.builtin import BuiltinEntrant
from mazekit.players.entrants.commands import NO_SHELL
from mazekit.players.entrants.loading import ClassInFile, parse_parameters
from mazekit.players.entrants.program import COMMAND_PREFIXES, ProgramEntrant
from mazekit.players.entrants.python import PythonEntrant
from mazekit.players.sources.languages import LANGUAGES, NO_BREAK_SPACE, extension_of
from mazekit.players.sources.mentions import is_file
from mazekit.strategies.builtins import BUILTINS

__all__ = ["BuiltinEntrant", "Entrant"]

OBJECT_PREFIX = "object:"
_CLASS_SPEC = re.compile(r"(?P<file>.+?\.py):(?P<name>\w+)(?::(?P<parameters>.*))?")
_FILE_AND_VERSION = re.compile(r"(?P<file>.*?\.[\w+]+)@(?P<version>.*)", re.DOTALL)
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&"}
_TILDE_OR_QUOTED = re.compile(
    r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?P<home>(?<!\S)~[\w.-]*(?=/|\s|$)|(?<==)~(?=/))"""
)


def named_entrants(texts: Iterable[str], known: Mapping[str, Entrant]) -> tuple[Entrant, ...]:
    """`known` has a stored run's entrants, which need only their names."""
    return tuple(known.get(text) or named_entrant(text) for text in texts)


def named_entrant(text: str, folder: Path | None = None) -> Entrant:
    """An `=` after a colon belongs to the STRATEGY. So does one in its file's name or options."""
    start = text.partition(":")[0]
    if "=" not in start or _is_file_with_options(start, folder or Path()):
        return parse_entrant(text, None, folder)
    name, _, spec = (part.strip() for part in text.partition("="))
    if not name or not spec:
        raise InputError(f"expected NAME=STRATEGY, found {quoted(text)}")
    return parse_entrant(spec, name, folder)


def parse_entrant(
    spec: str, name: str | None = None, folder: Path | None = None, is_stored: bool = False
) -> Entrant:
    """The entrant for a STRATEGY of the command line."""
    folder = (folder or Path.cwd()).absolute()
    common = checked_name(spec if name is None else name), spec, folder
    if spec.startswith(COMMAND_PREFIXES):
        program, *words = split_command(spec.partition(":")[2])
        return ProgramEntrant(*common, program, tuple(words))
    if match := _CLASS_SPEC.fullmatch(spec):
        parameters = parse_parameters(match["parameters"] or "", is_stored)
        path = normal(folder / expand_home(match["file"]))
        return PythonEntrant(*common, ClassInFile(path, match["name"], parameters))
    if spec.startswith(OBJECT_PREFIX):
        return PythonEntrant(*common, None)
    builtin, _, text = spec.partition(":")
    if builtin in BUILTINS:
        return BuiltinEntrant(*common, builtin, parse_parameters(text, is_stored))
    if builtin == "human":
        raise InputError("the strategy human is for `maze play` only")
    if spec and os.path.isdir(folder / spec):  # noqa: PTH112 (a spec may be too long a name)
        raise InputError(
            f"{spec} is a folder; name a file in it, or put it after --submissions or --boards"
        )
    if "/" in builtin or "." in builtin:
        file, version, arguments = _file_and_arguments(spec, folder)
        extension = extension_of(file)
        # A name with no slash is no program, as in a shell.
        if extension in LANGUAGES or (extension and (version or "/" not in file)):
            language = LANGUAGES.get(extension)
            return ProgramEntrant(*common, file, arguments, True, version, language)
        if "/" in file:
            return ProgramEntrant(*common, os.path.expanduser(file), arguments)  # noqa: PTH111
        raise InputError(f"unknown strategy {quoted(spec)}; write exec:COMMAND for a command")
    if is_file(folder / builtin):
        raise InputError(f"unknown strategy {quoted(spec)}; write ./{spec} for that program")
    raise unknown("strategy", builtin, BUILTINS)


def is_command_line(spec: str) -> bool:
    """Whether a STRATEGY is words, as a shell splits them: a source file, a program or exec:."""
    start = spec.partition(":")[0]
    if f"{start}:" in COMMAND_PREFIXES:
        return True
    return ("/" in start or "." in start) and not re.match(r"[^:]+?\.py:", spec)


def split_command(text: str) -> tuple[str, ...]:
    try:
        command = tuple(shlex.split(_TILDE_OR_QUOTED.sub(_expanded, text)))
    except ValueError as error:
        raise InputError(f"cannot read the command {quoted(text)}: {error}") from None
    if not command:
        raise InputError("exec: needs a command, as in exec:./a.out")
    if operators := _SHELL_OPERATORS.intersection(text.split()).intersection(command):
        raise InputError(f"the command contains {min(operators)!r}, but {NO_SHELL}")
    return command


def _expanded(found: re.Match[str]) -> str:
    return shlex.quote(os.path.expanduser(found[0])) if found["home"] else found[0]  # noqa: PTH111


def _is_file_with_options(text: str, folder: Path) -> bool:
    """Any other text before an `=` is a name, even `sol.cpp v2`."""
    before = text.partition("=")[0]
    if re.search(r"[./]\S*\s(.*\s)?-\S+$", before):
        return True
    files = (text[: gap.start()] for gap in re.finditer(r"[@\s]|$", text))
    return any(len(file) > len(before) and is_file(folder / file) for file in files)


def _file_and_arguments(spec: str, folder: Path) -> tuple[str, str | None, tuple[str, ...]]:
    """With its version. The name of a file that exists needs no quotes, whatever it holds."""
    for end in (*(gap.start() for gap in re.finditer(r"\s+", spec)), len(spec)):
        file, version = _split_version(spec[:end], folder)
        if is_file(folder / expand_home(file)):
            if version and (folder / expand_home(spec[len(file) + 1 :]) / "run.json").is_file():
                return file, spec[len(file) + 1 :], ()
            return file, version, _words(f"_ {spec[end:]}")[1:]
    first, *arguments = _words(spec)
    return *_split_version(first, folder), tuple(arguments)


def _words(text: str) -> tuple[str, ...]:
    return split_command(text.replace(NO_BREAK_SPACE, " "))


def _split_version(word: str, folder: Path) -> tuple[str, str | None]:
    if is_file(folder / expand_home(word)) or not (found := _FILE_AND_VERSION.fullmatch(word)):
        return word, None
    if not found["version"]:
        raise InputError(f"{word} needs a version after the @: last, best, a run or a git revision")
    return found["file"], found["version"]


def checked_name(name: str) -> str:
    if not name.strip() or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a strategy's name must be printable text, not {quoted(name)}")
    return name
