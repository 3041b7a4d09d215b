import copy
import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

from mazekit import Board, InputError, Outcome, State, generate, play, read_board
from mazekit.game.dice import signed
from mazekit.game.seeds import derive
from mazekit.gym import as_strategy
from mazekit.gym.boards import scatter

ID = "mazekit:Coins-v0"
FORMS = [
    {},
    {"two_step": True},
    {"observation": "features"},
    {"observation": "features", "two_step": True},
]
BOARD = Board(("#...", "..#.", "....", ".#.."), target=(2, 4), start=(2, 1))


def scribbler(choices):
    """A policy that depends on all of its observation, and on how often it was asked."""
    calls = iter(range(10**9))
    return lambda seen: (int(seen.ravel() @ np.arange(seen.size) * 7) + next(calls) // 3) % choices


def episode(env, policy, **reset):
    observation, _ = env.reset(**reset)
    seen, total = [observation], 0.0
    while True:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        seen.append(observation)
        total += reward
        if terminated or truncated:
            return seen, -total, terminated


@pytest.mark.parametrize("form", [*FORMS, {"suite": "tiny"}, {"kind": "rooms", "size": [5, 8]}])
def test_it_passes_gymnasiums_checks_without_a_warning(form):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, **form).unwrapped)


@pytest.mark.parametrize("imports", ["gymnasium", "mazekit", "mazekit.gym"])
def test_the_name_is_known_whichever_is_imported_first(imports):
    code = (
        f"import sys, importlib.util, {imports}; importlib.util.find_spec('gymnasium');"
        "print('gymnasium' in sys.modules);"
        f"import gymnasium; print(gymnasium.make({ID!r}).action_space)"
    )
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", code], text=True)
    assert printed.split() == [str(imports == "gymnasium"), "Discrete(8)"]


def test_without_gymnasium_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium.vector", None)
    with pytest.raises(ImportError, match=r'pip install ".\[gym\]"'):
        from mazekit.gym import CoinsEnv  # noqa: F401


@pytest.mark.parametrize("form", FORMS)
def test_a_seeded_episode_is_the_tournaments_game(form):
    env = gymnasium.make(ID, size=[4, 6], density=0.3, max_queries=100, **form)
    choices, outcomes = env.action_space.n, set()
    for seed, repeat in [(0, 0), (1, 0), (2, 5), (3, 1), (2**64 - 1, 0), (5, 0), (6, 0), (7, 2)]:
        options = {"repeat": repeat} if repeat else None
        seen, queries, won = episode(env, scribbler(choices), seed=seed, options=options)
        board, shown, inner = env.unwrapped.board, [], scribbler(choices)
        assert board == generate("random", board.size, 0.3, seed)
        strategy = as_strategy(lambda o, s=shown, p=inner: s.append(o) or p(o), env)
        result = play(board, strategy, seed=seed, repeat=repeat, max_queries=100)
        assert (result.queries, result.outcome is Outcome.SOLVED) == (queries, won)
        assert np.array_equal(shown, seen[:-1])
        outcomes.add(won)
    assert outcomes == {True, False}


class ByTheFormula:
    def choose_coin(self, state):
        self.action = state.queries * 5 // 3 % 8
        return "COIN2" if self.action >= 4 else "COIN1"

    def choose_die(self, state, action):
        weight = 2 if action in ("RAM", "REMOVE") else 1
        return "DICE2" if self.action & weight else "DICE1"


def test_on_one_board_the_episodes_are_the_repeats(sample):
    env = gymnasium.make(ID, board=sample)
    for repeat in range(4):
        queries = episode(
            env, lambda _: env.unwrapped.state.queries * 5 // 3 % 8, seed=None if repeat else 9
        )[1]
        assert queries == play(read_board(sample), ByTheFormula, seed=9, repeat=repeat).queries
        assert env.unwrapped.state.won


@pytest.mark.parametrize(
    ("mode", "arguments"),
    [
        (AutoresetMode.NEXT_STEP, {"size": [3, 5], "density": [0, 0.5], "max_queries": 30}),
        (AutoresetMode.NEXT_STEP, {"size": 3, "two_step": True, "max_episode_steps": 9}),
        (AutoresetMode.SAME_STEP, {"suite": "tiny", "max_episode_steps": 20, **FORMS[2]}),
        (AutoresetMode.DISABLED, {"kind": "walled-target", "size": 3, "max_queries": 25}),
    ],
)
def test_the_vector_form_equals_that_many_single_ones(mode, arguments):
    ours = gymnasium.make_vec(ID, 7, autoreset_mode=mode, **arguments)
    theirs = gymnasium.make_vec(ID, 7, "sync", {"autoreset_mode": mode}, **arguments)
    assert (type(ours).__name__, ours.metadata["autoreset_mode"]) == ("CoinsVectorEnv", mode)
    ours.action_space.seed(0)
    wins = cuts = 0
    for seed in (5, None, [9, None, 8, 7, 6, 5, 4]):
        assert data_equivalence(ours.reset(seed=seed), theirs.reset(seed=seed), exact=True)
        for _ in range(100):
            actions = ours.action_space.sample()
            step = ours.step(actions)
            assert data_equivalence(step, theirs.step(actions), exact=True)
            assert step[0] in ours.observation_space
            wins, cuts, ended = wins + step[2].sum(), cuts + step[3].sum(), step[2] | step[3]
            if mode is AutoresetMode.DISABLED and ended.any():
                both = [env.reset(options={"reset_mask": ended}) for env in (ours, theirs)]
                assert data_equivalence(*both, exact=True)
    assert wins and cuts


def test_the_kernel_makes_the_boards_of_generate():
    for size, density, seed in [(3, 0.0, 0), (4, 1.0, 1), *((9, 0.3, seed) for seed in range(50))]:
        expected = State(generate("random", size, density, seed))
        grid, key = expected.grid + 5, signed(derive("board", "random", size, density, seed, 0))
        ends = scatter(grid, size + 2, size, density, key)
        assert ends == (expected.target_index, expected.pawn_index)
        assert grid.tolist() == expected.grid.tolist()


@pytest.mark.parametrize(
    "source", [{}, {"kind": "walled-start"}, {"suite": "quick", "density": 0.1}]
)
def test_each_episode_has_a_fresh_board(source):
    env = gymnasium.make(ID, size=[5, 10], **source).unwrapped
    boards = [env.reset(seed=None if at else 1) and env.board for at in range(150)]
    assert {board.size for board in boards} == {5, 10}
    assert len(set(boards)) == (16 if "suite" in source else 150)
    assert np.mean([board.density for board in boards]) == pytest.approx(
        {0: 0.3, 1: 0.25, 2: 0.1}[len(source)], abs=0.05
    )


def test_the_observations_are_as_documented():
    planes, _ = gymnasium.make(ID, size=5).reset(seed=0, options={"board": BOARD})
    assert planes[0, :4, :4].tolist() == State(BOARD).blocks.tolist()
    assert [np.argwhere(plane).tolist() for plane in planes[1:3]] == [[[1, 0]], [[1, 3]]]
    assert (planes[3, :4, :4].all(), planes.sum()) == (True, 3 + 2 + 16)
    features, _ = gymnasium.make(ID, board=BOARD, observation="features").reset()
    general, (north, _, west, east, *_) = features[:5], features[5:].reshape(8, 8)
    assert general == pytest.approx([1 / 3, 0, 0, 1, 0])
    assert (north[:2].tolist(), west[:2].tolist()) == ([1, 0], [0, 1])
    assert east == pytest.approx([0, 0, 1 / 3, 1 / 6, 0, 2 / 3, 1 / 3, 0])


def test_the_two_step_form_shows_the_action_and_charges_the_die():
    env = gymnasium.make(ID, board=BOARD, two_step=True, render_mode="ansi")
    env.reset(seed=0)
    planes, reward, *_ = env.step(1)
    (shown,) = np.flatnonzero(planes[4:].all(axis=(1, 2)))
    assert reward == 0 and f"shows {['SLIDE', 'RAM', 'PLACE', 'REMOVE'][shown]}" in env.render()
    planes, reward, *_ = env.step(0)
    assert shown in (2, 3) and reward == -1 and not planes[4:].any()


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_observations_stay_as_they_were_unless_the_caller_opts_in(make):
    for is_copied in (True, False):
        env = make(ID, disable_env_checker=True) if make is gymnasium.make else make(ID)
        env = env if is_copied else type(env.unwrapped)(copy=False)
        kept, _ = env.reset(seed=0)
        before, _ = kept.copy(), env.action_space.seed(0)
        for _ in range(20):
            env.step(env.action_space.sample())
        assert np.array_equal(kept, before) == is_copied


def test_a_copy_goes_on_by_itself():
    env = gymnasium.make_vec(ID, 3, max_queries=7)
    env.reset(seed=0)
    forms = [copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env]
    first, *others = ([each.step([at % 8] * 3) for at in range(20)] for each in forms)
    assert all(data_equivalence(tuple(first), tuple(other), exact=True) for other in others)


def test_it_renders_as_text_and_as_an_image():
    text, image = (gymnasium.make(ID, board=BOARD, render_mode=m) for m in ("ansi", "rgb_array"))
    text.reset(), image.reset()
    assert text.render() == "# . . .\nP . # T\n. . . .\n. # . .\nqueries: 0\n"
    centres = image.render()[16::32, 16::32].sum(axis=2)
    assert (centres < 600).tolist() == [
        [cell in "#P" for cell in row.split()] for row in text.render().splitlines()[:4]
    ]
    assert image.render()[32 + 16, 96 + 5].tolist() == [0xE6, 0x9F, 0]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"size": 2}, "out of range"),
        ({"size": "5-40"}, "range"),
        ({"size": []}, "size is empty"),
        ({"density": 30}, "0 to 1"),
        ({"kind": "maze", "density": 0.1}, "takes no density"),
        ({"kind": "room"}, "did you mean 'rooms'"),
        ({"suite": "tiny", "size": 9}, "no board has that size"),
        ({"suite": "tiny", "kind": "maze"}, "only one of"),
        ({"board": BOARD, "size": 4}, "do not go with board"),
        ({"board": Board(BOARD.rows, (2, 2), (2, 2))}, "starts on its target"),
        ({"observation": "plane"}, "did you mean 'planes'"),
        ({"max_queries": 0}, "max_queries must be"),
    ],
)
def test_wrong_arguments_are_named(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        gymnasium.make(ID, **arguments)


def test_wrong_steps_are_refused_and_change_nothing():
    single, vector = gymnasium.make(ID, max_queries=1).unwrapped, gymnasium.make_vec(ID, 2)
    for env, wrong in ((single, [8, -1, 1.5, "1"]), (vector, [[0, 8], [-1, 0], [0.5, 1], [0], 0])):
        with pytest.raises(ResetNeeded):
            env.step(env.action_space.sample())
        env.reset(seed=0)
        for action in wrong:
            with pytest.raises(InputError, match="from 0 to 7"):
                env.step(action)
        assert not env.episodes.games.status["queries"].any()
    assert single.step(4)[2:4] == (False, True)
    with pytest.raises(ResetNeeded):
        single.step(0)


def test_a_policy_that_does_not_fit_is_told_why():
    env = gymnasium.make(ID, size=3)
    with pytest.raises(InputError, match="must return 0 to 7, not 8"):
        play(BOARD, as_strategy(lambda _: 8))
    with pytest.raises(InputError, match="planes of size 3"):
        play(BOARD, as_strategy(lambda _: 0, env))
    with pytest.raises(InputError, match="a wrapper changes"):
        as_strategy(lambda _: 0, gymnasium.wrappers.FlattenObservation(env))
