"""Reading the words of a board file, a transcript or a judge, with their line numbers."""

import re
import unicodedata
from collections.abc import Iterator

from mazekit.errors import InputError, quoted
from mazekit.game.board import Cell

JUDGE_MARK, PLAYER_MARK = "<", ">"
WON = (-1, -1)
"""What the judge sends instead of the pawn's cell once the game is won."""

WORD = re.compile(r"""[^\s,;:=|()\[\]"']+""")
"""In a file, the punctuation that people and spreadsheets put between cells counts as space."""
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
        return self.as_integer(self.take(what), what)

    @staticmethod
    def as_integer(word: str, what: str) -> int:
        if not INTEGER.fullmatch(word):
            raise InputError(f"expected {what}, found {quoted(word)}")
        return int(word)

    def cell(self, what: str) -> Cell:
        return self.integer(f"{what}'s row"), self.integer(f"{what}'s column")


class TextReader(TokenReader):
    """The words of a whole text, in which the reader can also look and skip ahead."""

    def __init__(self, text: str) -> None:
        if not text.isascii():  # an editor's ellipsis for three dots, wide digits, stray marks
            text = re.sub("[\ufeff\u200b]", "", unicodedata.normalize("NFKC", text))
        self.text, self.position = text, 0
        """Where the last word ended."""
        super().__init__(self._numbered(1))

    def skip_to(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position, self._words = position, self._numbered(self.line)

    def _numbered(self, line: int) -> Iterator[tuple[int, str]]:
        for match in WORD.finditer(self.text, self.position):
            line += self.text.count("\n", self.position, match.start())
            self.position = match.end()
            yield line, match[0]
