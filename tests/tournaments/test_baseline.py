import re
import shutil
from pathlib import Path

import pytest
import yaml

from mazekit import InputError, generate, run_tournament
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.analysis.regression import Baseline
from mazekit.tournaments.setup.yaml_file import yaml_text
from mazekit.tournaments.storage.folder import RunFolder


def checked_baseline(path, plan):
    baseline = Baseline(path)
    baseline.check(plan)
    return baseline


@pytest.fixture
def check(invoke, tmp_path):
    """Enter a strategy as `mine` against the baseline of another."""

    def run(strategy, *flags, code=0):
        (tmp_path / "t.yaml").write_text(f"strategies: [{{name: mine, strategy: '{strategy}'}}]")
        out = (
            ("--baseline", "base/leaderboard.yaml")
            if (tmp_path / "base").exists()
            else ("--out", "base")
        )
        return invoke("tournament", "t.yaml", "--no-report", "-j1", *out, *flags, code=code)

    return run


def test_a_worse_strategy_fails_and_its_groups_are_named(check):
    check("greedy")
    assert "mine: unchanged" in check("greedy", "--exact")
    said = check("random", code=1)
    assert "mine: REGRESSION, worse beyond noise" in said
    assert "size 20, density 0.8: mean" in said


def test_a_better_strategy_passes_unless_exact(check):
    check("random")
    assert "mine: better, it needs" in check("greedy")
    assert "mine: DIFFERS" in check("greedy", "--exact", code=1)


def test_more_failed_games_fail(check):
    check("greedy", "--max-queries", 5000)
    assert "fails more games" in check("mover", "--max-queries", 5000, code=1)


def test_a_tolerance_lets_extra_losses_pass(check):
    terms = "--size", 5, "--max-queries", 300
    check("greedy", *terms)
    said = check("random", *terms, "--loss-tolerance", 1, code=1)
    assert "beyond --loss-tolerance 1" in said
    assert "within --loss-tolerance 50%" in check("random", *terms, "--loss-tolerance=50%", code=1)


def test_a_few_stalled_games_fail(check, cases, monkeypatch):
    staller = f"{cases / 'faults' / 'players.py'}:Staller"
    terms = "--size", 5, "--games", 4, "--no-recheck"
    check(staller, *terms)
    monkeypatch.setenv("STALL", "30000")
    assert "far longer than the baseline's spread explains" in check(staller, *terms, code=1)


def test_a_baseline_of_other_games_is_refused(check, sample, tmp_path):
    check("random", "--boards", sample)
    (tmp_path / "other.txt").write_text(sample.read_text().replace("#", ".", 1))
    (tmp_path / "renamed.txt").write_text(sample.read_text())
    check("random", "--boards", "renamed.txt", "--exact")
    for flags, complaint in (
        (["--boards", "other.txt"], "boards missing: sample"),
        (["--boards", sample, "--max-queries", 9], "(max_queries) was 1000000 and is now 9"),
        (["--boards", sample, "--seed", 1], "seed was 0 and is now 1"),
        (["--boards", sample, "--strategy", "greedy"], "none of these strategies"),
        (["--boards", sample, "--baseline", "t.yaml"], "not a leaderboard.yaml"),
    ):
        assert complaint in check("random", *flags, code=2)


@pytest.mark.parametrize(
    ("boards", "again"),
    [
        (["--suite=contest", "--size=5", "--density=0.8"], ["--suite=contest"]),
        (["--boards=near=a.txt", "--boards=far=b.txt", "--boards=c.txt"], []),
        (
            ["--kind=rooms", "--kind=maze", "--size=7,9", "--count=3"],
            ["--kind=maze", "--kind=rooms"],
        ),
        (["--kind=random", "--size=6", "--density=0.2,0.4", "--count=3"], ["--kind=random"]),
    ],
)
def test_what_is_left_out_is_taken_from_the_baseline(check, tmp_path, boards, again):
    for index, name in enumerate("abc"):
        (tmp_path / f"{name}.txt").write_text(generate("random", 5, index=index).text())
    terms = "--games=2", "--seed=3", "--max-queries=700", "--time-limit=9.5", "--memory-limit=512"
    check("greedy", *boards, *terms)
    for flags in {(), tuple(again)}:
        assert "mine: unchanged" in check("greedy", *flags, "--exact")
    assert "games_per_board) was 2 and is now 3" in check("greedy", "--games=3", code=2)


def test_a_family_is_judged_apart_from_others_of_its_size_and_density(check, tmp_path):
    for index, name in enumerate("ab"):
        (tmp_path / f"{name}.txt").write_text(generate("random", 10, 0.3, index=index).text())
    check("greedy", "--boards=near=a.txt", "--boards=far=b.txt", "--games=40")
    said = check("random", code=1)
    assert "near, size 10, density 0.3: mean" in said
    assert "far, size 10, density 0.3: mean" in said
    swapped = "--boards=near=b.txt", "--boards=far=a.txt"
    assert "or their families differ" in check("greedy", *swapped, code=2)


@pytest.fixture
def stored(tmp_path):
    """Play a run, and return its results and the path of its baseline."""

    def run(strategies, boards):
        folder = RunFolder(tmp_path / "run")
        run_tournament(strategies, boards=boards, games=1, jobs=1, max_queries=500, out=folder.path)
        return folder.read_results(), folder.leaderboard_yaml

    return run


def test_quoting_makes_no_difference_and_damage_is_named(stored):
    results, path = stored({"1e3": "random", "no": "greedy"}, [generate("random", 5)])
    text = path.read_text()
    quoted = yaml.dump(yaml.load(text, yaml.BaseLoader), default_style='"')
    for variant in (text, quoted, text.replace("'no'", "no").replace("500", "5e2")):
        path.write_text(variant)
        verdict = checked_baseline(path, results.plan).judge(results, exact=True)
        assert (verdict.passed, verdict.lines) == (True, ["1e3: unchanged", "no: unchanged"])
    for damage, complaint in (
        (text.replace("seed: 0", "seed: zero"), "expected a number, found 'zero'"),
        (text.replace("seed: 0", "seed: 0.5"), "expected a whole number"),
        (text.replace("seed: 0", "seed: [0]"), "not a leaderboard.yaml"),
        (text.replace("  games: 1", "  games: 0"), "groups of boards"),
        (text[: text.index("regression:")], "lacks 'regression'"),
    ):
        path.write_text(damage)
        with pytest.raises(InputError, match=complaint):
            checked_baseline(path, results.plan)


@pytest.mark.parametrize("name", ["1e3", "089", "0o17", "-.5E+3", "1_0", "y", "1.", "null"])
def test_a_name_is_text_to_every_reader(name):
    assert yaml_text([name, 1e-5, 7]) == f"['{name}', 1.0e-05, 7]\n"


def test_large_boards_are_stored_as_digests(stored, tmp_path):
    boards = [generate("random", 400, index=index) for index in range(8)]
    results, path = stored(["random"], boards[:7])
    assert path.stat().st_size < 4000
    assert checked_baseline(path, results.plan).judge(results, exact=True).passed
    # The first release stored every board, which made files of any size.
    text = path.read_text()
    old = text.replace(f"digest: {boards[0].digest}", "board: '" + "#" * (65 << 20) + "'")
    (tmp_path / "old.yaml").write_text(old)
    assert len(old) > len(text)
    assert checked_baseline(tmp_path / "old.yaml", results.plan).judge(results, exact=True).passed
    run_tournament(["random"], boards=boards[1:], games=1, max_queries=500, out=tmp_path / "other")
    with pytest.raises(InputError, match="boards changed: board-000"):
        checked_baseline(path, RunFolder(tmp_path / "other").read_results().plan)


def test_a_baseline_pins_the_generation_and_none_means_the_first(stored):
    _, path = stored(["champion", "random"], [generate("random", 5)])
    champion, text = parse_entrant("champion"), path.read_text()
    assert yaml.safe_load(text)["generations"] == {"champion": champion.generation}
    for line, generation in (("generations: {champion: 7}", 7), ("", 1)):
        path.write_text(re.sub("generations: .*", line, text))
        assert Baseline(path).pinned(champion).generation == generation
    assert Baseline(path).pinned(parse_entrant("random")).generation is None
    assert Baseline(path).pinned(parse_entrant("champion", "new")).parameters == {}


@pytest.fixture
def gate(invoke, tmp_path):
    """Play a config; the first one becomes the baseline of the others."""
    shutil.copy(Path(__file__).parents[1] / "data/release-8ef3a1a/players.py", tmp_path)

    def run(config, *flags, code=0):
        terms = "size: 5\nmax_queries: 3000\njobs: 1\nreport: false\nrecheck: false\n"
        (tmp_path / "maze.yaml").write_text(f"{terms}{config}")
        is_first = not (tmp_path / "base").exists()
        out = ("--out", "base") if is_first else ("--baseline", "base/leaderboard.yaml")
        return invoke("tournament", "maze.yaml", *out, *flags, code=code)

    return run


def test_a_player_with_another_argument_is_still_compared(gate):
    gate("strategies: [greedy, 'players.py:Mixer:moves=2']")
    said = gate("strategies: [greedy, 'players.py:Mixer:moves=0']", code=1)
    assert "players.py:Mixer:moves=0: REGRESSION" in said
    assert "the baseline calls it players.py:Mixer:moves=2" in said


def test_a_users_player_that_is_not_compared_never_passes(gate):
    gate("strategies: [greedy, 'a=players.py:Mixer']")
    assert "a: NOT COMPARED, it is not in this run" in gate("strategies: [greedy]", code=1)
    both = "strategies: ['a=players.py:Mixer', 'b=players.py:Crasher']"
    assert "b: NOT COMPARED, it is not in the baseline" in gate(both, code=1)
    assert ": passed" in gate("strategies: [random, 'a=players.py:Mixer']")


LOSER = """
import os
from players import Mixer

class Loser(Mixer):
    def choose_coin(self, state):
        if state.queries == 0:
            self.lot = state.rng.randrange(60)
        if self.lot < int(os.environ.get("CRASHES", 0)):
            raise RuntimeError
        return "COIN2" if self.lot >= 60 - int(os.environ["LOSSES"]) else super().choose_coin(state)
"""


@pytest.mark.parametrize(
    ("before", "losses", "crashes", "code"), [(6, 9, 0, 0), (0, 3, 0, 1), (6, 6, 3, 1)]
)
def test_chance_explains_more_losses_but_no_first_loss_or_crash(
    gate, tmp_path, monkeypatch, before, losses, crashes, code
):
    (tmp_path / "loser.py").write_text(LOSER)
    config = "strategy: loser.py:Loser\nsuite: quick\ngames: 4"
    monkeypatch.setenv("LOSSES", str(before))
    gate(config)
    monkeypatch.setenv("LOSSES", str(losses))
    monkeypatch.setenv("CRASHES", str(crashes))
    said = gate(config, code=code)
    assert ("fails more games" if code else "within what chance explains") in said
