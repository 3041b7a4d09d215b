"""A built-in that can be asked about any position, in any order."""

from typing import NamedTuple

from mazekit.errors import InputError
from mazekit.game.state import State, Strategy
from mazekit.game.words import ACTIONS, Action, Coin, Die
from mazekit.players.entrants.builtin import BuiltinEntrant


class _Answer(NamedTuple):
    state: State
    queries: int
    key: object
    player: Strategy
    """It has chosen `coin`, and waits to be asked for a die."""
    coin: Coin


class Adviser:
    """A built-in's class serves one game, and remembers its plans from query to query.

    So each position gets a new player. The exception is one `State` that is asked about at each
    query from its first: that is a game, which is played just as the built-in plays it.
    """

    def __init__(self, entrant: BuiltinEntrant) -> None:
        self.entrant, self._make = entrant, entrant.maker()
        self._make()  # refuses bad parameters now
        self._game: _Answer | None = None
        self._latest: _Answer | None = None

    def choose_coin(self, state: State) -> Coin:
        return Coin.COIN1 if _is_won(state) else self._answer(state).coin

    def choose_die(self, state: State, action: Action) -> Die:
        if action not in ACTIONS:
            raise InputError(f"the action is one of {', '.join(ACTIONS)}, not {action!r:.40}")
        if _is_won(state):
            return Die.DICE1
        return self._answer(state).player.choose_die(state, Action(action))

    def _answer(self, state: State) -> _Answer:
        key, game = state.key, self._game
        for known in (game, self._latest):
            if (
                known
                and known.state is state
                and (known.queries, known.key) == (state.queries, key)
            ):
                return known
        goes_on = game and game.state is state and game.queries + 1 == state.queries
        player = game.player if game and goes_on else self._make()
        self._latest = _Answer(state, state.queries, key, player, player.choose_coin(state))
        if goes_on or state.queries == 0:
            self._game = self._latest
        return self._latest

    def __reduce__(self) -> tuple[type["Adviser"], tuple[BuiltinEntrant]]:
        """What it has been asked is no part of it, nor of an entrant's fingerprint."""
        return Adviser, (self.entrant,)

    def __repr__(self) -> str:
        return f"mazekit.strategy({self.entrant.spec!r})"


def _is_won(state: State) -> bool:
    if not isinstance(state, State):
        raise InputError(f"expected a State, such as State(board), not {state!r:.40}")
    return state.won
