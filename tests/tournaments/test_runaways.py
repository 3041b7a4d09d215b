import pytest

from mazekit import run_tournament
from mazekit.generators.suites import Group
from mazekit.tournaments.analysis.runaways import runaway_from, runaways_of, usual_queries
from mazekit.tournaments.storage.folder import RunFolder


def test_a_weak_players_long_games_are_no_runaways(tmp_path):
    options = {"suite": "quick", "games": 10, "jobs": 1}
    run_tournament(["random", "greedy"], out=tmp_path, **options)
    results = RunFolder(tmp_path).read_results()
    assert results.queries(0).max() > 15_000
    assert runaways_of(results, 0) == runaways_of(results, 1) == []


@pytest.mark.parametrize(
    ("group", "usual"),
    [(Group(20, 0), 400), (Group(20, 0.8), 150), (Group(10, 0), 150), (Group(40, 0.3), 600)],
)
def test_the_usual_length_is_the_groups_or_else_the_sizes(group, usual):
    medians = {Group(5, 0): 20, Group(20, 0): 400, Group(20, 0.3): 150, Group(20, 0.8): 90}
    assert usual_queries(medians, group) == usual


def test_a_runaway_is_long_for_its_player_and_long_in_itself():
    assert runaway_from(150) < 25_843 < runaway_from(2100)
    assert runaway_from(5) == 2000
    assert runaway_from(120, in_circles=True) < 2306 < runaway_from(120)
    assert runaway_from(None, in_circles=True) < 25_843 < runaway_from(None)
