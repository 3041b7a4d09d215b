"""A change in a command's or a class's files is noticed, unless the player itself writes them."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest

from mazekit import InputError, read_board, run_tournament
from mazekit.game.result import Limits
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.progress import Silent
from mazekit.tournaments.execution.batches import Batch, GameRange, close_runners
from mazekit.tournaments.storage import migrations

PLAY = "import solution; solution.main()\n"
CLASS = """
import ctypes, logging, os, pickle, sys
import numpy as np
HERE = os.path.dirname(__file__)
{top}
class Mine:
    def __init__(self, path=""):
        {each_game}
    def choose_coin(self, state): return state.rng.choice(["COIN1", "COIN2"])
    def choose_die(self, state, action): return "DICE2"
"""
SOL = r"""
#include <stdio.h>
#include <string.h>
#include <stdlib.h>
int main() {
    char word[999];
    FILE *table = fopen("table.bin", "r");
    if (table) fgetc(table);
    for (printf("COIN1\n"); !fflush(stdout) && scanf("%998s", word) == 1;)
        if (!strcmp(word, "SLIDE") || !strcmp(word, "RAM"))
            printf("DICE2\nCOIN1\n");
}
"""


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    path = tmp_path_factory.mktemp("binary") / "sol"
    subprocess.run(["cc", "-xc", "-", "-o", path], input=SOL, text=True, check=True)
    return path


@pytest.fixture
def checked(tmp_path, root, sample, binary, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(root / "examples/solution.py", tmp_path)

    def check(spec, files=(), inputs=()):
        for name, text in dict(files).items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(binary.read_bytes() if text is SOL else text.encode())
            path.chmod(0o755 if text is SOL or text.startswith("#!") else 0o644)
        entrant = replace(parse_entrant(spec, folder=tmp_path), inputs=tuple(inputs))
        return entrant.admitted([read_board(sample)], Silent())

    return check


@pytest.fixture
def play(sample):
    """One game, as a worker plays it."""
    games = [GameRange(0, read_board(sample), range(1))]
    yield lambda entrant: Batch(entrant, games, 0, Limits(5))()
    close_runners()


def a_class(top="", each_game="pass"):
    return {"mine.py": CLASS.format(top=top, each_game=each_game)}


def a_script(line):
    return {"bot.py": f"import sys\n{line}\n{PLAY}"}


READS_ARGUMENT = a_script("open(sys.argv[1].split('=')[-1]).read()")


@pytest.mark.parametrize(
    ("spec", "files", "changed"),
    [
        ("exec:sh -c './sol 2>/dev/null'", {"sol": SOL}, "./sol"),
        ("exec:env A=1 nice ./sol", {"sol": SOL}, "./sol"),
        ("exec:sh -c 'python3 -S bot.py'", a_script(""), "solution.py"),
        ("exec:./bot", {"bot": f"#!/usr/bin/env python3\n{PLAY}"}, "solution.py"),
        ("exec:python3 -S -m bot", a_script(""), "bot.py"),
        ("exec:python3 -S bot.py", a_script("from a import b") | {"a/b.py": ""}, "a/b.py"),
        ("exec:python3 -S bot.py w.txt", READS_ARGUMENT | {"w.txt": "1"}, "w.txt"),
        ("exec:python3 -S bot.py --weights=w.out", READS_ARGUMENT | {"w.out": "1"}, "w.out"),
        ("mine.py:Mine:path=q.npy", a_class() | {"q.npy": ""}, "./q.npy"),
        ("mine.py:Mine", a_class(each_game="import late") | {"late.py": ""}, "late.py"),
    ],
)  # fmt: skip
def test_a_changed_input_is_named(checked, play, tmp_path, spec, files, changed):
    before = checked(spec, files)
    play(before)
    with (tmp_path / changed).open("a") as file:
        file.write("\n")
    with pytest.raises(InputError, match=f"{changed} changed while"):
        play(before)
    assert parse_entrant(spec, folder=tmp_path).changes_since(before.fingerprint) == [changed]


@pytest.mark.parametrize(
    ("spec", "files"),
    [
        ("exec:sh -c 'date +%N >> notes.txt; ./sol'", {"sol": SOL}),
        ("exec:sh -c 'date +%N > notes.txt; cat notes.txt >&2; ./sol'", {"sol": SOL}),
        ("exec:python3 -S bot.py notes.txt", a_script("open(sys.argv[1], 'a').write('.')")),
        ("exec:python3 -S bot.py --trace=notes.txt", a_script("open('notes.txt', 'w')")),
        ("mine.py:Mine:path=notes.txt", a_class(each_game="open(path, 'a').write('.')")),
        (
            "mine.py:Mine:path=notes.txt",
            a_class(each_game="logging.basicConfig(filename=path, filemode='w')"),
        ),
        ("exec:./run", {"run": "#!/bin/sh\n# see notes.txt\n./sol", "sol": SOL}),
        ("mine.py:Mine", a_class("logging.basicConfig(filename='notes.txt')")),
        ("mine.py:Mine", a_class(each_game="open('notes.txt'); open('notes.txt', 'w')")),
    ],
)
def test_an_output_may_change(checked, play, tmp_path, spec, files):
    before = checked(spec, files | {"notes.txt": "first"})
    notes = tmp_path / "notes.txt"
    for change in (lambda: notes.write_text("second"), notes.unlink):
        close_runners()
        change()
        resumed = parse_entrant(spec).resuming(before).ready([], Silent())
        assert resumed.sure_changes_since(before.fingerprint) == []
        assert [play(resumed).games for _ in range(3)] == [1, 1, 1]


def test_an_edit_during_the_first_game_is_no_output(checked, play):
    once = "import os; os.path.exists('edit') and os.rename('edit', sys.argv[1])"
    entrant = checked("exec:python3 -S bot.py w.txt", a_script(once) | {"w.txt": "1", "edit": "2"})
    play(entrant)
    with pytest.raises(InputError, match=r"w\.txt changed while"):
        play(entrant)


def test_a_player_plays_no_games_but_those_of_its_run(checked, tmp_path, sample):
    checked("exec:true", a_script("open(sys.argv[1], 'a').write('.')") | {"notes.txt": ""})
    run_tournament(["exec:python3 -S bot.py notes.txt"], boards=[sample], games=3, recheck=False)
    assert (tmp_path / "notes.txt").read_text() == "..."


@pytest.mark.parametrize("recheck", [True, False])
def test_a_resume_tells_a_changed_argument_from_a_log(checked, tmp_path, sample, recheck):
    script = a_script("open(sys.argv[1]).read(); open(sys.argv[2], 'a').write('.')")
    checked("exec:true", script | {"w.txt": "1", "notes.txt": ""})

    def run(games):
        players = ["exec:python3 -S bot.py w.txt notes.txt"]
        options = {"out": tmp_path / "run", "resume": True, "recheck": recheck}
        return run_tournament(players, boards=[sample], games=games, **options)

    run(1)
    run(2)
    journal = (tmp_path / "run/journal.bin").read_bytes()
    (tmp_path / "w.txt").write_text("2")
    for _ in range(2):
        with pytest.raises(InputError, match=r"w\.txt (has )?changed"):
            run(3)
    assert (tmp_path / "run/journal.bin").read_bytes() == journal
    (tmp_path / "w.txt").write_text("1")
    run(3)


@pytest.mark.parametrize("spec", ["exec:./sol", "mine.py:Mine"])
def test_inputs_join_the_fingerprint(checked, tmp_path, spec):
    before = checked(spec, a_class() | {"sol": SOL, "tables/a.bin": "1"}, inputs=["tables"])
    (tmp_path / "tables/a.bin").write_text("2")
    assert before.changes_since(before.fingerprint) == ["tables/a.bin"]


def test_an_older_run_drops_the_digest_of_a_files_start(cases):
    folder = cases / "release-fc4ebda/opaque"
    stored = json.loads(next(folder.rglob("run.json")).read_text())
    whole = dict(stored["entrants"][0]["fingerprint"])
    stored["entrants"][0]["fingerprint"]["rare.txt"] = "0123456789abcdef from byte 5"
    assert migrations.run(stored, folder)["entrants"][0]["fingerprint"] == whole != {}


def test_the_data_beside_a_class_travels_with_it(checked, tmp_path, sample):
    packed = checked("mine.py:Mine", a_class("open(HERE + '/a/q.pkl')") | {"a/q.pkl": ""}).packed()
    shutil.rmtree(tmp_path / "a")
    (tmp_path / "mine.py").unlink()
    assert set(packed.files) == {"mine.py", "a/q.pkl"}
    assert packed.admitted([], Silent()).changes_since(packed.fingerprint) == []
