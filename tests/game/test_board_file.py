import pytest

from mazekit import Board, InputError, read_board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board

CLEAN = "3\n#..\n...\n.#.\n2 2\n1 3\n"
BOARD = Board(("#..", "...", ".#."), (2, 2), (1, 3))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", " \t\n").encode(),
        ("\n" + CLEAN.replace("\n", "\n\n")).encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("\n", " ").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        (CLEAN + "PLACE W 1 3").encode(),
        "".join(f"< {line}\n" for line in CLEAN.splitlines()).encode() + b"> COIN1\n",
    ],
)
def test_saved_forms_read_alike(tmp_path, data):
    (tmp_path / "board").write_bytes(data)
    assert read_board(tmp_path / "board") == BOARD


def test_a_transcript_is_a_board(sample):
    assert read_board(sample.with_suffix(".interaction")) == read_board(sample)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("...\n", "....\n", "line 3: the row has 4 cells"),
        ("...\n", ".x.\n", "line 3: stray character 'x' in column 2"),
        ("...\n", "", "line 4: expected row 3 of 3"),
        ("2 2", "1 1", "line 5: the target 1 1 is on a block"),
        ("1 3", "3 2", "line 6: the start 3 2 is on a block"),
        ("1 3", "0 3", "line 6: the start 0 3 is off the board"),
        ("2 2", "2 4", "line 5: the target 2 4 is off the board"),
        ("3\n#", "2\n#", "line 1: size 2 is out of range"),
        ("3\n#", "401\n#", "line 1: size 401 is out of range"),
        ("3\n#", "9" * 5000 + "\n#", "line 1: expected the board's size"),
        ("1 3\n", "1\n", "line 6: it ends where the start's column"),
        ("1 3\n", "1 3\n" + CLEAN, "line 7: unexpected '3' after the start"),
        (CLEAN, "", "line 1: it ends where the board's size"),
    ],
)
def test_errors_name_file_line_and_cause(old, new, complaint):
    with pytest.raises(InputError, match=f"b.txt, {complaint}"):
        parse_board(CLEAN.replace(old, new), "b.txt")


def test_huge_and_binary_files_are_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    (tmp_path / "binary").write_bytes(b"3\n\xff\xfd")
    for name, complaint in (
        ("huge", "64 MB"),
        ("binary", "line 2: not UTF"),
        ("no", "cannot read"),
    ):
        with pytest.raises(InputError, match=complaint):
            read_board(tmp_path / name)
