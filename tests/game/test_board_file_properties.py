import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit import Board, InputError, read_board
from mazekit.game.board_file import parse_board, parse_boards

quick = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def boards(draw):
    size = draw(st.integers(3, 7))
    cells = st.tuples(st.integers(1, size), st.integers(1, size))
    target, start, blocks = draw(cells), draw(cells), draw(st.integers(0, 2 ** (size * size) - 1))
    rows = [[bool(blocks >> (r * size + c) & 1) for c in range(size)] for r in range(size)]
    for row, column in (target, start):
        rows[row - 1][column - 1] = False
    return Board(rows, target, start)


@quick
@given(st.lists(boards(), min_size=1, max_size=4), st.sampled_from(["", "\n", "Next board:\n"]))
def test_boards_come_back_from_their_text(listed, between):
    assert parse_boards(between.join(board.text() for board in listed)) == listed


@quick
@given(
    board=boards(),
    title=st.sampled_from(["", "My board\n", "# a comment\n\n"]),
    between_cells=st.sampled_from(["", " ", ",", "\t", ";"]),
    margin=st.sampled_from(["", " ", "\t "]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
)
def test_a_board_is_the_same_however_it_is_saved(
    tmp_path_factory, board, title, between_cells, margin, line_end, encoding
):
    size, *_, target, start = board.text().splitlines()
    lines = [size, *map(between_cells.join, board.rows), target, start]
    text = title + "\n".join(margin + line + margin for line in lines)
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes(codecs.encode(text.replace("\n", line_end), encoding))
    assert read_board(path) == board


@quick
@given(boards(), st.data())
def test_a_file_that_lacks_a_line_or_has_one_twice_is_refused(board, data):
    lines = board.text().splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    for damaged in (lines[:at] + lines[at + 1 :], lines[: at + 1] + lines[at:]):
        with pytest.raises(InputError, match=r"^board, line \d+: "):
            parse_board("\n".join(damaged))


@quick
@given(boards(), st.data(), st.text(".#0123456789 -\n<>x\0é", max_size=4))
def test_any_edit_gives_a_valid_board_or_names_a_line_of_the_file(board, data, inserted):
    text = board.text()
    at, removed = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 3))
    edited = text[:at] + inserted + text[at + removed :]
    try:
        found = parse_board(edited)
    except InputError as error:
        line = int(str(error).removeprefix("board, line ").partition(":")[0])
        assert 1 <= line <= edited.count("\n") + 1
    else:
        assert Board(found.rows, found.target, found.start) == found
