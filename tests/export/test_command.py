import json
import re

import pytest
import yaml
from click.testing import CliRunner

from mazekit.cli.group import maze
from mazekit.export.solution import solution_source
from mazekit.generators.kinds import generate

SMALL = "--size", 5, "--tests", 2
QUICK = "--good", "greedy", "--strategy", "random", "--games", 2000, "--jobs", 1


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0):
        done = CliRunner().invoke(maze, ["export", *map(str, arguments)], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    return run


@pytest.fixture
def export_problem(export):
    return lambda out, *more, **options: export(
        "problem", "--format", "2025-09", "--out", out, *QUICK, *more, **options
    )


def files_of(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def seed_of(folder):
    return re.search(r'SEED = "(\d+)"', (folder / "output_validator/interactor.cpp").read_text())[1]


def test_the_solution_goes_to_standard_output_or_to_a_new_file(export, tmp_path):
    assert export("solution").stdout == solution_source()
    (tmp_path / "mine.cpp").write_text("mine")
    assert "--overwrite" in export("solution", "--out", "mine.cpp", code=2).stderr
    assert (tmp_path / "mine.cpp").read_text() == "mine"
    export("solution", "--out", "mine.cpp", "--overwrite")
    assert (tmp_path / "mine.cpp").read_text() == solution_source()
    assert (tmp_path / "replaced-1/mine.cpp").read_text() == "mine"


def test_a_fresh_seed_is_never_printed_and_gives_the_same_package_again(export_problem, tmp_path):
    said = export_problem("a", *SMALL, "--max-queries", 5000).output
    export_problem("b", *SMALL, "--max-queries", 5000)
    seed = seed_of(tmp_path / "a")
    assert seed != seed_of(tmp_path / "b")
    assert seed not in said
    assert "--overwrite" in export_problem("b", *SMALL, code=2).stderr
    export_problem("b", *SMALL, "--max-queries", 5000, "--seed", seed, "--overwrite", "--jobs", 2)
    assert files_of(tmp_path / "a") == files_of(tmp_path / "b")
    assert (tmp_path / "a/submissions/accepted/champion.cpp").read_text() == solution_source()


def test_the_chosen_limit_is_the_packages_and_a_given_one_gets_the_table(export_problem, tmp_path):
    done = export_problem("my-package", *SMALL, "--seed", 1, "--probability", "99%", "--json")
    assert "could guess" in done.stderr
    assert "a-z and 0-9" in done.stderr
    chosen = json.loads(done.stdout)
    limit, (good, other) = chosen["max_queries"], chosen["players"]
    assert (good["name"], other["name"], chosen["tests"]) == ("greedy", "random", 3)
    assert 0.99 <= good["chance"]["value"] < 0.991
    assert other["chance"]["high"] < good["chance"]["low"]
    for path in ("output_validator/interactor.cpp", "attachments/testing_tool.py"):
        assert f"QUERY_LIMIT = {limit}" in (tmp_path / "my-package" / path).read_text()

    table = export_problem("given", *SMALL, "--seed", 1, "--max-queries", limit).stdout
    assert re.search(r"^greedy +9[89][\d.]*% .*\nrandom ", table, re.MULTILINE)
    assert table in (tmp_path / "given/README.md").read_text()


def test_tests_come_from_a_suite_files_and_the_search_together(export_problem, tmp_path):
    (tmp_path / "mine.txt").write_text(generate("maze", 7).text())
    search = "--against", "random", "--searches", 1, "--budget", 300
    sources = "--suite", "tiny", "--tests", 1, "--boards", "mine.txt", "--size", "5-7", *search
    export_problem("all", *sources, "--seed", 1)
    tests = sorted((tmp_path / "all/data/secret").glob("*.in"))
    assert [re.sub(r"-\d+$", "", p.stem) for p in tests] == ["01-tiny", "02-mine", "03-adversarial"]
    assert tests[1].read_text() == (tmp_path / "mine.txt").read_text()


def test_a_scored_package_tells_the_same_points_everywhere(export, tmp_path):
    tests = "--size", "5-10", "--tests", 4, "--seed", 1, "--time-limit", 6
    options = "problem", "--format", "legacy", "--scored", *tests, *QUICK
    scoring = json.loads(export(*options, "--out", "a", "--json").stdout)["scoring"]
    assert [(g["max_size"], g["tests"], g["points"]) for g in scoring["groups"]] == [
        (5, 2, 50),
        (10, 2, 50),
    ]
    (champion, full), (weaker, less) = scoring["scores"].items()
    assert full == 100 > less > 0
    files = {str(path): data.decode() for path, data in files_of(tmp_path / "a").items()}
    assert files[f"submissions/{champion}"] == solution_source(6)
    assert files[f"submissions/{weaker}"] == solution_source(6, effort=0)
    assert re.search(rf"{weaker} +{less:.1f}\n", files["README.md"])
    assert r"10 & 2 & 50 \\" in files["problem_statement/problem.en.tex"]
    assert "must win them all" not in files["problem_statement/problem.en.tex"]
    assert yaml.safe_load(files["problem.yaml"])["validation"] == "custom interactive score"
    assert yaml.safe_load(files["data/secret/size10/testdata.yaml"])["range"] == "0 50"


def test_a_limit_that_the_solution_misses_is_no_success(export_problem, tmp_path):
    done = export_problem("low", *SMALL, "--seed", 1, "--max-queries", 1, "--json", code=1)
    assert "sample" in json.loads(done.stdout)["solution_fails"]
    assert "will not verify" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--max-queries", 9, "--probability", 0.9), "not both"),
        (("--max-queries", 10**7), "at most 1,000,000"),
        (("--scored",), "needs --format legacy"),
        (("--budget", 9), "need --against"),
        (("--against", "random", "--tests", 3), "need --suite or --boards"),
        (("--against", "random", "--size", 3), "leaves none"),
        (("--strategy", "greedy=mover"), "two players have the name 'greedy'"),
        (("--good", "exec:true", *SMALL, "--games", 1), "it lost 60 of 60 games"),
    ],
)
def test_bad_input_writes_nothing(export_problem, tmp_path, arguments, message):
    assert message in export_problem("out", *arguments, code=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("text", ["0", "1", "99.9", "100%", "nan", "often"])
def test_a_probability_lies_between_0_and_1(export_problem, text):
    assert "above 0 and below 1" in export_problem("out", "--probability", text, code=2).stderr


def test_the_limit_allows_for_tests_that_the_setter_added(export_problem, tmp_path):
    flags = *SMALL, "--seed", 1, "--overwrite", "--json"
    before = json.loads(export_problem("a", *flags).stdout)
    (tmp_path / "a/data/secret/mine.in").write_text(generate("random", 12, 0.1).text())
    after = json.loads(export_problem("a", *flags).stdout)
    assert after["tests"] == before["tests"] + 1
    assert after["max_queries"] > before["max_queries"]
