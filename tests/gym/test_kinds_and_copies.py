import copy
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from mazekit import Board, InputError, generate, play
from mazekit.gym import as_strategy

ID = "mazekit:Coins-v0"


def corners(size, density, rng):
    return Board(["." * size] * size, (size, rng.randint(1, size)), (1, 1))


def future_of(env, steps=12):
    return b"".join(
        env.step(np.ones(env.action_space.shape, int))[0].tobytes() for _ in range(steps)
    )


@pytest.mark.parametrize("make", [gymnasium.make, lambda *a, **k: gymnasium.make_vec(*a, 2, **k)])
def test_a_new_generator_gives_a_copy_its_own_dice(make):
    env = make(ID, kind="walled-target", size=20)
    env.reset(seed=0)
    futures = []
    for seed in (0, *range(20)):
        twin = copy.deepcopy(env)
        twin.np_random = np.random.default_rng(seed)
        futures.append(future_of(twin))
    assert futures[0] == futures[1]
    assert len(set(futures)) == 20
    assert future_of(copy.deepcopy(env)) == future_of(env)


def test_a_coin_that_shows_stays_when_the_dice_are_new():
    env = gymnasium.make(ID, kind="full", size=9, two_step=True)
    for seed in range(20):
        env.reset(seed=seed)
        shows_remove = env.step(1)[0][7].all()
        env.np_random = np.random.default_rng(seed)
        env.step(0)
        if not shows_remove:
            assert env.unwrapped.state.rows == env.unwrapped.board.rows


@pytest.mark.filterwarnings("ignore:.*share an object")
@pytest.mark.parametrize("observation", ["planes", "features"])
@pytest.mark.parametrize("limit", [{"max_queries": 9}, {"max_episode_steps": 9}])
def test_the_last_observation_outlives_a_reset_without_copies(observation, limit):
    def finals(copies):
        same_step = {"autoreset_mode": AutoresetMode.SAME_STEP}
        settings = {"size": 3, "copy": copies, "observation": observation, **limit}
        envs = gymnasium.make_vec(ID, 3, "sync", vector_kwargs=same_step, **settings)
        envs.reset(seed=0)
        infos = [envs.step(np.full(3, step % 8))[4] for step in range(40)]
        return [o.tobytes() for info in infos for o in info.get("final_obs", ()) if o is not None]

    assert len(finals(True)) > 10
    assert finals(False) == finals(True)


def test_several_kinds_are_a_mix_and_may_be_ones_own(tmp_path):
    (tmp_path / "gen.py").write_text(
        "from mazekit import generate\n"
        "def solid(size, density, rng): return generate('full', size, seed=rng.getrandbits(30))\n"
    )
    kinds = ["maze", corners, f"{tmp_path}/gen.py:solid"]
    env, drawn = gymnasium.make(ID, kind=kinds, size=6, density=0.4), Counter()
    for seed in range(30):
        env.reset(seed=seed)
        boards = [generate(k, 6, None if k == "maze" else 0.4, seed) for k in kinds]
        drawn[boards.index(env.unwrapped.board)] += 1
    assert len(drawn) == 3
    twin = pickle.loads(pickle.dumps(env.unwrapped))
    assert all((twin.reset()[0] == env.reset()[0]).all() for _ in range(9))
    with pytest.raises(InputError, match="takes no density"):
        gymnasium.make(ID, kind=["rooms", "maze"], density=0.2)
    with pytest.raises(InputError, match="<lambda> failed at size 10, seed 3"):
        gymnasium.make(ID, kind=lambda n, *_: Board(["." * n] * n, (1, 1), (1, 1))).reset(seed=3)


@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
def test_a_policy_sees_what_any_vector_environment_shows(mode):
    envs, seen = gymnasium.make_vec(ID, 2, mode, size=5, observation="image"), []
    first = envs.reset(seed=4)[0][0]
    play(
        generate("random", 5, seed=4),
        as_strategy(lambda o: seen.append(o) or 0, envs),
        max_queries=1,
    )
    assert (seen[0] == first).all()


def test_a_wrapper_inside_a_vector_environment_is_noticed():
    envs = gymnasium.make_vec(ID, 2, "sync", wrappers=[gymnasium.wrappers.FlattenObservation])
    with pytest.raises(InputError, match="a wrapper changes"):
        as_strategy(print, envs)


@pytest.mark.parametrize("seed", [[1, 2, 3], 7])
def test_the_seeds_are_told_as_by_a_sync_environment(seed):
    envs = [gymnasium.make_vec(ID, 3, mode) for mode in ("sync", "vector_entry_point")]
    for env in envs:
        env.reset(seed=seed)
    assert envs[0].np_random_seed == envs[1].np_random_seed


@pytest.mark.parametrize(("size", "scale", "pixels"), [(3, 12, 36), (5, 7, 36), (10, 4, 44)])
def test_an_image_is_the_planes_enlarged(size, scale, pixels):
    image, planes = (gymnasium.make(ID, size=size, observation=o) for o in ("image", "planes"))
    assert image.observation_space == gymnasium.spaces.Box(0, 255, (4, pixels, pixels), np.uint8)
    for act in (lambda env: env.reset(seed=1), lambda env: env.step(5)):
        large = np.kron(act(planes)[0], np.full((scale, scale), 255))
        assert (act(image)[0] == np.pad(large, [(0, 0), *[(0, pixels - scale * size)] * 2])).all()
