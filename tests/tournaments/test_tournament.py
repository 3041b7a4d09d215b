import multiprocessing
import shlex
import shutil
import sys
from statistics import geometric_mean, mean, median

import pytest
import yaml

from mazekit import run_tournament
from mazekit.generators.suites import load_suite

SMALL = "tournament", "--no-report", "--max-queries", 5000, "--games", 3
THREE = "--strategy", "random", "--strategy", "mover", "--strategy", "greedy"


def test_the_leaderboard_follows_from_the_games(invoke, rows_of_csv, tmp_path):
    printed = invoke(*SMALL, *THREE, "--out", "run")
    games, ranking = rows_of_csv("run/games.csv"), rows_of_csv("run/leaderboard.csv")
    assert ",".join(games[0]).startswith("strategy,board,repeat,queries,outcome")
    header = "rank,strategy,games,solved,mean_queries,ci_low,ci_high,median_queries"
    assert ",".join(ranking[0]).startswith(header)
    assert [row["strategy"] for row in ranking] == ["greedy", "random", "mover"]
    assert {g["queries"] for g in games if g["outcome"] != "solved"} == {"5000"}
    groups = {}
    for game in games:
        key = game["size"], game["density"]
        groups.setdefault(key, {}).setdefault(game["strategy"], []).append(int(game["queries"]))
    stored = yaml.safe_load((tmp_path / "run/leaderboard.yaml").read_text())
    assert (stored["format"], len(stored["breakdown"])) == (1, 3 * 15)
    for row, entry in zip(ranking, stored["leaderboard"], strict=True):
        own = [game for game in games if game["strategy"] == row["strategy"]]
        queries = [int(game["queries"]) for game in own]
        lost = sum(game["outcome"] == "query-limit" for game in own)
        ratios = [mean(g[row["strategy"]]) / min(map(mean, g.values())) for g in groups.values()]
        assert list(entry) == list(row)
        assert (entry["games"], entry["solved"], entry["query_limit"]) == (360, 360 - lost, lost)
        assert float(row["mean_queries"]) == pytest.approx(mean(queries), abs=1e-3)
        assert entry["median_queries"] == median(queries)
        assert entry["relative_score"] == pytest.approx(geometric_mean(ratios), abs=1e-3)
        assert entry["ci_low"] < entry["mean_queries"] < entry["ci_high"]
    assert "Lost games, each counted as 5,000 queries" in printed

    for game in (games[7], games[-1]):
        flags = "--strategy", game["strategy"], "--repeat", game["repeat"]
        for way in ((), ("--run", "run")):
            assert f"solved in {game['queries']} " in invoke("play", game["board"], *flags, *way)


@pytest.mark.slow
def test_files_and_logs_do_not_depend_on_how_workers_start(maze, data_files, tmp_path):
    maze(*SMALL, *THREE, "--out", "one", "--jobs", 1)
    for method in multiprocessing.get_all_start_methods():
        maze(*SMALL, *THREE, "--out", method, "--jobs", 3, "--start-method", method)
        assert data_files(method) == data_files("one")
        lines = (tmp_path / method / "run.log").read_text().splitlines()
        logged = [line.split() for line in lines if " games in " in line]
        total = int(lines[0].split(" of ")[1].split()[0])
        assert sum(int(words[5]) for words in logged) == total
        assert all(words[2] != "MainProcess" for words in logged)


def test_names_and_other_entrants_change_nobodys_games(invoke, rows_of_csv, tmp_path, sample):
    shutil.copy(sample, tmp_path / "=1+1.txt")
    (tmp_path / "t.yaml").write_text("strategies: [random, {name: '@x,\"y\"', strategy: greedy}]")
    invoke(*SMALL, "--boards", sample, "--strategy", "greedy", "--out", "a")
    invoke(*SMALL, "t.yaml", "--boards", "=1+1.txt", "--out", "b")
    alone, beside = rows_of_csv("a/games.csv"), rows_of_csv("b/games.csv")[3:]
    assert [game["queries"] for game in alone] == [game["queries"] for game in beside]
    game = beside[0]
    assert (game["strategy"], game["board"]) == ('\'@x,"y"', "'=1+1")
    replayed = invoke("play", game["board"], "--run", "b", "--strategy", game["strategy"])
    assert f"solved in {game['queries']} " in replayed


def test_boards_with_one_stem_get_names_of_their_own(invoke, rows_of_csv, tmp_path, sample):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        shutil.copy(sample, tmp_path / folder / "1.txt")
    invoke(
        *SMALL, "--boards", "a", "--boards", "b", "--boards", "a/1.txt", *THREE[:2], "--out", "r"
    )
    assert {game["board"] for game in rows_of_csv("r/games.csv")} == {"a/1.txt", "b/1.txt"}


def test_an_earlier_run_is_never_replaced_unasked(invoke, data_files, tmp_path, sample):
    flags = *SMALL, "--boards", sample, *THREE[:2]
    invoke(*flags), invoke(*flags)
    assert len(list((tmp_path / "runs").iterdir())) == 2
    invoke(*flags, "--out", "run")
    before = data_files("run")
    assert "--overwrite" in invoke(*flags, "--out", "run", "--seed", 1, code=2)
    invoke(*flags, "--out", "run", "--overwrite", "--strategy", "exec:./missing", code=2)
    assert data_files("run") == before
    invoke(*flags, "--out", "run", "--seed", 1, "--overwrite")
    assert data_files("run") != before


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--boards", "bad.txt"], "bad.txt, line 3: stray character"),
        (["--boards", "empty"], "no board files"),
        (["--strategy", "random"], "entered twice"),
        (["--strategy", "exec:./missing"], "cannot start"),
        (["--games", "100000000"], "at most"),
        (["--exact"], "needs a --baseline"),
        (["--resume", "--overwrite"], "contradict"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(invoke, tmp_path, flags, complaint):
    (tmp_path / "bad.txt").write_text("3\n...\n.?.\n...\n1 1\n2 2\n")
    (tmp_path / "empty").mkdir()
    assert complaint in invoke("tournament", *THREE[:2], "--out", "run", *flags, code=2)
    assert not (tmp_path / "run").exists()


def test_failures_are_explained_and_cost_the_others_nothing(maze, rows_of_csv, tmp_path, sample):
    (tmp_path / "crash.sh").write_text("echo oh no >&2; exit 9")
    (tmp_path / "parricide.sh").write_text("kill -9 $PPID")
    specs = "exec:sh crash.sh", "exec:sleep 99", "exec:sh parricide.sh", "greedy"
    flags = [word for spec in specs for word in ("--strategy", spec)]
    done = maze(*SMALL, "--boards", sample, *flags, "--time-limit", 0.3, "--out", "run")
    outcomes = [game["outcome"] for game in rows_of_csv("run/games.csv")]
    assert outcomes == [o for o in ("crashed", "timeout", "crashed", "solved") for _ in range(3)]
    assert "exec:sleep 99 has failed every game so far" in done.stderr
    first = (tmp_path / "run/failures.txt").read_text().split("\n\n")[0]
    assert "exited with code 9" in first
    assert "| oh no" in first
    replay = shlex.split(first.split("replay: ")[1])[1:]
    assert "exited with code 9" in maze(*replay, code=1).stdout


def test_a_class_that_kills_its_parent_loses_only_its_games(maze, rows_of_csv, tmp_path, sample):
    (tmp_path / "mine.py").write_text(
        "import os\nclass Mine:\n"
        "    def choose_coin(self, state): os.kill(os.getppid(), 9); os._exit(1)\n"
        "    choose_die = choose_coin\n"
    )
    entrants = "--strategy=mine.py:Mine", "--strategy=greedy"
    maze("tournament", "--boards", sample, *entrants, "--games=1", "--no-report", "--out=run")
    assert [game["outcome"] for game in rows_of_csv("run/games.csv")] == ["crashed", "solved"]


def test_the_starters_play_and_a_bot_matches_its_built_in(maze, rows_of_csv, root, sample):
    bot = f"exec:{shlex.quote(sys.executable)} -m mazekit bot greedy"
    maze("tournament", root / "examples/tournament.yaml", "--games", 3, "--out", "starters")
    assert {game["outcome"] for game in rows_of_csv("starters/games.csv")} == {"solved"}
    maze(*SMALL, "--boards", sample, "--strategy", bot, "--strategy", "greedy", "--out", "bot")
    queries = [game["queries"] for game in rows_of_csv("bot/games.csv")]
    assert queries[:3] == queries[3:]
    assert [row["rank"] for row in rows_of_csv("bot/leaderboard.csv")] == ["1", "1"]


@pytest.mark.parametrize("games", [1, 10])
def test_the_ratio_to_the_optimum(games):
    (standing,) = run_tournament(["greedy"], suite="tiny", games=games).standings
    perfect = mean(entry.optimum for entry in load_suite("tiny"))
    assert standing.optimum_ratio == pytest.approx(standing.mean_queries / perfect, abs=1e-3)
    assert 1 < standing.optimum_high / standing.optimum_ratio < 1 + 0.2 / games**0.5


def test_a_few_games_give_no_ratio_to_the_optimum():
    boards = [entry.board for entry in load_suite("tiny")[:3]]
    (standing,) = run_tournament(["greedy"], boards=boards, games=1, jobs=1).standings
    assert (standing.optimum_ratio, standing.optimum_low, standing.optimum_high) == (None,) * 3
