"""The champion as a strategy."""

from mazekit.game.luck import draw, signed
from mazekit.game.state import State
from mazekit.game.words import ACTION_INDEX, COINS, DICE, Action, Coin, Die
from mazekit.strategies.champion.mind import Habits, Mind, new_mind, think
from mazekit.strategies.champion.weights import expert_for, load_experts

PATIENCE = 100
"""After this many queries for each row of the board, the escape begins."""

ESCAPE_ODDS = 8


class Champion:
    """Looks one query ahead, at values that a network makes from plans of the whole board."""

    def __init__(self) -> None:
        self._habits = Habits()
        self._mind: Mind | None = None
        self._dice = (0, 0)

    def choose_coin(self, state: State) -> Coin:
        if state.queries >= PATIENCE * state.size:
            # Random queries can win from anywhere, so a steady share of them ends every game.
            lot, bits = divmod(draw(signed(state.seed), state.queries), 8)
            if lot % ESCAPE_ODDS == 0:
                self._dice = (bits & 1, bits >> 1 & 1)
                return COINS[bits >> 2]
        if self._mind is None:
            _, prices, network = expert_for(state.size, load_experts())
            self._mind = new_mind(
                state.grid, state.width, state.target_index, prices, network, self._habits
            )
        choice = think(self._mind, state.grid, state.pawn_index)
        self._dice = (choice.first_die, choice.second_die)
        return COINS[choice.coin]

    def choose_die(self, state: State, action: Action) -> Die:
        return DICE[self._dice[ACTION_INDEX[action] % 2]]
