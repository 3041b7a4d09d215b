"""What the single and the vector environment share: their arguments, seeding and drawing."""

from numbers import Integral
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from mazekit.errors import InputError, unknown
from mazekit.game.board import (
    BLOCK,
    BLOCK_COLOUR,
    EMPTY_COLOUR,
    LINE_COLOUR,
    PAWN_COLOUR,
    TARGET_COLOUR,
    Cell,
)
from mazekit.game.dice import bits_showing, signed
from mazekit.game.result import DEFAULT_MAX_QUERIES, MOST_QUERIES
from mazekit.game.seeds import board_seeds, word_at
from mazekit.game.words import ACTIONS
from mazekit.gym.boards import boards_in, boards_key, chosen_boards, lay_out_board
from mazekit.gym.games import Indices, new_games, start_episodes
from mazekit.gym.observations import IMAGE, NO_ACTION, PLANES, WHITE, Interface, Observation, View

RENDER_MODES = ["ansi", "rgb_array", "human"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}
_OPTIONS = "board", "repeat"
_NO_LIMIT = 2**62


class Episodes:
    def __init__(
        self,
        copies: int,
        max_steps: int | None,
        render_mode: str | None,
        *,
        board: Any = None,
        suite: str | None = None,
        kind: Any = None,
        size: Any = None,
        density: Any = None,
        max_queries: int = DEFAULT_MAX_QUERIES,
        observation: str = PLANES,
        two_step: bool = False,
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(render_mode), RENDER_MODES)
        self._render_mode = render_mode
        self._boards = chosen_boards(board, suite, kind, size, density)
        self.view = View(observation, two_step, self._boards.side).checked()
        self.games = new_games(
            whole("num_envs", copies, 1, MOST_QUERIES),
            self.view,
            whole("max_queries", max_queries, 1, MOST_QUERIES),
            _NO_LIMIT if max_steps in (None, -1) else whole("max_episode_steps", max_steps, 1),
        )
        self.seeds: list[int | None] = [None] * len(self.games.status)
        self.action_space: Discrete[np.int64] = Discrete(2 if two_step else 8)
        self._shape = -1, *self.view.blank().shape
        one = self.view.shown(self.view.blank())
        low, high = 0 if self.view.has_planes else -1, WHITE if observation == IMAGE else 1
        self.observation_space = Box(low, high, one.shape, one.dtype.type)

    @property
    def observations(self) -> Observation:
        if not self.view.has_planes:
            return self.games.features
        return self.view.shown(self.games.planes.reshape(self._shape))

    @property
    def interface(self) -> Interface:
        return Interface(self.view, self.observation_space, self.action_space)

    def leave_observations(self) -> None:
        """Go on in new arrays, so that those handed out so far stay as they are."""
        games = self.games
        self.games = games._replace(planes=games.planes.copy(), features=games.features.copy())

    def draw_future(self, generator: np.random.Generator) -> None:
        """New dice for the running episodes, and new later episodes. A coin that shows, stays."""
        for copy, seed in enumerate(self.seeds):
            if seed is None:
                continue
            game = self.games.status[copy]
            game["episodes_key"], game["boards_key"], key = generator.integers(2**63, size=3)
            while not _shows(int(key), int(game["queries"]), int(game["action"])):
                key = generator.integers(2**63)
            game["dice_key"] = key

    def reset(self, copy: int, seed: int | None, options: dict[str, Any]) -> None:
        """With a seed or an option, the episode is a tournament's game; else it is the next one."""
        for key in options.keys() - _OPTIONS:
            raise unknown("option", str(key), _OPTIONS)
        if seed is None and not options:
            self.restart(np.array([copy]))
            return
        game = self.games.status[copy]
        repeat = options.get("repeat", 0 if seed is not None else game["episode"] + 1)
        repeat = whole("repeat", repeat, 0)
        seed = whole("seed", self.seeds[copy] if seed is None else seed, 0, 2**128)
        board, *others = boards_in(options.get("board") or self._boards.first(seed))
        if others:
            raise InputError(f"an episode has one board, and {options['board']} holds more")
        lay_out_board(self.games, copy, board)
        self.seeds[copy], game["episode"], game["boards_key"] = seed, repeat, boards_key(seed)
        game["episodes_key"] = signed(board_seeds(seed, board).dice_key)
        start_episodes(self.games, np.array([copy]))

    def restart(self, copies: Indices) -> None:
        self._boards.restart(self.games, copies)

    def position(self, copy: int) -> tuple[Any, tuple[int, int], tuple[int, int]]:
        """The blocks, the target and the pawn."""
        game, width = self.games.status[copy], self.games.width
        inside = slice(1, game["size"] + 1)
        blocks = self.games.grids[copy].reshape(width, width)[inside, inside] == BLOCK
        return blocks, divmod(int(game["target"]), width), divmod(int(game["pawn"]), width)

    def render(self, copy: int) -> Any:
        if self._render_mode == "rgb_array":
            return image_of(*self.position(copy), self.view.side)
        game = self.games.status[copy]
        text = text_of(*self.position(copy), int(game["queries"]), int(game["action"]))
        if self._render_mode == "human":
            print(text)
        return text if self._render_mode == "ansi" else None

    def refusal(self, actions: object) -> InputError:
        return InputError(
            f"an action is a whole number from 0 to {self.action_space.n - 1}, "
            f"one for each environment; got {actions!r:.60}"
        )


def _shows(dice_key: int, query: int, action: int) -> bool:
    return action == NO_ACTION or word_at(dice_key, query) & 1 == bits_showing(action, 0)


def whole(name: str, value: Any, least: int, most: int = _NO_LIMIT) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if not is_whole or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}, not {value!r:.40}")
    return int(value)


_IMAGE_PIXELS = 480


def text_of(blocks: NDArray[np.bool_], target: Cell, pawn: Cell, queries: int, action: int) -> str:
    """P is the pawn, T the target, and X a block on the target."""
    cells = np.where(blocks, "#", ".")
    on_target = target[0] - 1, target[1] - 1
    cells[on_target] = "X" if blocks[on_target] else "T"
    cells[pawn[0] - 1, pawn[1] - 1] = "P"
    showing = "" if action == NO_ACTION else f"; the coin shows {ACTIONS[action]}"
    return "".join(f"{' '.join(row)}\n" for row in cells) + f"queries: {queries}{showing}\n"


def image_of(blocks: NDArray[np.bool_], target: Cell, pawn: Cell, side: int) -> NDArray[np.uint8]:
    """The target is a ring and the pawn a disc. All boards up to `side` give the same shape."""
    scale = max(4, min(32, _IMAGE_PIXELS // side // 2 * 2))
    image = np.empty((side, scale, side, scale, 3), np.uint8)
    image[:] = _rgb(LINE_COLOUR)
    colours = np.where(blocks[..., None], _rgb(BLOCK_COLOUR), _rgb(EMPTY_COLOUR))
    image[: len(blocks), 1:, : len(blocks), 1:] = colours[:, None, :, None]
    radii = np.hypot(*(np.indices((scale, scale)) - scale / 2)) / scale
    for (row, column), shape, colour in (
        (target, (radii > 0.24) & (radii <= 0.42), TARGET_COLOUR),
        (pawn, radii <= 0.32, PAWN_COLOUR),
    ):
        image[row - 1, :, column - 1][shape] = _rgb(colour)
    return image.reshape(side * scale, side * scale, 3)


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))
