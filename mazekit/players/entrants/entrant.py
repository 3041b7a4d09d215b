"""From a STRATEGY text, or a Python object, to an `Entrant`.

Most kinds of entrant are imported where they are made, so that a single game starts sooner.
"""

import inspect
import os
import re
import sys
import unicodedata
from pathlib import Path

from mazekit.errors import InputError, quoted, unknown
from mazekit.players.entrants.adviser import Adviser
from mazekit.players.entrants.base import Entrant
from mazekit.players.entrants.builtin import BuiltinEntrant
from mazekit.players.entrants.commands import split_command
from mazekit.players.entrants.loading import PickledSource, check_strategy, parse_parameters
from mazekit.players.entrants.program import ProgramEntrant
from mazekit.players.entrants.specs import file_spec, is_source
from mazekit.players.sources.languages import LANGUAGES, Languages, extension_of
from mazekit.strategies.builtins import BUILTINS

__all__ = [
    "COPY_PREFIX",
    "PROGRAM_PREFIX",
    "BuiltinEntrant",
    "Entrant",
    "entrant_of",
    "is_command_line",
    "parse_entrant",
]

PROGRAM_PREFIX = "exec:"
COPY_PREFIX = "exec-copy:"
OBJECT_PREFIX = "object:"
_CLASS_SPEC = re.compile(r"(?P<file>.+?\.py):(?P<name>\w+)(?::(?P<parameters>.*))?")


def parse_entrant(
    spec: str,
    name: str | None = None,
    folder: Path | None = None,
    languages: Languages = LANGUAGES,
    is_stored: bool = False,
) -> Entrant:
    """The entrant for a STRATEGY of the command line."""
    folder = (folder or Path.cwd()).absolute()
    common = _checked_name(spec if name is None else name), spec, folder
    if spec.startswith((PROGRAM_PREFIX, COPY_PREFIX)):
        command = split_command(spec.partition(":")[2])
        return ProgramEntrant(*common, command, in_copy=spec.startswith(COPY_PREFIX))
    if match := _CLASS_SPEC.fullmatch(spec):
        from mazekit.players.entrants.python import ClassEntrant

        parameters = parse_parameters(match["parameters"] or "", is_stored)
        return ClassEntrant(*common, match["file"], match["name"], parameters)
    if spec.startswith(OBJECT_PREFIX):
        from mazekit.players.entrants.python import ObjectEntrant

        return ObjectEntrant(*common)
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
        named = file_spec(spec, folder)
        if is_source(named, languages):
            from mazekit.players.entrants.source import SourceEntrant

            language = languages.get(extension_of(named.file))
            return SourceEntrant(*common, **named._asdict(), language=language)
        if "/" in named.file:
            return ProgramEntrant(*common, (os.path.expanduser(named.file), *named.arguments))  # noqa: PTH111
        raise InputError(f"unknown strategy {quoted(spec)}; write exec:COMMAND for a command")
    if os.path.isfile(folder / builtin):  # noqa: PTH113 (a spec may be too long a name)
        raise InputError(f"unknown strategy {quoted(spec)}; write ./{spec} for that program")
    raise unknown("strategy", builtin, BUILTINS)


def is_command_line(spec: str) -> bool:
    """Whether a STRATEGY is words, as a shell splits them: a source file, a program or exec:."""
    start = spec.partition(":")[0]
    if f"{start}:" in (PROGRAM_PREFIX, COPY_PREFIX):
        return True
    return ("/" in start or "." in start) and not re.match(r"[^:]+?\.py:", spec)


def entrant_of(strategy: object, name: str | None = None) -> Entrant:
    """The entrant for a STRATEGY text, a class or an instance, as that is at this moment.

    A class at the top of an imported file is loaded from there. Anything else is pickled.
    """
    if isinstance(strategy, str):
        return parse_entrant(strategy, name)
    if isinstance(strategy, Adviser):
        return entrant_of(strategy.entrant.spec, name)
    class_name = (strategy if isinstance(strategy, type) else type(strategy)).__name__
    name = _checked_name(class_name if name is None else name)
    check_strategy(strategy, class_name, {})
    module, spec_of_file = inspect.getmodule(strategy), _spec_of_file(strategy)
    # A script's class may depend on what the script has done since, such as training.
    if spec_of_file and module and module.__name__ != "__main__" and not module.__package__:
        return parse_entrant(spec_of_file, name)
    from mazekit.players.entrants.pickling import pickled  # imports cloudpickle
    from mazekit.players.entrants.python import ObjectEntrant

    import_path = tuple(str(Path(place).absolute()) for place in sys.path)
    source = PickledSource(name, pickled(strategy, name), import_path)
    return ObjectEntrant(name, OBJECT_PREFIX + class_name, Path.cwd(), source, spec_of_file)


def _spec_of_file(strategy: object) -> str | None:
    module = inspect.getmodule(strategy)
    file = getattr(module, "__file__", None) or ""
    if not isinstance(strategy, type) or not file.endswith(".py"):
        return None
    is_at_top = getattr(module, strategy.__name__, None) is strategy
    return f"{file}:{strategy.__name__}" if is_at_top else None


def _checked_name(name: str) -> str:
    if not name.strip() or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"a strategy's name must be printable text, not {quoted(name)}")
    return name
