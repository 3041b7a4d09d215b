"""A tuning tells one result everywhere, and its resume neither loses games nor mixes players."""

import html
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from mazekit import open_run, tune
from mazekit.tournaments.analysis.figures import amount, factor
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.tuning import budget, stages, tuner
from mazekit.tournaments.tuning.curves import curves
from mazekit.tournaments.tuning.parameters import parse_range
from mazekit.tournaments.tuning.search import Search, Stage
from mazekit.tournaments.tuning.stages import StagePlayer, less_noisy

pytest.importorskip("optuna")

# ./mine WASTE [SALT [CRASHES]] wastes queries and then plays at random. It crashes in CRASHES
# percent of its games, and in all if WASTE is negative. A program starts quicker than a class.
PLAYER = r"""
#include <cstdio>
#include <cstdlib>
#include <cstring>
int main(int count, char** words) {
    auto argument = [&](int at) { return at < count ? atoi(words[at]) : 0; };
    unsigned long long seed = strtoull(getenv("MAZE_SEED"), nullptr, 10);
    int waste = argument(1) + (getenv("FLIP") ? 2 : 0), size, row, column;
    if (waste < 0 || seed % 100 < argument(3)) return 1;
    srand(seed + argument(2));
    char word[64];
    scanf("%d", &size);
    for (int at = 0; at < size + 2; at++) scanf("%s", word);
    while (scanf("%d %d", &row, &column) == 2 && row != -1) {
        printf("COIN%d\n", waste-- > 0 ? 2 : 1 + rand() % 2), fflush(stdout), scanf("%s", word);
        int more = strcmp(word, "RAM") ? 1 : 5;
        printf("DICE2\n"), fflush(stdout);
        while (more--) scanf("%s", word);
    }
}
"""
WASTE = "./mine {x}"
SMALL = "--size=5", "--density=0.3", "--jobs=1", "--no-luck", "--no-recheck", "--out", "my out"
RESUME = "tune", "--resume", "--jobs=1", "--out", "my out"
OUT = Path("my out")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("player") / "mine"
    subprocess.run(["c++", "-w", "-xc++", "-", "-o", path], input=PLAYER.encode(), check=True)
    return path


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch, program):
    monkeypatch.chdir(tmp_path)
    shutil.copy(program, tmp_path)


def rebuild():
    shutil.copy("mine", "new")
    Path("new").write_bytes(Path("mine").read_bytes() + b"\0")
    Path("new").replace("mine")


def words_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", page)).split())


@pytest.mark.parametrize(
    ("verdict", "template", "flags"),
    [
        ("better", WASTE, ["--param=x=-1,0,900", "--start=x=900"]),
        (
            "worse",
            WASTE,
            ["--param=x=900,1000", "--start=x=0", "--metric=geomean", "--density=0.5"],
        ),
        ("undecided", "./mine 0 {x}", ["--param=x=1,2", "--start=x=3"]),
        ("same", WASTE, ["--param=x=0,300", "--start=x=0"]),
        ("same", WASTE, ["--param=x=100,200", "--max-queries=20"]),
        ("better", WASTE, ["--param=x=0,1", "--start=x=-1"]),
    ],
)
def test_the_terminal_the_json_the_files_and_the_page_agree(invoke, verdict, template, flags):
    text = invoke("tune", template, *SMALL, *flags, "--budget=100", "--seed=0")
    page = (OUT / "tuning.html").read_text()
    found = json.loads(invoke(*RESUME, "--no-recheck", "--json"))
    assert (OUT / "tuning.html").read_text() == page
    assert found["verdict"] == verdict
    assert found["recommended"] == found["strategy" if verdict == "better" else "start_strategy"]
    assert shlex.split(text.splitlines()[-1])[1] == found["recommended"]
    assert ("Winner" in text) == (verdict == "better")
    assert found["search_games"] + 2 * found["games"] <= 100
    assert "Generation 1: " in text

    headline = html.unescape(re.search(r"<h1[^>]*>(.*)</h1>", page)[1])
    assert headline in text.splitlines()
    assert headline.startswith("Use the tuned") == (verdict == "better")
    if verdict == "better":
        assert f"{amount(found['score'])} against {amount(found['start_score'])}" in headline
        assert all("Not ruled out" in view for view in (text, page))
    assert f"{headline} {found['recommended']} " in words_of(page)
    stored = json.loads((OUT / "run.json").read_text())["verdict"]
    assert ("keep the start" in stored) == (verdict != "better")

    games = open_run(OUT).games
    for name, prefix in ("tuned", ""), ("start", "start_"):
        own = games["strategy"] == name
        queries, densities = games["queries"][own], games["density"][own]
        means = [queries[densities == density].mean() for density in set(densities)]
        score = geometric_mean(means) if found["metric"] == "geomean" else queries.mean()
        assert found[f"{prefix}mean_queries"] == pytest.approx(queries.mean())
        assert found[f"{prefix}score"] == pytest.approx(score)
        assert found[f"{prefix}lost"] == (games["outcome"][own] != "solved").sum()
        assert all(amount(score) in view for view in (text, words_of(page)))
    assert found["ratio"]["value"] == pytest.approx(found["score"] / found["start_score"])
    assert all(f"interval: {factor(found['ratio']['value'])}" in v for v in (text, words_of(page)))
    has_losses = bool(found["lost"] or found["start_lost"])
    assert (OUT / "failures.txt").exists() == ("lost games</th>" in page) == has_losses
    crashes = "--param=x=-1,0,900" in flags
    assert found["losing_values"] == {"x": ["-1"] if crashes else []}
    assert all(("-1 (crashed)" in view) == crashes for view in (text, words_of(page)))


@pytest.mark.slow
@settings(max_examples=6, phases=[Phase.generate])  # shrinking would take minutes
@given(
    games=st.integers(50, 90),
    limit=st.sampled_from([3, 60, 2000]),
    crashes=st.sampled_from([0, 5, 20]),
    metric=st.sampled_from(["mean", "geomean"]),
    luck=st.booleans(),
)
def test_no_figure_leaves_the_range_that_the_games_allow(games, limit, crashes, metric, luck):
    tuning = tune(
        f"./mine {{w}} {{s}} {crashes}",
        {"w": "0..100:50", "s": "1..9"},
        **{"budget": games, "max_queries": limit, "metric": metric, "luck": luck, "size": 5},
        **{"jobs": 1, "progress": False, "recheck": False, "out": OUT, "overwrite": True},
    )
    assert tuning.search_games + 2 * tuning.games <= games
    for figure in tuning.mean_queries, tuning.start_mean_queries, tuning.score, tuning.start_score:
        assert 0 < figure <= limit * (1 + 1e-9)
    value, low, high = tuning.ratio
    assert value == pytest.approx(tuning.score / tuning.start_score)
    assert low is None or low <= value <= high
    assert (tuning.recommended != tuning.start_strategy) == (high is not None and high < 1)
    assert all(1 <= effect <= limit for effect in tuning.effects.values())
    assert not re.search(r"\b(nan|inf)\b", (OUT / "tuning.html").read_text())


def test_lost_games_are_put_down_to_the_values_that_lose_them():
    parameters = [parse_range(*pair) for pair in (("x", "0.0..1.0"), ("word", "a,b,rare"))]
    candidates = [{"x": f"0.{n}", "word": "rare" if n == 9 else "ab"[n % 2]} for n in range(10)]
    scores = [None if n > 6 else 100 for n in range(10)]
    losses = [None if score else "crashed" for score in scores]
    search = Search(parameters, {}, 0, [Stage(candidates, 50, scores, 353, losses=losses)])
    found = {curve.parameter.name: curve for curve in curves(search, candidates[0], {})}
    assert found["x"].losing == ((("0.7", "0.8", "0.9"), ("crashed",)),)
    assert (found["x"].factors["1.0"], found["word"].losing, found["word"].lost) == (None, (), ())
    assert found["x"].effect < 1.01


@pytest.mark.slow
def test_luck_is_taken_off_a_planners_scores_and_not_off_a_weak_players(invoke):
    flags = "--size=5", "--jobs=1", "--budget=400", "--seed=0", "--json"
    for template, has_luck in ("markov:horizon={x}", True), (WASTE, False):
        found = json.loads(invoke("tune", template, "--param=x=200,300", "--start=x=4", *flags))
        state = json.loads(Path(found["folder"], "run.json").read_text())["extras"]["tuning"]
        assert state["stages"][-1]["luck"] == found["luck"] == has_luck
        assert (found["score"] != found["mean_queries"]) == has_luck
        assert found["ratio"]["value"] == pytest.approx(found["score"] / found["start_score"])


def test_scores_without_luck_rank_candidates_that_plain_queries_do_not():
    luck = np.random.default_rng(0).normal(0, 25, (8, 20))
    queries = np.arange(100, 124, 3)[:, None] - luck
    scores = less_noisy(queries, luck, np.full(luck.shape, 80))
    assert (np.diff(scores.mean(axis=1)) > 0).all()
    assert not (np.diff(queries.mean(axis=1)) > 0).all()


@pytest.mark.slow
def test_games_that_a_tournament_added_are_kept(invoke):
    invoke("tune", WASTE, "--param=x=0,50", *SMALL, "--budget=50")
    invoke("tournament", "--resume", "--out", OUT, "--games=3", "--jobs=1")
    games = (OUT / "games.csv").read_bytes()
    assert json.loads(invoke(*RESUME, "--json"))["games"] == 15
    assert ((OUT / "games.csv").read_bytes(), (OUT / "report.html").exists()) == (games, True)
    invoke("tournament", "--resume", "--out", OUT, "--jobs=1", "--no-report", "--strategy=greedy")
    assert json.loads(invoke(*RESUME, "--budget=100", "--json"))["games"] == 30


def test_a_larger_budget_keeps_the_games_of_the_earlier_winner(invoke, monkeypatch):
    monkeypatch.setattr(Search, "best", lambda _: {"x": "0"})
    invoke("tune", WASTE, "--param=x=0,50", "--start=x=70", *SMALL, "--budget=50")
    before = open_run(OUT).games
    monkeypatch.setattr(Search, "best", lambda _: {"x": "50"})
    assert json.loads(invoke(*RESUME, "--budget=100", "--json"))["strategy"] == "./mine 50"
    kept = RunFolder(OUT).read_results(["tuned-1"], whole=False)
    assert kept.plan.entrants[0].spec == "./mine 0"
    queries = kept.queries(0)[kept.is_played(0)]
    assert queries.tolist() == before["queries"][before["strategy"] == "tuned"].tolist()


def test_a_wandering_candidate_is_cut_short(invoke):
    flags = WASTE, *SMALL, "--budget=50", "--json"
    printed = invoke("tune", *flags, "--param=x=0,1,900000", "--start=x=0")
    assert json.loads(printed)["losing_values"] == {"x": ["900000"]}
    stage = json.loads((OUT / "run.json").read_text())["extras"]["tuning"]["stages"][0]
    assert "runaway" in stage["losses"] and stage["cut_off"] < 50_000


def test_a_slow_field_is_not_cut_short(invoke, monkeypatch):
    monkeypatch.setattr(stages, "_LEAST_CUT_OFF", 100)
    found = json.loads(invoke("tune", WASTE, *SMALL, "--budget=50", "--json", "--param=x=110,120"))
    assert (found["losing_candidates"], found["lost"]) == (0, 0)


def test_each_question_has_its_own_boards_and_repeats(invoke, monkeypatch):
    monkeypatch.setattr(tuner.Tuner, "run", lambda *_, **__: interrupt())

    def seed(*flags):
        invoke("tune", WASTE, *flags, *SMALL, "--budget=50", "--overwrite", code=130)
        return json.loads((OUT / "run.json").read_text())["seed"]

    first = seed("--param=x=0,1")
    assert seed("--param=x=0,1") == first
    rebuild()
    assert seed("--param=x=0,1") != first


def test_no_claim_is_made_of_an_untried_value_beside_a_losing_one():
    parameters, candidates = [parse_range("x", "0..100")], [{"x": x} for x in ("0", "10", "90")]
    stage = Stage(candidates, 50, [100, 110, None], 101, losses=[None, None, "crashed"])
    (curve,) = curves(Search(parameters, {}, 0, [stage]), candidates[0], {})
    assert max(int(value) for value, factor in curve.factors.items() if factor) == 10


def test_a_slow_stage_does_not_end_a_search_that_has_time(monkeypatch):
    now = 0.0
    monkeypatch.setattr(budget.time, "monotonic", lambda: now)
    clock = budget.Clock(budget.Budget(budget.MOST_GAMES, minutes=3.5), spent=0)
    now = 90.0
    clock.observe(5, 90)
    assert clock.search_games(139) >= 139 + 24  # a dozen candidates, with two games each


def test_a_changed_player_is_refused_and_another_optuna_is_noted(invoke, monkeypatch):
    invoke("tune", WASTE, "--param=x=0,50", *SMALL, "--budget=60")
    files = {file: file.read_bytes() for file in OUT.glob("?*.*") if file.suffix != ".log"}
    monkeypatch.setattr("mazekit.tournaments.recheck._CLOCK_SEED_SECONDS", 0)
    with monkeypatch.context() as changed:
        changed.setenv("FLIP", "on")
        assert "now plays other games" in invoke(*RESUME, "--budget=100", code=2)
    assert {file: file.read_bytes() for file in files} == files
    for smaller in "--budget=50", "--minutes=1e-9":
        assert json.loads(invoke(*RESUME, smaller, "--no-recheck", "--json"))["games"] == 6
    monkeypatch.setattr(tuner, "optuna_version", lambda: "99.0")
    assert "and this is 99.0" in invoke(*RESUME, "--budget=100")
    rebuild()
    assert "mine has changed" in invoke(*RESUME, code=2)


def at_stage(monkeypatch, number, action):
    play, calls = StagePlayer.play, []

    def watched(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        return play(*arguments)

    monkeypatch.setattr(StagePlayer, "play", watched)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(("action", "code"), [(interrupt, 130), (rebuild, 2)])
def test_the_advice_of_a_stopped_tuning_works(invoke, monkeypatch, action, code):
    at_stage(monkeypatch, 2, action)
    advice = invoke("tune", WASTE, "--param=x=0,50", *SMALL, "--budget=50", code=code)
    assert "maze tune --resume" in invoke("tournament", "--out", OUT, code=2)
    assert "Charts in my out" in invoke(*shlex.split(advice.splitlines()[-1])[1:])


@pytest.mark.slow
def test_a_source_is_kept_and_an_edit_changes_nothing(invoke, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "data/sources/cpp", ".", dirs_exist_ok=True)
    source = Path("sol.cpp").rename("my sol.cpp")
    code = source.read_text()
    for name in "ab":
        Path(f"{name}.txt").write_text(name)

    def edit_and_stop():
        source.write_text("not C++")
        interrupt()

    at_stage(monkeypatch, 2, edit_and_stop)
    what = "'my sol.cpp' {x} {file}", "--param=x=1..3", "--param=file=a.txt,b.txt"
    invoke("tune", *what, *SMALL, "--budget=50", code=130)
    assert "has been edited" in invoke(*RESUME)
    assert json.loads(invoke(*RESUME, "--budget=70", "--json"))["lost"] == 0
    for name in "candidate", "tuned", "start":
        kept = OUT / "sources" / name
        assert ((kept / source).read_text(), (kept / "b.txt").read_text()) == (code, "b")


@pytest.mark.parametrize("pace", [0.05, 1, 400])
def test_a_budget_in_minutes_is_spent_and_kept(monkeypatch, pace):
    now = 0.0
    monkeypatch.setattr(budget.time, "monotonic", lambda: now)
    clock, played = budget.Clock(budget.Budget(budget.MOST_GAMES, minutes=60), spent=0), 0
    while games := (clock.search_games(played) - played) // 2:
        now, played = now + games / pace, played + games
        clock.observe(games, games / pace)
    assert 0.75 * 3600 < now <= 0.8 * 3600
    played = 0
    while games := clock.measured_games(played) - played:
        now, played = now + 4 * games / pace, played + games  # the start is slow
        clock.observe(2 * games, 4 * games / pace)
    assert 0.95 * 3600 < now <= 1.2 * 3600


@pytest.mark.slow
def test_a_timed_tuning_also_stops_at_its_games_and_resumes_as_it_is(invoke):
    flags = WASTE, "--param=x=0,50", *SMALL, "--json"
    found = json.loads(invoke("tune", *flags, "--minutes=1000", "--budget=250"))
    assert (found["games"], 150 < found["search_games"] <= 200) == (25, True)
    assert json.loads(invoke(*RESUME, "--json")) == found
    hurried = json.loads(invoke("tune", *flags, "--minutes=1e-9", "--overwrite"))
    assert (hurried["games"], hurried["search_games"] <= 40) == (5, True)
    assert "above 0" in invoke("tune", *flags, "--minutes=0", code=2)


@pytest.mark.slow
def test_the_page_fits_a_phone_and_its_dots_stand_over_their_labels(
    invoke, visit, visit_in_firefox
):
    invoke("tune", WASTE, "--param=x=-1,0,20,900", "--start=x=900", *SMALL, "--budget=100")
    page = visit(OUT.absolute() / "tuning.html", width=390, height=844)

    def middles(selector):
        boxes = [each.bounding_box() for each in page.locator(f"figure {selector}").all()]
        return [box["x"] + box["width"] / 2 for box in boxes]

    crashing, *others = middles(".label")
    assert middles("circle.estimate") == pytest.approx(others, abs=1.5)
    assert middles("text.lost") == pytest.approx([crashing], abs=1.5)
    assert middles("text.start") == pytest.approx(others[-1:], abs=1.5)
    assert page.locator("pre").bounding_box()["y"] < 200
    dots = "() => document.querySelectorAll('figure circle.estimate').length"
    assert visit_in_firefox(OUT / "tuning.html", script=dots) == [len(others)]


def test_a_half_finished_tuning_of_format_2_goes_on(invoke):
    OUT.mkdir()
    shutil.copy(Path(__file__).parents[1] / "data/tuning-format-2/tuning.json", OUT)
    before = json.loads((OUT / "tuning.json").read_text())["state"]
    assert json.loads(invoke(*RESUME, "--json"))["search_games"] > before["stages"][0]["played"]
    stored = json.loads((OUT / "run.json").read_text())
    after = stored["extras"]["tuning"]
    assert after["stages"][:1] == before["stages"]
    assert (len(after["sources"]), stored["limits"]) == (len(before["sources"]), before["limits"])
