"""`maze export standings`, and what a run of submissions prints."""

import codecs
import csv
import html
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from mazekit import open_run
from mazekit.cli.group import maze
from mazekit.tournaments.analysis.figures import amount, interval

SEED = 918273645509182
PLAYER = """
import os, random, sys
random.seed(os.environ["MAZE_SEED"])  # a remark in the source
for _ in range(int(input()) + 1):
    input()
while input() != "-1 -1":
    print(random.choice(["COIN1", "COIN2"]), flush=True)
    more = 3 if input() == "RAM" else 1
    print(random.choice(["DICE1", "DICE2"]), flush=True)
    for _ in range(more):
        input()
"""
SUBMISSIONS = {
    "alice.py": PLAYER,
    "<i>bobby & co.py": PLAYER,
    "carol.py": f"raise OSError('her own words, and the seed {SEED}')",
    "david.py": "def unfinished(",
    "=erin.py": PLAYER + "    1 / 0\n",
}
NAMES = [Path(file).stem for file in SUBMISSIONS]


def run_maze(*arguments, code=0):
    done = CliRunner().invoke(maze, list(map(str, arguments)))
    assert done.exit_code == code, done.output + repr(done.exception)
    return done.output


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    """Its folder, and what the two commands printed."""
    folder = tmp_path_factory.mktemp("teachers-folder")
    (folder / "entries").mkdir()
    for name, source in SUBMISSIONS.items():
        (folder / "entries" / name).write_text(source)
    played = run_maze(
        *("tournament", "--submissions", folder / "entries", "--no-sandbox", "--no-recheck"),
        *("--size=5", "--density=0.3", "--games=1", f"--seed={SEED}", f"--label=seed {SEED}"),
        *("champion", "random", "-j1", "--out", folder / "run"),
    )
    options = "--out", folder / "site", "--budget=300", "-j1"
    return folder, played, run_maze("export", "standings", folder / "run", *options)


def text_of(page):
    return html.unescape(page.read_text("utf-8"))


def words_of(page):
    body = re.sub(r"<(style|script).*?</\1>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def grades(site):
    with (site / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def test_those_that_cannot_run_are_listed_apart_and_in_no_table(contest):
    folder, played, _ = contest
    assert "3 of 5 students can play" in played
    assert re.search(r"\ncarol +carol.py fails .*OSError", played)
    assert re.search(r"\ndavid +david.py does not build: SyntaxError", played)
    assert re.search(r"\nalice +alice.py +the same source as <i>bobby & co", played)
    ranked = {standing.strategy for standing in open_run(folder / "run").leaderboard.standings}
    assert ranked == {*NAMES, "champion", "random"} - {"carol", "david"}
    assert "replay:" not in played
    assert "Lost games, each counted as a score of \N{MINUS SIGN}100" in played


def test_the_grades_have_a_line_for_each_student(contest):
    site = contest[0] / "site"
    header = "name,id,alias,points,rank,games,solved,mean_queries,file,late,note\n"
    assert (site / "grades.csv").read_text().startswith(header)
    for_excel = (site / "grades-for-excel.csv").read_bytes()
    assert for_excel == codecs.BOM_UTF8 + (site / "grades.csv").read_bytes()
    rows = grades(site)
    assert list(rows).index("'=erin") == 2 and len(rows) == 5
    assert [rows["alice"][key] for key in ("rank", "games", "solved")] == ["1", "6", "6"]
    assert [rows["david"][key] for key in ("points", "rank", "games")] == ["0.0", "", "0"]
    assert "does not build" in rows["david"]["note"]
    assert len({row["alias"] for row in rows.values()}) == 5


def test_the_public_page_has_aliases_and_points_and_no_secret(contest):
    folder, *_ = contest
    run, page = open_run(folder / "run"), folder / "site/public/index.html"
    for row in grades(folder / "site").values():
        line = f"{row['rank']} {row['alias']} {row['points']}"
        assert (line in words_of(page)) == (row["alias"] in words_of(page)) == bool(row["rank"])
    assert "- champion 100.0" in words_of(page)
    secrets = SEED, *run.boards, "teachers-folder", "build", "own words", "<script", ".py"
    names = "alice", "bobby", "carol", "david", "erin"
    assert [secret for secret in (*secrets, *names) if str(secret) in text_of(page)] == []
    assert list(page.parent.iterdir()) == [page]


def test_names_are_published_on_request_and_stay_text(contest, tmp_path):
    options = "--out", tmp_path, "--budget=1", "-j1", "--names"
    run_maze("export", "standings", contest[0] / "run", *options)
    page = tmp_path / "public/index.html"
    assert "1 <i>bobby & co" in words_of(page) and "<i>" not in page.read_text("utf-8")
    assert grades(tmp_path) == grades(contest[0] / "site")


@pytest.mark.parametrize("name", ["grades.csv", "grades-for-excel.csv"])
def test_edited_grades_are_not_replaced(contest, tmp_path, name):
    site = shutil.copytree(contest[0] / "site", tmp_path / "site")
    (site / name).write_text((site / name).read_text() + "mine")
    assert name in run_maze("export", "standings", contest[0] / "run", "--out", site, "-j1", code=2)
    assert (site / name).read_text().endswith("mine")


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("alice", ["alice.py , won 6 of 6", "rank 1 of 3", "Slowest game", "cost queries"]),
        ("=erin", ["won 0 of 6", "0.0 points", "ZeroDivisionError"]),
        ("carol", ["could not run", "exited with code 1", "her own words, and the seed [seed]"]),
        ("david", ["does not build", "SyntaxError", "def unfinished("]),
    ],
)
def test_a_feedback_page_has_its_own_results_and_nobody_elses(contest, name, own):
    folder, _, printed = contest
    page = folder / f"site/feedback/{name}.html"
    assert [words for words in own if words not in words_of(page)] == []
    others = [other.removeprefix("<i>")[:5] for other in NAMES if other != name]
    secrets = SEED, "teachers-folder", "/builds/", "maze play", "same source", "--budget", *others
    assert [secret for secret in secrets if str(secret) in text_of(page)] == []
    assert "after the deadline" in printed and "guessed" not in printed
    row = grades(folder / "site")[name.replace("=", "'=")]
    assert row["alias"] in words_of(page)
    assert ("<script" in text_of(page)) == bool(row["rank"])


def test_a_run_without_submissions_is_published_by_name_and_mean(invoke):
    invoke("tournament", "greedy", "random", "--size=5", "--games=1", "-j1", "--out=r")
    invoke("export", "standings", "r", "--out=site", "--budget=1", "-j1")
    for s in open_run("r").leaderboard.standings:
        figures = f"{s.solved}/40 {amount(s.mean_queries)} {interval(s.ci_low, s.ci_high)}"
        assert f"{s.rank} {s.strategy} {figures}" in words_of(Path("site/public/index.html"))
    points = {name: float(row["points"]) for name, row in grades(Path("site")).items()}
    assert 0 == points["random"] < points["greedy"] < 100


@pytest.fixture
def export(invoke, sample):
    def play_and_export(*entrants, code=0):
        flags = "--boards", sample, "--games=1", "-j1", "--no-report", "--max-queries=9"
        invoke(
            "tournament", *(f"--strategy={e}" for e in entrants), *flags, "--overwrite", "--out=r"
        )
        return invoke("export", "standings", "r", "--out=site", "-j1", code=code)

    return play_and_export


def pages():
    return sorted(page.name for page in Path("site/feedback").iterdir())


def test_awkward_names_get_a_page_each_and_no_path_is_published(export):
    Path("my secrets").mkdir()
    Path("my secrets/a.sh").touch()
    Path("a.sh").touch()
    programs = "exec:sh 'my secrets/a.sh'", "exec:/bin/sh a.sh"
    named = [f"{name}=exec:false" for name in ("Ann", "ann", "..", "é" * 150)]
    printed = export(*programs, *named)
    expected = ["Ann", "_..", "ann (2)", "exec:sh a.sh (2)", "exec:sh a.sh", "é" * 100]
    assert pages() == [f"{stem}.html" for stem in expected]
    assert "ann is in ann (2).html" in printed and "short enough to be guessed" in printed
    assert not re.search("secrets|/bin", text_of(Path("site/public/index.html")))


def test_a_second_export_replaces_only_its_own_pages(export):
    export("left=exec:false", "stays=exec:false")
    Path("site/feedback/notes.html").write_text("the teacher's")
    export("stays=exec:false")
    assert pages() == ["notes.html", "stays.html"]
    assert "notes.html is not a page of standings" in export("notes=exec:false", code=2)
    assert Path("site/feedback/notes.html").read_text() == "the teacher's"


def test_a_folder_that_is_no_run_is_refused(invoke):
    assert "not a run's folder" in invoke("export", "standings", ".", "--out=site", code=2)
    assert not Path("site").exists()


@pytest.mark.slow
def test_the_pages_work_on_a_phone(contest, visit, visit_in_firefox):
    site = contest[0] / "site"
    assert visit(site / "public/index.html").locator(".ranking tbody tr").count() == 5
    page = visit(site / "feedback/alice.html")
    page.locator(".slowest button").first.click()
    assert page.inner_text("#player-name") == "alice"
    (title,) = visit_in_firefox(site / "feedback/carol.html", script="() => document.title")
    assert title.endswith("carol")
