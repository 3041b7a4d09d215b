"""Who handed in which files, in the shapes that learning systems and students leave them."""

import io
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mazekit.errors import InputError
from mazekit.players.sources.languages import LANGUAGES
from mazekit.tournaments.contest.download import Download

ANN = "Ann Lee_17_assignsubmission_file_"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(name):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo(name))
    return data.getvalue()


def read(path):
    """Each student's hand-ins, as the names of their files or as why they were refused."""
    download = Download(path, LANGUAGES, ())
    return {
        (sender.name, sender.id): [a.refusal or sorted(a.files) for a in download.hand_ins(key)]
        for key, sender in download.senders.items()
    }


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


EXPORTS = {
    "moodle": (
        {
            f"{ANN}/sol.zip": zipped({"p/sol.py": "", "__MACOSX/p/._sol.py": "", "p/a.pdf": ""}),
            "Ann Lee_17_assignsubmission_onlinetext_/onlinetext.html": b"",
            "Ann Lee_18_assignsubmission_file/a.tar.gz": tarred("./a.c"),
            "Zoe\u0308 O_B_19_assignsubmission_file_my_sol.rs": b"",
            "Max_20_assignsubmission_onlinetext/onlinetext.html": b"",
        },
        {
            ("Ann Lee", "17"): [["sol.zip/p/sol.py"]],
            ("Ann Lee", "18"): [["a.tar.gz/a.c"]],
            ("Zo\u00eb O_B", "19"): [["my_sol.rs"]],
            ("Max", "20"): [[]],
        },
    ),
    "canvas": (
        {
            "leeann_1_10_sol-1.cpp": b"",
            "leeann_1_11_game-1.h": b"",
            "bo_2_9_hw_1_2_a.py": b"",
            "bo_LATE_2_12_hw_1_2_a-1.py": b"",
            "cy_3_text.html": b"",
            "di_4_13_main-1.c": b'#include "part-1.h"\n#include "part-2.h"',
            "di_4_14_part-1.h": b"",
            "di_4_15_part-2.h": b"",
        },
        {
            ("leeann", "1"): [["game.h", "sol.cpp"]],
            ("bo", "2"): [["hw_1_2_a.py"], ["hw_1_2_a.py"]],
            ("cy", "3"): [[]],
            ("di", "4"): [["main.c", "part-1.h", "part-2.h"]],
        },
    ),
    "checkouts": (
        dict.fromkeys(
            [
                *("hw-ann/src/a.py", "hw-ann/tests/a.py", "hw-ann/test_a.py", "hw-ann/.git/b.py"),
                *("hw-ann/env/pyvenv.cfg", "hw-ann/env/bin/c.py", "hw-ann/node_modules/d.js"),
                *("hw-ann/old/run.json", "hw-ann/old/sources/a.py", "hw-ann/data/weights.txt"),
                *("hw-bo/build/CMakeCache.txt", "hw-bo/build/e.cpp", "hw-bo/test_bo.py"),
                "hw-ann/src/module-info.java",
                *("target/a.c", "final/run.json", "final/journal.bin", "notes.txt"),
            ],
            b"",
        ),
        {
            ("hw-ann", ""): [["data/weights.txt", "src/a.py"]],
            ("hw-bo", ""): [["test_bo.py"]],
            ("target", ""): [["a.c"]],
        },
    ),
}


@pytest.mark.parametrize("wrapper", ["", "week 3/"])
@pytest.mark.parametrize(("files", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_a_zip_and_a_folder_hold_the_same_students(files, expected, wrapper, tmp_path):
    files = {wrapper + name: content for name, content in files.items()}
    assert read(write(tmp_path / "class", files)) == expected
    assert read(write(tmp_path, {"class.zip": zipped(files)}) / "class.zip") == expected


def test_one_students_folder_is_not_taken_for_a_class(tmp_path):
    write(tmp_path, {"ann/a.py": b"", "ann/b.py": b""})
    assert read(tmp_path) == {("ann", ""): [["a.py", "b.py"]]}


def test_a_link_brings_nothing_from_outside(tmp_path):
    write(tmp_path, {"ann/a.py": b"", "bo/b.py": b""})
    (tmp_path / "bo/a.py").symlink_to("../ann/a.py")
    (tmp_path / "bo/lib").symlink_to("../ann")
    assert read(tmp_path)["bo", ""] == [["b.py"]]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.zip", zipped({"../../a.py": ""}), "leads outside"),
        ("a.zip", zipped({"..\\a.py": ""}), "leads outside"),
        ("a.zip", zipped({"/a.py": ""}), "leads outside"),
        ("a.tgz", tarred("../a.py"), "leads outside"),
        ("../../a.py", b"", "leads outside"),
        ("a.zip", zipped({"a.py": bytes(65 << 20)}), "64 MB"),
        ("a.zip", zipped({f"{n}.py": "" for n in range(501)}), "500 files"),
        ("a.zip", nested(20), "20 archives"),
        ("a.zip", zipped({"a.py": "", "a.py/b.py": ""}), "no file can have"),
        ("a.zip", zipped({"a" * 300: ""}), "no file can have"),
        ("a.zip", zipped({"a.py": "x"}, zipfile.ZIP_BZIP2), "unusual method"),
        ("a.zip", zipped({"a.py": "x"})[:-30], "cannot be opened"),
        ("a.rar", b"", "only zip and tar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_is_refused_for_that_student_alone(name, content, cause, tmp_path):
    write(tmp_path, {"class.zip": zipped({f"{ANN}/{name}": content, "bo.py": ""})})
    students = read(tmp_path / "class.zip")
    assert cause in students["Ann Lee", "17"][0]
    assert students["bo", ""] == [["bo.py"]]


def test_a_download_that_is_cut_short_is_refused(tmp_path):
    write(tmp_path, {"class.zip": zipped({"bo.py": ""})[:-30]})
    with pytest.raises(InputError, match="no whole zip"):
        read(tmp_path / "class.zip")


@given(st.sampled_from(["a.zip", "a.tgz"]), st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_never_stops_the_class(name, at, damage):
    whole = zipped({"é/a.py": "x = 1"}) if name == "a.zip" else tarred("a.py")
    at %= len(whole)
    with tempfile.TemporaryDirectory() as folder:
        files = {name: whole[:at] + damage + whole[at + len(damage) :], "bo.py": b""}
        assert read(write(Path(folder), files))["bo", ""] == [["bo.py"]]
