"""A starter class: maze play --strategy examples/starter.py:Starter"""

from mazekit import Action, Coin, Die, State


class Starter:
    """Moves when a move could win, and otherwise plays at random. Made anew for each game."""

    def choose_coin(self, state: State) -> Coin:
        if any(win_chance(state, action, Die.DICE2) for action in Coin.COIN1.actions):
            return Coin.COIN1
        return state.rng.choice(list(Coin))

    def choose_die(self, state: State, action: Action) -> Die:
        return max(Die.DICE2, Die.DICE1, key=lambda die: win_chance(state, action, die))


def win_chance(state: State, action: Action, die: Die) -> float:
    wins = sum(state.after(action, direction).won for direction in die.directions)
    return wins / len(die.directions)
