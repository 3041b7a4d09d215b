"""`maze export standings`, and what a run of submissions prints."""

import html
import re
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
        *("-j1", "--out", folder / "run"),
    )
    options = "--out", folder / "site", "--budget=300", "-j1"
    return folder, played, run_maze("export", "standings", folder / "run", *options)


def text_of(page):
    return html.unescape(page.read_text("utf-8"))


def words_of(page):
    body = re.sub(r"<(style|script).*?</\1>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def test_one_that_does_not_build_is_last_and_failures_make_one_table(contest):
    folder, played, _ = contest
    last = open_run(folder / "run").leaderboard.standings[-1]
    assert (last.strategy, last.solved) == ("david", 0)
    assert re.search(r"\ncarol +8 +8 crashed .*\ndavid +8 +did not build +SyntaxError", played)
    assert "replay:" not in played
    failures = (folder / "run/failures.txt").read_text()
    assert failures.count("david") >= 1 and "david on " not in failures
    for view in (failures, text_of(folder / "run/report.html")):
        assert "def unfinished(" in view


def test_the_public_page_has_the_leaderboard_and_no_secret(contest):
    folder, *_ = contest
    run, page = open_run(folder / "run"), folder / "site/public/index.html"
    for s in run.leaderboard.standings:
        ends = interval(s.ci_low, s.ci_high) if s.solved else "-"
        figures = f"{s.solved}/8 {amount(s.mean_queries)} {ends}"
        assert f"{s.rank} {s.strategy} {figures}" in words_of(page)
    assert "8 crashed" in words_of(page) and "did not build" in words_of(page)
    secrets = SEED, *run.boards, "teachers-folder", "unfinished", "own words", "<script", ".py"
    assert [secret for secret in secrets if str(secret) in text_of(page)] == []
    assert "<i>" not in page.read_text("utf-8")
    assert list(page.parent.iterdir()) == [page]


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("alice", ["won all 8 games", "Rank 1 of 4, shared", "Slowest game", "cost queries"]),
        ("<i>bobby & co", ["won all 8 games"]),
        ("carol", ["8 crashed", "exited with code 1", "her own words, and the seed [seed]"]),
        ("david", ["did not build", "SyntaxError", "def unfinished("]),
    ],
)
def test_a_feedback_page_has_its_own_results_and_nobody_elses(contest, name, own):
    folder, _, printed = contest
    page = folder / f"site/feedback/{name}.html"
    assert [words for words in own if words not in words_of(page)] == []
    others = [other.removeprefix("<i>")[:5] for other in NAMES if other != name]
    secrets = SEED, "teachers-folder", "/builds/", "maze play", *others
    assert [secret for secret in secrets if str(secret) in text_of(page)] == []
    assert "after the deadline" in printed and "guessed" not in printed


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
    assert "notes.html is not from an export" in export("notes=exec:false", code=2)
    assert Path("site/feedback/notes.html").read_text() == "the teacher's"


def test_a_folder_that_is_no_run_is_refused(invoke):
    assert "not a run's folder" in invoke("export", "standings", ".", "--out=site", code=2)
    assert not Path("site").exists()


@pytest.mark.slow
def test_the_pages_work_on_a_phone(contest, visit, visit_in_firefox):
    site = contest[0] / "site"
    assert visit(site / "public/index.html").locator(".ranking tbody tr").count() == 4
    page = visit(site / "feedback/alice.html")
    page.locator(".slowest button").first.click()
    assert page.inner_text("#player-name") == "alice"
    (title,) = visit_in_firefox(site / "feedback/carol.html", script="() => document.title")
    assert title.endswith("carol")
