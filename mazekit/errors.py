"""The one error that stands for a user's mistake."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad usage or input. The command line prints the message and exits with 2."""


def unknown(what: str, word: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not in `known`, suggesting the nearest."""
    names = list(known)
    nearest = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.5)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else "."
    listed = ", ".join(names[:20]) + (", ..." if names[20:] else "")
    return InputError(f"unknown {what} {quoted(word)}{hint} Known: {listed or 'none'}")


def quoted(text: str, longest: int = 40) -> str:
    """A user's text for a message: cut short, with control characters escaped."""
    return repr(text[:longest]) + ("..." if len(text) > longest else "")
