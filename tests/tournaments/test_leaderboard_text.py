import pytest

from mazekit import run_tournament
from mazekit.tournaments.analysis.leaderboard import build_leaderboard
from mazekit.tournaments.reports.text.leaderboard import leaderboard_text
from mazekit.tournaments.storage.folder import RunFolder


def table_of(invoke, *flags):
    return invoke("tournament", "--strategy", "random", "-j1", "--no-report", *flags)


def test_the_ratio_to_the_optimum_is_shown_only_where_it_says_something(invoke):
    assert "optimum" not in table_of(invoke, "--size", 5)
    lines = table_of(invoke, "--suite", "tiny", "--strategy", "greedy", "--strategy", "mover")
    cells = {line.split()[1]: line.split()[-1] for line in lines.splitlines() if "/1,200" in line}
    assert cells["mover"] == "-"
    assert cells["random"].startswith("±")


@pytest.mark.parametrize("name", ["<b>", "a&b"])
def test_a_notebook_shows_names_as_text(name):
    page = run_tournament({name: "random"}, suite="tiny", games=1, jobs=1)._repr_html_()
    assert name not in page
    assert "<td>240/240</td>" in page


def test_a_chain_of_ties_says_who_beats_whom(invoke, tmp_path, monkeypatch):
    others = [f"--strategy={name}=random" for name in "abc"]
    table_of(invoke, *others, "--size", 5, "--out", "run")
    results = RunFolder(tmp_path / "run").read_results()
    games = results.queries(0)
    noise = games - games[:, ::-1]
    # Each is 1 worse than the one before; only those two apart share their noise.
    scores = [games + 1000 + at + noise * step for at, step in enumerate((0, 1, 0, 1))]
    monkeypatch.setattr(results, "queries", scores.__getitem__)
    lines = leaderboard_text(results, build_leaderboard(results, [None] * 40)).splitlines()
    assert [line.split()[-1] for line in lines[2:7]] == ["beats", "3", "4", "-", "-"]
