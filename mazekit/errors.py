"""The errors that stand for a user's mistake and for ours, and the wording of messages."""

import difflib
import re
from collections.abc import Iterable

# Controls but tab and newline, the marks that reorder a line, and halves of characters.
_UNPRINTABLE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*[mK]")


class InputError(ValueError):
    """Bad usage or input. The command line prints the message and exits with 2."""


class PlayerChanged(InputError):
    """A player changed while its run went on, so that no resume can finish the run."""


class InternalError(RuntimeError):
    """A failure of this package itself, which must never count as a player's lost game."""


def unknown(what: str, word: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not in `known`, suggesting the nearest."""
    names = list(known)
    nearest = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else "."
    listed = ", ".join(names[:20]) + (", ..." if names[20:] else "")
    return InputError(f"unknown {what} {quoted(word)}{hint} Known: {listed or 'none'}")


def counted(count: int, one: str, several: str = "") -> str:
    """Such as `1 board` or `1,200 boards`. `several` is for a plural that is not `one` + s."""
    return f"1 {one}" if count == 1 else f"{count:,} {several or one + 's'}"


def quoted(text: str, longest: int = 40) -> str:
    """A user's text for a message: cut short, with control characters escaped."""
    return repr(text[:longest]) + ("..." if len(text) > longest else "")


def printable(text: str) -> str:
    """The text with whatever would command a terminal written out, such as ESC as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain_output(text: str) -> str:
    """What a program wrote, without its colours and printable."""
    return printable(_COLOUR_CODE.sub("", text))
