"""Reading boards: from a board file, the statement's sample input, or a transcript."""

import re
from collections.abc import Iterator
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import MEGABYTE, read_text, source_name
from mazekit.game.board import Board, Cell, check_free, check_row, check_size
from mazekit.game.words import ACTION_INDEX, COIN_INDEX

MAX_FILE_BYTES = 64 * MEGABYTE

JUDGE_MARK, PLAYER_MARK = "<", ">"
WON = (-1, -1)
"""What the judge sends instead of the pawn's cell once the game is won."""

_WORD = re.compile(r"\S+")
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


class Words:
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
        if not _INTEGER.fullmatch(word):
            raise InputError(f"expected {what}, found {quoted(word)}")
        return int(word)

    def cell(self, what: str) -> Cell:
        return self.integer(f"{what}'s row"), self.integer(f"{what}'s column")


def words_of(text: str) -> Words:
    def numbered() -> Iterator[tuple[int, str]]:
        line, counted = 1, 0
        for match in _WORD.finditer(text):
            line += text.count("\n", counted, match.start())
            counted = match.start()
            yield line, match.group()

    return Words(numbered())


def take_board(words: Words) -> Board:
    size = words.integer("the board's size")
    check_size(size)
    rows = tuple(_take_row(words, number, size) for number in range(1, size + 1))
    target = words.cell("the target")
    check_free("target", target, rows)
    start = words.cell("the start")
    if start == WON:
        start = target
    check_free("start", start, rows)
    return Board(rows, target, start)


def _take_row(words: Words, number: int, size: int) -> str:
    row = words.take(f"row {number} of {size}")
    if _INTEGER.fullmatch(row) and len(row) < size:
        raise InputError(f"expected row {number} of {size}, found the number {row}")
    check_row(row, size)
    return row


def parse_board(text: str, source: str = "board") -> Board:
    """The board in a text. Errors name `source` and the line."""
    words = words_of(text)
    try:
        board = take_board(words)
        extra = words.next(JUDGE_MARK + PLAYER_MARK)
        # A game may follow, as in a transcript or in the statement's sample input.
        if extra is not None and extra not in COIN_INDEX and extra not in ACTION_INDEX:
            raise InputError(
                f"unexpected {quoted(extra)} after the start; a file holds one board, "
                "and `maze gen --out DIR` writes a file for each"
            )
    except InputError as error:
        raise InputError(f"{source}, line {words.line}: {error}") from None
    return board


def read_board(path: str | Path) -> Board:
    """The board in a file, or on standard input for `-`."""
    return parse_board(read_text(path, MAX_FILE_BYTES), source_name(path))
