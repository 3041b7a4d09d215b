import csv
import json
import random
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pytest
import yaml
from click.testing import CliRunner

import mazekit
from mazekit import Board, InputError, generate
from mazekit.cli.group import maze
from mazekit.generators.sampler import Sampler
from mazekit.tournaments.storage.manifest import StoredBoard

GENERATORS = """
import random
import numpy as np
from mazekit import Board

def bars(size, density, rng, gap=2):
    print("drawing")
    def cell(row):
        return "#" if row % gap == 1 and rng.random() < density else "."
    rows = ["".join(cell(row) for _ in range(size)) for row in range(size)]
    return Board(rows, (1, rng.randint(2, size)), (1, 1))

def global_dice(size, density, rng):
    return Board(["." * size] * size, (random.randint(2, size), np.random.randint(1, size)), (1, 1))

def unseeded(size, density, rng):
    return bars(size, 0.5, random.Random())

def raises(size, density, rng):
    return {}["wall"]

def too_small(size, density, rng):
    return bars(size - 1, density, rng)

def on_a_block(size, density, rng):
    return Board(["#" * size] * size, (1, 1), (2, 2))

def text(size, density, rng):
    return "..."

def exits(size, density, rng):
    raise SystemExit(0)
"""
QUICK = "--strategy", "greedy", "--games", 1, "--jobs", 1, "--no-report"


@pytest.fixture(autouse=True)
def generators(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gen.py").write_text(GENERATORS)


def edit_generator():
    Path("gen.py").write_text(GENERATORS.replace("< density", "> density"))


def corner(size, density, rng, column=1):
    return Board(["." * size] * size, (rng.randint(2, size), column), (1, 1))


def groups_of(folder):
    run = mazekit.open_run(folder)
    entries = json.loads(Path(folder, "run.json").read_text())["boards"]
    found = [(e.get("family", ""), run.boards[e["name"]].size, e["density"]) for e in entries]
    return {group: found.count(group) for group in found}


def test_a_generators_boards_repeat_for_a_seed():
    before = random.getstate(), np.random.get_state()[1].tolist()
    for kind in ("gen.py:bars", "gen.py:global_dice"):
        boards = [generate(kind, 12, 0.4, seed, index) for seed in (0, 1) for index in (0, 1)]
        assert boards == [generate(kind, 12, 0.4, s, index) for s in (0, 1) for index in (0, 1)]
        assert len(set(boards)) == 4
    assert before == (random.getstate(), np.random.get_state()[1].tolist())
    assert generate("gen.py:bars:gap=3", 6, 1).rows[1::3] == ("######",) * 2
    assert generate("gen.py:bars", 5, seed=7).text().split() == [
        *("5", ".....", "...#.", ".....", ".....", ".....", "1", "5", "1", "1")
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("raises", "gen.py, line 20: KeyError: 'wall'"),
        ("too_small", "it returned a board of size 8"),
        ("on_a_block", "line 26: the target 1 1 is on a block"),
        ("text", "not a mazekit.Board"),
        ("exits", "SystemExit"),
        ("unseeded", "two boards for one seed"),
        ("bars:gapp=3", "unexpected keyword argument 'gapp'"),
    ],
)
@pytest.mark.parametrize("command", [["gen"], ["tournament"], ["duel", "random", "greedy"]])
def test_a_failing_generator_is_named_with_its_size_and_seed(invoke, command, name, cause):
    told = invoke(*command, "--kind", f"gen.py:{name}", "--size=9", "--seed=4", "--out=o", code=2)
    assert f"generator gen.py:{name} failed at size 9, density 0.3, seed 4" in told
    assert cause in told
    assert not Path("o").exists()


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--kind gen.py:bar", "did you mean 'bars'"),
        ("--kind gone.py:bars", "no such file"),
        ("--kind gen.py", "write FILE.py:function"),
        ("--kind room", "did you mean 'rooms'"),
        ("--kind adversarial", "only for `maze gen`"),
        ("--kind rooms --density 0.2", "takes no density"),
        ("--kind rooms --kind rooms", "entered twice"),
        ("--kind rooms --size 2,5", "size 2 is out of range"),
        ("--kind rooms --size 5,", "must be N"),
        ("--kind rooms --size 5-400 --count 1000000", "at most 1,000,000"),
        ("--suite tiny --count 3", "--count goes with --kind"),
        ("--suite quick --size 10,40", "no board has size 40"),
        ("--density 0.3,0.4", "no board has density 0.4"),
        ("--boards =here", "expected NAME=PATH"),
    ],
)
def test_a_wrong_choice_of_boards_is_named(invoke, flags, complaint):
    assert complaint in invoke("tournament", *flags.split(), code=2)


def test_flags_a_config_and_python_draw_the_same_suite(invoke):
    kinds = "gen.py:bars:gap=3", "rooms"
    flags = "--kind", kinds[0], "--kind", kinds[1], "--size=5,7", "--density=0.2,0.4", "--count=2"
    invoke("tournament", *QUICK, *flags, "--out=flags")
    Path("sub").mkdir()
    Path("sub/gen.py").write_text(GENERATORS)
    config = {"kinds": list(kinds), "size": [5, 7], "density": [0.2, 0.4], "count": 2}
    Path("sub/c.yaml").write_text(yaml.safe_dump(config))
    options = {"kind": kinds, "size": (5, 7), "density": np.array([0.2, 0.4]), "count": 2}
    mazekit.run_tournament(["greedy"], games=1, jobs=1, out="python", **options)
    drawn = generate(kinds[0], 7, 0.4, 0, 1)
    Path("gen.py").unlink()
    invoke("tournament", "sub/c.yaml", *QUICK, "--out=config")
    assert len({Path(out, "games.csv").read_text() for out in ("flags", "config", "python")}) == 1
    assert groups_of("flags") == {
        **{(kinds[0], size, density): 2 for size in (5, 7) for density in (0.2, 0.4)},
        **{("rooms", size, 0.2): 2 for size in (5, 7)},
    }
    assert mazekit.open_run("flags").boards["gen.py:bars:gap=3-n7-d0.4-001"] == drawn


def test_gen_writes_each_kind_size_and_density(invoke):
    kinds = "--kind=gen.py:bars:gap=3", "--kind=my maze=maze"
    invoke("gen", *kinds, "--size=5,7", "--density=0.2,0.4", "--seed=2", "--out=all")
    assert {path.stem: mazekit.read_board(path) for path in Path("all").iterdir()} == {
        **{f"my_maze-n{n}-s2-000": generate("maze", n, seed=2) for n in (5, 7)},
        **{
            f"bars-gap_3-n{n}-d{d}-s2-000": generate("gen.py:bars:gap=3", n, d, 2)
            for n in (5, 7)
            for d in (0.2, 0.4)
        },
    }
    printed = CliRunner().invoke(maze, ["gen", "--kind=gen.py:bars"])
    assert (printed.stdout, printed.stderr[:7]) == (generate("gen.py:bars", 10).text(), "drawing")


def test_functions_and_mappings_name_families():
    options = {"games": 1, "jobs": 1, "size": 5, "count": 2}
    mazekit.run_tournament(["greedy"], kind=[corner, partial(corner, column=2)], out="a", **options)
    assert groups_of("a") == {("corner", 5, 0.3): 2, ("corner:column=2", 5, 0.3): 2}
    boards = {"open": [generate("empty", 5)], "one": generate("full", 5)}
    mazekit.run_tournament(["greedy"], kind={"mine": corner}, boards=boards, out="b", **options)
    assert groups_of("b") == {("mine", 5, 0.3): 2, ("open", 5, 0): 1, ("", 5, 1): 1}
    with pytest.raises(InputError, match="give it as `kind` again"):
        mazekit.run_tournament(["greedy"], out="a", resume=True, count=3, jobs=1)


def test_the_stored_forms_of_kinds_and_families_stay():
    kind = {"file": str(Path("gen.py").absolute()), "function": "bars", "parameters": {"gap": 3}}
    sampler = {"size": 5, "density": 0.4, "family": "mine", "kind": kind}
    sampler["sample"] = 13925832460865513547
    assert Sampler.from_stored(sampler).stored() == sampler
    Sampler.from_stored(sampler).check_unchanged()
    for stored_kind in (kind, {"file": None}, "rooms", None):
        board = {"name": "a", "rows": "... ... ...", "target": (1, 1), "start": (2, 2)}
        board |= {"density": 0.4, "family": "mine"} | ({"kind": stored_kind} if stored_kind else {})
        named = msgspec.convert(board, StoredBoard).named_board()
        assert named.group == (3, 0.4, "mine")
        assert msgspec.to_builtins(StoredBoard.of(named)) == board


def test_a_resume_draws_more_but_not_from_an_edited_generator(invoke):
    invoke("tournament", *QUICK, "--kind=gen.py:bars", "--size=5", "--count=2", "--out=t")
    resume = "tournament", "--resume", "--out=t", "--jobs=1", "--no-report"
    invoke(*resume, "--count=3")
    invoke(*resume, "--kind=maze")
    assert groups_of("t") == {("gen.py:bars", 5, 0.3): 3, ("maze", 5, 0.5): 3}
    edit_generator()
    for more in ("--count=4", "--size=6", "--kind=gen.py:bars"):
        assert "generator gen.py:bars now draws other boards" in invoke(*resume, more, code=2)
    Path("gen.py").unlink()
    invoke(*resume, "--games=2")


def test_a_duel_draws_fresh_boards_and_resumes_from_another_folder(invoke, monkeypatch):
    duel = "duel", "--jobs=1", "--no-luck", "--no-report"
    boards = "--kind=gen.py:bars", "--kind=rooms", "--size=6"
    start = *duel, "greedy", "random", "--seed=0", *boards
    invoke(*start, "--max-games=4", "--out=part", code=3)
    assert groups_of("part") == {("gen.py:bars", 6, 0.3): 2, ("rooms", 6, 0.2): 2}
    Path("elsewhere").mkdir()
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir("elsewhere")
        invoke(*duel, "--resume", "--out=../part", "--max-games=6", code=3)
    for name, board in mazekit.open_run("part").boards.items():
        assert board == generate(name.partition("-")[0], 6, index=int(name.rpartition("-")[2]))
    assert groups_of("part") == {("gen.py:bars", 6, 0.3): 3, ("rooms", 6, 0.2): 3}
    edit_generator()
    assert "draws other boards" in invoke(*duel, "--resume", "--out=part", code=2)
    assert "other boards" in invoke(*start, "--resume", "--out=part", code=2)


def test_a_tuning_plays_a_generators_boards(invoke):
    pytest.importorskip("optuna")
    tune = "tune", "--jobs=1", "--out=t"
    what = "markov:horizon={h}", "--param=h=20,40", "--kind=gen.py:bars", "--size=5"
    invoke(*tune, *what, "--budget=50")
    assert list(groups_of("t")) == [("gen.py:bars", 5, 0.3)]
    invoke(*tune, "--resume", "--budget=60")
    edit_generator()
    assert "draws other boards" in invoke(*tune, "--resume", "--budget=70", code=2)


def test_named_paths_are_families_that_a_resume_and_the_gate_keep(invoke):
    for folder, kind in (("a", "empty"), ("x=y", "full")):
        invoke("gen", "--kind", kind, "--size=5", "--count=2", "--out", folder)
    flags = *QUICK, "--boards=one=a", "--boards=two=a/*.txt", "--boards=x=y"
    invoke("tournament", *flags, "--out=t")
    invoke("tournament", "--resume", "--out=t", "--no-report")
    assert groups_of("t") == {("one", 5, 0): 2, ("two", 5, 0): 2, ("", 5, 1): 2}
    invoke("tournament", *flags, "--baseline=t/leaderboard.yaml", "--exact")


def test_a_sweep_of_files_is_told_how_to_get_its_rows(invoke):
    for density in (0.2, 0.4):
        invoke("gen", "--size=5", "--density", density, "--out=sweep")
    invoke("gen", "--size=5", "--density=0.3", "--out=usual")
    assert "--kind and --density" in invoke("tournament", *QUICK, "--boards=sweep")
    assert "--kind" not in invoke("tournament", *QUICK, "--boards=usual")


@pytest.mark.parametrize(("part", "count"), [("", 3), ("data", 3), ("data/secret", 2)])
def test_a_package_gives_its_tests(invoke, part, count):
    tests = "sample/1", "secret/small/01", "secret/large/01", "invalid_input/bad"
    for index, test in enumerate(tests):
        (path := Path("package/data", f"{test}.in")).parent.mkdir(parents=True)
        path.write_text(generate("random", 5, index=index).text())
        path.with_suffix(".ans").touch()
    Path("package/problem.yaml").touch()
    assert "skipped" not in invoke("tournament", *QUICK, f"--boards=package/{part}", "--out=t")
    assert len(list(csv.DictReader(Path("t/games.csv").read_text().splitlines()))) == count


def test_the_contest_suite_is_six_boards_of_each_group_of_standard():
    contest, standard = mazekit.load_suite("contest", 3), mazekit.load_suite("standard", 3)
    assert contest == {name: board for name, board in standard.items() if int(name[-3:]) < 6}
    assert len(contest) == 120
    assert {board.size for board in contest.values()} == {5, 10, 20, 40}


def test_a_generator_that_changes_folder_moves_only_itself(invoke, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/kind.txt").write_text("random")
    (tmp_path / "lib/roam.py").write_text(
        "import os, pathlib, mazekit\n"
        "os.chdir(os.path.dirname(__file__))\n"
        "def make(size, density, rng):\n"
        "    kind = pathlib.Path('kind.txt').read_text()\n"
        "    os.chdir('/')\n"
        "    return mazekit.generate(kind, size, seed=rng.randrange(99))\n"
    )
    flags = "--kind=lib/roam.py:make", "--size=5", "--count=2", "-j1", "--no-report"
    invoke("tournament", "random", *flags, "--out", "run")
    assert (tmp_path / "run/games.csv").exists()
