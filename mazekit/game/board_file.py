"""Reading boards: from a board file, the statement's sample input, or a transcript."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from mazekit.errors import InputError, quoted
from mazekit.files import MEGABYTE, read_text, source_name
from mazekit.game.board import Board, Cell, check_cell, check_row, check_size, mid_game_board
from mazekit.game.words import ACTIONS, COINS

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


MAX_FILE_BYTES = 64 * MEGABYTE
MAX_BOARDS_BYTES = 256 * MEGABYTE

_SIZE_LABELS = "size", "n"
_ROLES = {"target": "target", "goal": "target", "start": "start", "pawn": "start"}
_LINE = re.compile(r".+")
_NUMBERS_AND_CELLS = re.compile(r"[+-]?[0-9]+|[.#]+")
_WHOLE_ROW = re.compile(r"^[< ]*[.#]{3,} *$", re.MULTILINE)
_GAME = re.compile(rf"[{JUDGE_MARK}{PLAYER_MARK}\s,;]*({'|'.join([*COINS, *ACTIONS])})\b")
_MOVING_AI = re.compile(r"\s*type\s+\w+\s+(height|width)\s+\d", re.IGNORECASE)
_REMARK = re.compile(r"\s*(#|//).*|[\W_]*")


def take_board(words: TokenReader, may_be_mid_game: bool = False) -> Board:
    """A game that goes on from another's position may start with a block on its target."""
    word = words.take("the board's size")
    if word.lower() in _SIZE_LABELS:
        word = words.take("the board's size")
    size = words.as_integer(word, "the board's size")
    check_size(size)
    rows = tuple(_take_row(words, number, size) for number in range(1, size + 1))
    cells: dict[str, Cell] = {}
    while len(cells) < 2:
        role, cell = _take_cell(words, [role for role in ("target", "start") if role not in cells])
        cells[role] = cells.get("target", cell) if cell == WON else cell
        check_cell(role, cells[role], rows, role == "start" or not may_be_mid_game)
    return mid_game_board(rows, cells["target"], cells["start"])


def _take_row(words: TokenReader, number: int, size: int) -> str:
    what, line_before = f"row {number} of {size}", words.line
    row = words.take(what)
    if INTEGER.fullmatch(row) and len(row) < size:
        raise InputError(f"expected {what}, found the number {row}")
    line, is_spaced = words.line, len(row) == 1
    while is_spaced and len(row) < size:
        cell = words.next()
        if cell is None or words.line != line:
            words.line = line
            if line == line_before and number > 1:
                raise InputError(f"the row has {size + len(row)} cells, but the size is {size}")
            break
        row += cell
    check_row(row, size)
    return row


def _take_cell(words: TokenReader, roles: list[str]) -> tuple[str, Cell]:
    """The first of the roles, unless a label before the cell names the other."""
    role = roles[0]
    word = words.take(f"the {role}'s row")
    if _ROLES.get(word.lower()) in roles:
        role = _ROLES[word.lower()]
        word = words.take(f"the {role}'s row")
    return role, (
        words.as_integer(word, f"the {role}'s row"),
        words.integer(f"the {role}'s column"),
    )


def skip_titles(words: TextReader) -> bool:
    """Pass over the titles and comments above a board. False if nothing else is left."""
    for line in _LINE.finditer(words.text, words.position):
        if not _is_title(line[0]):
            words.skip_to(line.start())
            return True
    return False


def _is_title(line: str) -> bool:
    """Anything that does not start as a part of a board does."""
    first = WORD.findall(line[:2000].lower().replace(JUDGE_MARK, " "))
    if len(first) == 2 and first[0] in _SIZE_LABELS:
        return not INTEGER.fullmatch(first[1])
    if first and first[0].startswith("#"):  # a comment or a rule, unless it is a row
        return "." not in line or bool("".join(first).strip(".#"))
    return not first or not all(map(_NUMBERS_AND_CELLS.fullmatch, first[:2]))


def _has_another_board(words: TextReader) -> bool:
    """After a board. A game may follow it, as in a transcript or the statement's sample input."""
    end = words.position
    if _GAME.match(words.text, end):
        if row := _WHOLE_ROW.search(words.text, end):
            words.skip_to(row.start())
            raise InputError("another board follows a game; keep each game in its own file")
        return False
    if skip_titles(words):
        return True
    for line in _LINE.finditer(words.text, end):
        if not _REMARK.fullmatch(line[0]):
            words.skip_to(line.start())
            raise InputError(f"unexpected {quoted(line[0].strip())} after the start")
    return False


def _take_first_board(words: TextReader) -> Board:
    """A file of another format is blamed at its header, which would pass for a title."""
    header = words.text.lstrip().partition("\n")[0].strip()
    if _MOVING_AI.match(words.text):
        raise InputError(
            f"the header {quoted(header)} is that of a MovingAI map; a board has its size, "
            "rows of '.' and '#', the target and the start"
        )
    has_board = skip_titles(words)
    first_line, has_titles = words.line, bool(words.text[: words.position].strip())
    try:
        return take_board(words)
    except InputError as error:
        if has_board and has_titles and words.line == first_line:
            raise InputError(f"{error}; the lines from {quoted(header)} on are no board") from None
        raise


def parse_boards(text: str, file_name: str = "board", only_one: bool = False) -> list[Board]:
    """The boards in a text, one after another. Errors name `file_name` and the line."""
    words, boards = TextReader(text), list[Board]()
    try:
        boards.append(_take_first_board(words))
        while _has_another_board(words):
            if only_one:
                raise InputError(
                    f"unexpected {quoted(words.take('a word'))} after the start; one board is "
                    "needed here, and `maze gen --out DIR` writes a file for each"
                )
            boards.append(take_board(words))
    except InputError as error:
        after = f" (after board {len(boards)})" if boards and not only_one else ""
        raise InputError(f"{file_name}, line {words.line}: {error}{after}") from None
    return boards


def parse_board(text: str, file_name: str = "board") -> Board:
    return parse_boards(text, file_name, only_one=True)[0]


def read_board(path: str | Path) -> Board:
    """The board in a file, or on standard input for `-`."""
    return parse_board(read_text(path, MAX_FILE_BYTES), source_name(path))


def read_boards(path: str | Path) -> list[Board]:
    """All the boards in a file, such as one that `maze gen --count` printed."""
    return parse_boards(read_text(path, MAX_BOARDS_BYTES), source_name(path))
