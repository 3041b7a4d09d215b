"""A TEMPLATE: a STRATEGY with `{NAME}` where each parameter's value goes."""

import re
import shlex
from collections.abc import Collection, Sequence
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.players.entrants.entrant import (
    is_command_line,
    split_command,
)
from mazekit.players.entrants.program import COMMAND_PREFIXES
from mazekit.tournaments.tuning.parameters import ParameterValues

_PLACEHOLDER = re.compile(r"(?<!\$)\{([^\W\d]\w*)\}")  # ${HOME} is a shell's
_SHELLS = {"sh", "bash", "dash", "zsh"}


class Template:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self._text, self._is_program = text, is_command_line(text)
        used = _PLACEHOLDER.findall(text)
        if lacking := [name for name in used if name not in names]:
            raise InputError(f"the template has {{{lacking[0]}}}, but no range is given for it")
        if unused := [name for name in names if name not in used]:
            raise InputError(f"the template {quoted(text, 200)} has no {{{unused[0]}}}")
        if not used:
            raise InputError("nothing to tune; put {NAME} in the template, and give it a range")

    def filled(self, values: ParameterValues) -> str:
        """The STRATEGY. A value never adds an argument to it."""
        if self._text.startswith(COMMAND_PREFIXES):
            prefix, _, command = self._text.partition(":")
            return f"{prefix}:{_filled_command(command, values)}"
        if self._is_program:
            is_plain = all(shlex.quote(value) == value for value in values.values())
            return _fill(self._text, values) if is_plain else _filled_command(self._text, values)
        return _filled_arguments(self._text, values)

    def with_defaults(self, values: ParameterValues) -> str | None:
        """With `key={name}` left out where no value is given, so that the player uses its own.

        None for a program, and if a name stands anywhere else.
        """
        text = self._text
        unsaid = set(_PLACEHOLDER.findall(text)) - set(values)
        for name in unsaid:
            text = re.sub(rf"(?<=[:,])\s*\w+\s*=\s*\{{{name}\}}\s*(,|$)", "", text)
        if self._is_program or not unsaid.isdisjoint(_PLACEHOLDER.findall(text)):
            return None
        return _filled_arguments(text.rstrip(":,"), values)


def _filled_arguments(text: str, values: ParameterValues) -> str:
    """Those of a class or a built-in."""
    for name, value in values.items():
        if "," in value or value != value.strip() or "\n" in value:
            raise InputError(f"{name}: only a program can be given {quoted(value)}")
    return _fill(text, values)


def _filled_command(command: str, values: ParameterValues) -> str:
    words = split_command(command)
    return shlex.join(_fill(word, values, _is_script(words, at)) for at, word in enumerate(words))


def _fill(text: str, values: ParameterValues, for_shell: bool = False) -> str:
    return _PLACEHOLDER.sub(
        lambda m: shlex.quote(values[m[1]]) if for_shell else values[m[1]], text
    )


def _is_script(words: Sequence[str], at: int) -> bool:
    follows_c = at > 1 and bool(re.fullmatch(r"-[a-z]*c", words[at - 1]))
    return follows_c and any(Path(word).name in _SHELLS for word in words[:at])
