import pytest

from mazekit import Board, InputError, generate, read_board
from mazekit.game.board_file import MAX_FILE_BYTES, parse_board, parse_boards, read_boards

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
        b"3\n# . .\n. . .\n. # .\n2 2\n1 3\n",
        b"3 # . . . . . . # . 2 2 1 3",
        b"3,,\n#,.,.\n.,.,.\n.,#,.\n2,2,\n1,3,\n",
        b"3\n['#..', '...', '.#.']\n(2, 2)\n[1,3]\n",
        b"size: 3\n#..\n...\n.#.\nStart: 1 3\nTarget = (2, 2)\n",
        ("# my board.\n#####\n3 blocks, 2024-12-16\n// 7\n```\n" + CLEAN + "```\n# end").encode(),
        CLEAN.replace("...", "\u2026").encode(),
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
        ("#..\n", "# . . .\n", "line 2: the row has 4 cells"),
        ("...\n", ". .\n", "line 3: the row has 2 cells"),
        ("3\n#", "title\n\n#", "line 3: expected the board's size, found '#..'"),
        ("2 2\n", "# start\n2 2\n", "line 5: expected the target's row"),
        ("2 2\n", "start 2 2\nstart ", "line 6: expected the target's row, found 'start'"),
        ("1 3\n", "1 3\n\nand so on", "line 8: unexpected 'and so on' after the start"),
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


def test_a_file_of_several_boards(cases, sample):
    path = cases / "faults/three-boards.txt"
    assert "".join(board.text() for board in read_boards(path)) == path.read_text()
    boards = [generate("random", 3 + at, at / 4) for at in range(5)]
    assert parse_boards("".join(f"\ufeffBoard {b.size}\n{b.text()}---\n" for b in boards)) == boards
    transcript = sample.with_suffix(".interaction").read_text()
    for text, complaint in (
        (CLEAN + CLEAN[2:], r"line 7: expected the board's size.*after board 1"),
        (CLEAN * 2 + CLEAN[:-2], "line 18: it ends where the start's column"),
        (transcript * 2, "line 68: another board follows a game"),
    ):
        with pytest.raises(InputError, match=complaint):
            parse_boards(text)


def test_a_leading_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "b.txt").write_text(CLEAN)
    assert read_board("~/b.txt") == BOARD
