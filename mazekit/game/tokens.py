"""Reading the words of a board file, a transcript or a judge, with their line numbers."""

import re
from collections.abc import Iterator

from mazekit.errors import InputError, quoted
from mazekit.game.board import Cell

JUDGE_MARK, PLAYER_MARK = "<", ">"
WON = (-1, -1)
"""What the judge sends instead of the pawn's cell once the game is won."""

_WORD = re.compile(r"\S+")
INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


class TokenReader:
    """The words of a text, one at a time; `line` is where the last one stood."""

    def __init__(self, words: Iterator[tuple[int, str]]) -> None:
        self._words = words
        self.line = 1

    def next(self, marks: str = JUDGE_MARK) -> str | None:
        """The next word, less the transcript's mark before it, which must be one of `marks`."""
        self.line, word = next(self._words, (self.line, None))
        if not word or word[0] not in (JUDGE_MARK, PLAYER_MARK):
            return word
        if word[0] not in marks:
            speaker = "judge" if marks == JUDGE_MARK else "player"
            raise InputError(f"expected a line of the {speaker} ({marks}), found {quoted(word)}")
        if word[1:]:
            return word[1:]
        self.line, word = next(self._words, (self.line, None))
        return word

    def take(self, what: str, marks: str = JUDGE_MARK) -> str:
        word = self.next(marks)
        if word is None:
            raise InputError(f"it ends where {what} should be")
        return word

    def integer(self, what: str) -> int:
        word = self.take(what)
        if not INTEGER.fullmatch(word):
            raise InputError(f"expected {what}, found {quoted(word)}")
        return int(word)

    def cell(self, what: str) -> Cell:
        return self.integer(f"{what}'s row"), self.integer(f"{what}'s column")


def tokens_of(text: str) -> TokenReader:
    def numbered() -> Iterator[tuple[int, str]]:
        line, counted = 1, 0
        for match in _WORD.finditer(text):
            line += text.count("\n", counted, match.start())
            counted = match.start()
            yield line, match.group()

    return TokenReader(numbered())
