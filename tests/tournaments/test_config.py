from dataclasses import fields

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mazekit import InputError
from mazekit.players.entrants.entrant import parse_entrant
from mazekit.tournaments.setup.config import read_config
from mazekit.tournaments.setup.settings import Settings

BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "t.yaml").write_bytes(text.encode(encoding))
        return read_config(tmp_path / "t.yaml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_are_read_as_typed(read, tmp_path, encoding):
    text = (
        "max-queries: 1e5\r\nseed: 010\r\ngames: '1_000'\r\nboards: here\r\nreport: No\r\n"
        "jobs:\r\nstrategies:\r\n- random\r\n- {name: no, strategy: greedy}\r\n"
    )
    entrants = parse_entrant("random", None, tmp_path), parse_entrant("greedy", "no", tmp_path)
    assert read(text, encoding) == Settings(
        strategies=entrants,
        boards=(tmp_path / "here",),
        games=1000,
        seed=10,
        max_queries=10**5,
        report=False,
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("seed: 1\ngmaes: 3", "line 2: unknown key 'gmaes'; did you mean 'games'"),
        ("seed: 1\nseed: 2", "line 2: seed is given twice"),
        ("games: 0", "line 1: games: must be a whole number from 1"),
        ("games: 2.5", "whole number"),
        ("games: nan", "whole number"),
        ("games: [1]", "a single value"),
        ("time_limit: inf", "time_limit: must be a number above 0"),
        ("suite: quik", "did you mean 'quick'"),
        ("strategies:\n- random\n- gredy", "line 3: unknown strategy 'gredy'"),
        ("strategies:\n- name: x", "line 2: .* needs a `strategy`"),
        ("strategies: []", "empty"),
        ("boards: ['']", "empty"),
        ("format: 1\nleaderboard: []", "not a config; it goes after --baseline"),
        ("- random", "expected `key: value`"),
        ("strategies:\n\t- random", "line 2: not valid YAML.*tabs"),
        ("seed: !!python/object/apply:os.getpid []", "a single value"),
        (BOMB, "aliases expand"),
        ("boards: &a [*a]", "aliases expand"),
        ("boards: " + "[" * 5000, "nest"),
        ("#" * 2**21, "limit of 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_mistakes_name_line_and_cause(read, text, complaint):
    with pytest.raises(InputError, match=f"t.yaml.*{complaint}"):
        read(text)


def test_flags_override_the_file_and_replace_its_boards(read, tmp_path):
    flags = Settings(boards=(tmp_path,), seed=0)
    assert flags.over(read("suite: tiny\nseed: 4\ngames: 2")) == Settings(
        boards=(tmp_path,), seed=0, games=2
    )


VALUES = {
    "games": st.integers(1, 10**8),
    "seed": st.integers(0, 2**64 - 1),
    "time_limit": st.floats(1e-3, 1e6),
    "label": st.text(st.characters(codec="utf-8", exclude_categories=["C", "Z"]), min_size=1),
    "report": st.booleans(),
    "suite": st.sampled_from(["quick", "contest"]),
}
ANY_VALUE = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "strategy", "inputs", "c", "run"]), inner)
    ),
    max_leaves=5,
)


@given(st.fixed_dictionaries({}, optional=VALUES), st.sampled_from(["utf-8", "utf-16"]))
def test_what_a_yaml_library_writes_is_read_back(read, values, encoding):
    assert read(yaml.safe_dump(values, allow_unicode=True), encoding) == Settings(**values)


@given(st.sampled_from([field.name for field in fields(Settings)]), ANY_VALUE)
@settings(max_examples=300)
def test_any_value_of_any_key_is_taken_or_refused_by_its_line(read, key, value):
    try:
        taken = read(yaml.safe_dump({key: value}))
    except InputError as error:
        assert "t.yaml, line " in str(error)
    else:
        assert (getattr(taken, key) is None) == (value is None)
