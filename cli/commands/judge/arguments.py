"""Telling the judge's own options from what a contest system adds to the call."""

from collections.abc import Sequence

import click

_CONVENTION = "--convention"


def convention_in(args: Sequence[str]) -> str | None:
    """Known before the options are parsed, since even a wrong option must be told its way."""
    words = [part for word in args for part in word.split("=", 1)]
    return next((words[at + 1] for at in range(len(words) - 1) if words[at] == _CONVENTION), None)


def positionals(command: click.Command, args: Sequence[str]) -> list[int]:
    """Their places, up to the first unknown option, which might take the next word as its value."""
    places, at = [], 0
    while at < len(args):
        if not (length := _option_length(command, args[at])):
            if args[at].startswith("-") and args[at] != "-":
                break
            places.append(at)
        at += length or 1
    return places


def without_foreign_flags(
    command: click.Command, args: list[str], after: int
) -> tuple[list[str], list[str]]:
    """What is kept, and what is dropped: all but our options, after that many positionals."""
    places = positionals(command, args)
    at = places[after - 1] + 1 if len(places) >= after else len(args)
    kept, dropped = args[:at], list[str]()
    while at < len(args):
        length = _option_length(command, args[at])
        (kept if length else dropped).extend(args[at : at + (length or 1)])
        at += length or 1
    return kept, dropped


def _option_length(command: click.Command, word: str) -> int:
    """In words; 0 unless it is one of the command's."""
    name, equals, _ = word.partition("=")
    for option in command.params:
        if isinstance(option, click.Option) and name in option.opts:
            return 1 if equals or option.is_flag else 2
    return 0
