"""Many games side by side, as arrays, and the kernels that start and step them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazekit.game.board import EDGE, Grid
from mazekit.game.dice import draw, play_query, toss
from mazekit.gym.observations import (
    NO_ACTION,
    PAWN_PLANE,
    Observation,
    View,
    fill_features,
    fill_planes,
    mark_action,
)
from mazekit.kernels.jit import no_alloc

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

_STATUS = np.dtype(
    [
        *(
            (name, np.int64)
            for name in ("dice_key", "episodes_key", "boards_key", "episode", "queries")
        ),
        *((name, np.int32) for name in ("size", "start", "target", "pawn", "action")),
        *((name, np.uint32) for name in ("left", "hit", "pushed")),  # the last step's changes
        ("has_ended", np.bool_),
    ],
    align=True,
)


class GameArrays(NamedTuple):
    """Indexed by copy. All grids have the same width; EDGE fills what a smaller board leaves."""

    status: NDArray[Any]
    """Episode e has its dice from `draw(episodes_key, e)`, its board from `draw(boards_key, e)`."""
    grids: Grid
    planes: Observation
    """Flat, and kept up to date cell by cell. Either this or `features` is empty."""
    features: Observation
    places: NDArray[np.uint32]
    """[cell]: its place in a plane."""
    width: int
    two_step: bool
    max_queries: int
    max_steps: int


def new_games(copies: int, view: View, max_queries: int, max_steps: int) -> GameArrays:
    width, seen = view.side + 2, view.blank(copies)
    places = np.pad(np.arange(view.side**2, dtype=np.uint32).reshape(view.side, -1), 1)
    return GameArrays(
        np.zeros(copies, _STATUS),
        np.empty((copies, width * width), np.uint8),
        seen.reshape(copies, -1) if view.has_planes else np.empty((0, 0), np.uint8),
        np.empty((0, 0), np.float32) if view.has_planes else seen,
        places.ravel(),
        width,
        view.two_step,
        max_queries,
        max_steps,
    )


@no_alloc
def start_episodes(games: GameArrays, copies: Indices) -> None:
    """Once their grids, sizes, starts and targets are in place."""
    for copy in copies:
        game = games.status[copy]
        game.dice_key = draw(game.episodes_key, game.episode)
        game.pawn, game.queries = game.start, 0
        game.action, game.has_ended = NO_ACTION, False
        game.left = game.hit = game.pushed = game.start
        position = games.grids[copy], games.width, game.size, game.pawn, game.target, game.action
        if len(games.planes):
            fill_planes(games.planes[copy], games.width - 2, *position)
        else:
            fill_features(games.features[copy], *position)


@no_alloc
def step_games(
    games: GameArrays,
    choices: Indices,
    rewards: NDArray[np.float64],
    terminated: Flags,
    truncated: Flags,
    ended: Indices,
) -> tuple[int, int]:
    """Step each game that has not ended. Nothing changes unless all choices are valid.

    `ended` gets the games that had ended before, and the first number is how many; it is -1 for
    an invalid choice. The second is how many end now.
    """
    all_bits = 0
    for choice in choices:
        all_bits |= choice
    if not 0 <= all_bits < (2 if games.two_step else 8):
        return -1, 0
    before = now = 0
    for copy in range(np.uint64(len(choices))):
        game = games.status[copy]
        rewards[copy], terminated[copy], truncated[copy] = 0.0, False, False
        if game.has_ended:
            ended[before] = copy
            before += 1
            continue
        queries = game.queries
        _decide(games, copy, choices[copy])
        steps = (game.queries << games.two_step) + (game.action != NO_ACTION)
        has_won = game.pawn == game.target
        # As Gymnasium's TimeLimit does, the limit on steps truncates a win too.
        is_cut = (game.queries >= games.max_queries and not has_won) or steps >= games.max_steps
        rewards[copy], terminated[copy], truncated[copy] = queries - game.queries, has_won, is_cut
        game.has_ended = has_won or is_cut
        now += game.has_ended
    if len(games.planes):
        _update_planes(games)
    for copy in range(len(games.features)):
        game = games.status[copy]
        position = games.grids[copy], games.width, game.size, game.pawn, game.target, game.action
        fill_features(games.features[copy], *position)
    return before, now


@no_alloc
def _decide(games: GameArrays, copy: int, choice: int) -> None:
    game = games.status[copy]
    bits, pawn = draw(game.dice_key, game.queries), int(np.int64(game.pawn))
    if not games.two_step:
        coin = choice >> 2
        die = die_in(choice, toss(coin, bits))
    elif game.action != NO_ACTION:
        coin, die = game.action >> 1, choice
    else:
        game.action = toss(choice, bits)
        return
    stop, _, _, hit, pushed = play_query(games.grids[copy], games.width, pawn, coin, die, bits)
    game.left, game.pawn, game.hit, game.pushed = pawn, stop, hit, pushed
    game.queries, game.action = game.queries + 1, NO_ACTION


@no_alloc
def _update_planes(games: GameArrays) -> None:
    """A loop of its own without branches, so that the copies' waits for memory overlap."""
    places, area = games.places, (games.width - 2) ** 2
    for copy in range(np.uint64(len(games.planes))):
        game, grid, planes = games.status[copy], games.grids[copy], games.planes[copy]
        pawn, pawns = np.uint32(game.pawn), planes[PAWN_PLANE * area :]
        pawns[places[game.left]] = 0
        pawns[places[pawn]] = 1
        for changed in (game.hit, game.pushed):
            cell = pawn if grid[changed] == EDGE else changed  # the border has no place
            planes[places[cell]] = grid[cell]
    for copy in range(len(games.planes) if games.two_step else 0):
        mark_action(games.planes[copy], area, games.status[copy].action)


@no_alloc
def die_in(choice: int, action: int) -> int:
    """The die that one of the eight choices names for the action that its coin shows."""
    return choice >> (action & 1) & 1
