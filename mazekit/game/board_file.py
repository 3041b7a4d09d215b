"""Reading boards: from a board file, the statement's sample input, or a transcript."""

from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import MEGABYTE, read_text, source_name
from mazekit.game.board import Board, check_free, check_row, check_size
from mazekit.game.tokens import INTEGER, JUDGE_MARK, PLAYER_MARK, WON, TokenReader, tokens_of
from mazekit.game.words import ACTION_INDEX, COIN_INDEX

MAX_FILE_BYTES = 64 * MEGABYTE


def take_board(words: TokenReader) -> Board:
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


def _take_row(words: TokenReader, number: int, size: int) -> str:
    row = words.take(f"row {number} of {size}")
    if INTEGER.fullmatch(row) and len(row) < size:
        raise InputError(f"expected row {number} of {size}, found the number {row}")
    check_row(row, size)
    return row


def parse_board(text: str, source: str = "board") -> Board:
    """The board in a text. Errors name `source` and the line."""
    words = tokens_of(text)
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
