"""The review of an entrant's games."""

import json
import re
import runpy
import shlex
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from mazekit import generate
from mazekit.players.hosting.builtin_runner import BuiltinRunner
from mazekit.strategies.evaluation.evaluator import Evaluator
from mazekit.tournaments.execution.batches import BatchResult
from mazekit.tournaments.execution.workers import parallel_map
from mazekit.tournaments.review import run, sampling
from mazekit.tournaments.review.decisions import KINDS
from mazekit.tournaments.review.tally import tally_games
from mazekit.tournaments.storage.folder import RunFolder

FLAWED = Path(__file__).with_name("flawed.py")

pytestmark = pytest.mark.usefixtures("tallied")


@pytest.fixture(scope="module")
def flaws(run_maze, tmp_path_factory):
    """The flawed games replace those of stand-ins, as seven hosts would each load the champion."""
    folder, names = tmp_path_factory.mktemp("flaws"), (*KINDS, "none")
    entrants = [f"--strategy={name}=random" for name in names]
    options = "--size=5", "--games=1", "-j1", "--no-report"
    run_maze("tournament", *entrants, *options, "--out", folder)
    flawed = runpy.run_path(str(FLAWED))["Flawed"]
    with RunFolder(folder).results_to_extend() as results:
        plan = results.plan
        for name in names:
            runner = BuiltinRunner(partial(flawed, name), plan.limits)
            games = (runner.play_repeats(board, plan.seed, range(1), 0) for board in plan.distinct)
            pieces = [(slot, 0, played) for slot, played in enumerate(games)]
            results.add(BatchResult(entrant_name=name, pieces=pieces, seconds=0))
    return folder


@pytest.fixture(scope="module")
def weak(run_maze, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weak")
    options = "--size=5", "--games=2", "--max-queries=20000", "-j1", "--no-report"
    run_maze("tournament", "--strategy=greedy", "--strategy=mover", *options, "--out", folder)
    return folder


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_flaw_heads_its_review(flaws, review, kind):
    found, sound = review(flaws, kind), review(flaws, "none")
    assert found["mistakes"][0]["kind"] == kind
    assert found["mistakes"][0]["queries_per_game"] > 3 * sound["mistakes_per_game"]
    costs = [mistake["queries_per_game"] for mistake in found["mistakes"]]
    assert costs == sorted(costs, reverse=True)
    for split in found["mistakes"][0]["splits"].values():
        assert sum(split.values()) == pytest.approx(costs[0])


def test_the_headline_says_where_and_each_command_shows_its_example(flaws, review, run_maze):
    text = run_maze("review", flaws, "coin2").stdout
    cost = review(flaws, "coin2")["mistakes"][0]["queries_per_game"]
    headline = text.splitlines()[1]
    assert headline.startswith(f"Dearest: {cost:.1f} queries a game: built instead of moving (")
    assert headline.endswith("within 2 cells of the target).")
    assert "champion's estimate" in text and "measured gap" in text and "sample" not in text
    examples = review(flaws, "coin2")["mistakes"][0]["examples"]
    assert len({example["board"] for example in examples}) == 3
    for example in examples:
        shown = run_maze(*shlex.split(example["command"])[1:]).stdout
        assert "\n".join(example["drawing"]) in shown
        assert (
            f"built instead of moving: COIN2 leaves {example['expected'] + example['cost']:.1f}"
            in shown
        )


def test_the_adjusted_mean_is_that_of_compare(flaws, review, run_maze):
    compared = json.loads(run_maze("compare", flaws, "coin1", "none", "--luck", "--json").stdout)
    means = [review(flaws, name)["adjusted"]["value"] for name in ("coin1", "none")]
    assert compared["difference"]["value"] == pytest.approx(means[0] - means[1])


def test_with_tables_the_mistakes_are_the_gap_to_the_optimum(run_maze, review, solve, tmp_path):
    board = generate("random", 4, 0.3, 5)
    (tmp_path / "board.txt").write_text(board.text())
    words = "--strategy=markov", "--boards=board.txt", "--games=150", "-j1", "--no-report"
    run_maze("tournament", *words, "--out=run")
    assert review("run")["exact_games"] == 0
    solve(board)
    found, optimum = review("run"), Evaluator(exact=True).position(board).expected
    assert found["exact_games"] == found["games"] == 150
    assert found["measured_gap"]["value"] == pytest.approx(found["mean_queries"] - optimum)
    adjusted = found["adjusted"]
    assert adjusted["low"] < optimum + found["mistakes_per_game"] < adjusted["high"]
    assert adjusted["high"] - adjusted["low"] < 0.2 * optimum


def test_loops_are_named_and_long_games_are_scaled_up(weak, review, run_maze):
    found = review(weak, "mover")
    lost = found["games"] - found["solved"]
    assert found["loops"]["games"] >= lost > 10
    assert found["loops"]["queries_per_game"] == pytest.approx(found["mean_queries"], rel=0.01)
    assert found["reviewed_queries"] < found["played_queries"] / 5
    first = found["mistakes"][0]
    assert (
        first["kind"] == "coin1" and first["times_per_game"] > 3 * first["count"] / found["games"]
    )
    assert first["splits"]["loop"]["in loops"] > 0.99 * first["queries_per_game"]
    text = run_maze("review", weak, "mover", "--all").stdout
    assert text.splitlines()[1].startswith("Loops take ") and "Long games were sampled" in text
    assert re.search(r"queries a game: moved instead of building\n(  .*\n)*  .* in loops", text)
    loop = found["loops"]["examples"][0]
    shown = run_maze(*shlex.split(loop["command"])[1:], code=1).stdout
    assert f"There is a loop of {loop['queries']:,} queries" in shown


def test_only_all_shows_more_than_two_kinds(weak, review, run_maze):
    kinds = [kind["description"] for kind in review(weak, "greedy")["mistakes"]]
    short, whole = (run_maze("review", weak, "greedy", *more).stdout for more in ([], ["--all"]))
    assert len(kinds) > 2 and all(kind in whole for kind in kinds)
    assert [kind for kind in kinds if kind in short] == kinds[:2]
    assert len(short.splitlines()) <= 50 and "--all" in short


@pytest.mark.parametrize(
    ("idle", "headline"), [("loop", "Loops take "), ("wander", "A game ran away: ")]
)
def test_one_runaway_among_many_games_leads_the_smallest_sample(run_maze, idle, headline):
    options = "--size=10", "--games=1", "-j1", "--no-report", "--out=run"
    run_maze("tournament", "--strategy=p=random", *options)
    player = runpy.run_path(str(FLAWED))["RarelyIdle"]
    with RunFolder(Path("run")).results_to_extend() as results:
        plan, pieces = results.plan, []
        for slot, board in enumerate(plan.distinct):
            runner = BuiltinRunner(partial(player, idle if slot == 17 else ""), plan.limits)
            pieces.append((slot, 0, runner.play_repeats(board, plan.seed, range(1), 0)))
        results.add(BatchResult(entrant_name="p", pieces=pieces, seconds=0))
    lines = run_maze("review", "run", "--budget=1").stdout.splitlines()
    assert lines[1].startswith(headline)
    assert plan.boards[plan.first_rows[17]].name in lines[5]


def test_a_sample_stands_for_the_whole_run(weak, review, run_maze):
    whole, sample = review(weak, "greedy"), review(weak, "greedy", "--budget", 5000)
    assert sample["reviewed_games"] < whole["reviewed_games"] / 2
    assert sample["mean_queries"] == whole["mean_queries"]
    assert sample["mistakes_per_game"] == pytest.approx(whole["mistakes_per_game"], rel=0.2)
    assert "A sample:" in run_maze("review", weak, "greedy", "--budget", 5000).stdout


def test_only_a_pages_commands_name_the_run_by_its_whole_path(weak, run_maze):
    shutil.copytree(weak, "run")
    text = run_maze("review", "run", "greedy", "--budget=1", "--html=page.html").stdout
    assert (
        "--run run " in text and f"--run {Path('run').resolve()} " in Path("page.html").read_text()
    )


def test_a_sample_never_misses_the_long_games(weak):
    results = RunFolder(weak).read_results(["mover"])
    queries, picks = results.queries(0), sampling.pick_games(results, 0, budget=1)
    assert sum(pick.is_unbiased for pick in picks) == 3
    mean = sum(pick.weight * queries[pick.row, pick.repeat] for pick in picks)
    assert mean == pytest.approx(queries.mean())


@pytest.mark.parametrize(("held", "played"), [(0, 0), (2001, 2001), (9999, 9999), (5000, 10**9)])
def test_stretches_stand_for_every_query_once(held, played):
    stretches = sampling.stretches_of(held, played, key=7)
    assert sum((stop - start) * weight for start, stop, weight in stretches) == pytest.approx(
        played
    )
    assert (np.diff([end for stretch in stretches for end in stretch[:2]] + [held]) >= 0).all()


def test_work_is_kept_unless_it_is_damaged_or_stale(weak, review, tallied, monkeypatch):
    shutil.copytree(weak, "run", ignore=shutil.ignore_patterns(".maze-work"))
    words = "run", "greedy", "--budget", 2000
    first, games = review(*words), len(tallied)
    assert review(*words) == first and len(tallied) == games
    (kept,) = Path("run/.maze-work").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"false", b"true ", 1)[:-9])
    assert review(*words) == first and len(tallied) == games + 2
    monkeypatch.setattr(Evaluator, "identity", "another")
    assert review(*words) == first and len(tallied) == 2 * games + 2


def test_workers_give_the_same_review(weak, review, monkeypatch):
    for name in ("here", "there"):
        shutil.copytree(weak, name, ignore=shutil.ignore_patterns(".maze-work"))
    here = review("here", "greedy", "--budget", 9000)
    monkeypatch.setattr(run, "parallel_map", parallel_map)
    monkeypatch.setattr(run, "tally_games", tally_games)
    there = review("there", "greedy", "--budget", 9000, "-j2")
    assert str(there).replace("--run there", "--run here") == str(here)


def test_crashes_are_charged_apart_from_mistakes(run_maze, review, tmp_path):
    (tmp_path / "p.py").write_text(
        "class P:\n"
        "    def choose_coin(self, state):\n"
        "        return 'COIN2' if state.queries < 7 else 1 / 0\n"
        "    def choose_die(self, state, action):\n"
        "        return 'DICE1'\n"
    )
    (tmp_path / "b.txt").write_text(generate("random", 6).text())
    run_maze("tournament", "--strategy=p.py:P", "--boards=b.txt", "-j1", "--no-report", "--out=run")
    (tmp_path / "p.py").unlink()
    found = review("run")
    assert (found["solved"], found["reviewed_queries"]) == (0, 5 * 7)
    assert found["charged_per_game"] == pytest.approx(1_000_000 - 7)
    headline = run_maze("review", "run").stdout.splitlines()[1]
    assert headline.startswith("Dearest: 999,993 queries a game are charged")
    assert "(5 crashed)" in headline and "ZeroDivisionError" in headline
    (kind,) = found["faults"]
    assert (
        "ZeroDivision" in run_maze(*shlex.split(kind["examples"][0]["command"])[1:], code=1).stdout
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run"], "name the STRATEGY to review; run has greedy mover"),
        (["run", "gredy"], "did you mean 'greedy'"),
        (["run/games.csv", "greedy"], "is a file"),
        (["nowhere"], "nowhere: cannot read it"),
        (["run", "greedy", "--html", "run/journal.bin"], "would be replaced"),
        (["run", "greedy", "--html", "-", "--json"], "cannot both"),
    ],
)
def test_bad_usage(weak, run_maze, words, message):
    Path("run").symlink_to(weak)
    assert message in run_maze("review", *words, code=2).stderr
