import pytest

from mazekit.errors import counted
from mazekit.terminal import table
from mazekit.tournaments.analysis.figures import html_table
from mazekit.tournaments.setup.differences import setting_differences


def test_names_in_a_table_stay_text_and_wide_letters_line_up():
    rows = [("name", "mean"), ("1e3", "007"), ("  0.50", "1,200.0"), ("迷路", "\x1b[2J"), ("", "")]
    assert table(rows).split("\n") == [
        "name       mean",
        "1e3         007",
        "  0.50  1,200.0",
        "迷路    \\x1b[2J",
        "",
    ]


def test_names_in_a_notebooks_table_stay_text():
    page = html_table("<a>", ["<b>", "mean"], [("<i>", "1e3")])
    assert "<caption>&lt;a&gt;</caption>" in page and "<th>&lt;b&gt;</th>" in page
    assert "<td>&lt;i&gt;</td><td>1e3</td>" in page


@pytest.mark.parametrize("count, text", [(0, "0 queries"), (1, "1 query"), (1200, "1,200 queries")])
def test_a_noun_agrees_with_its_count(count, text):
    assert counted(count, "query", "queries") == text
    assert counted(2, "board") == "2 boards"


def test_a_verb_agrees_with_its_setting():
    assert list(
        setting_differences({"ranges": "a", "metric": 1}, {"ranges": "b", "metric": 2})
    ) == [
        "the ranges were a and are now b",
        "the metric was 1 and is now 2",
    ]
