"""The protocol's words. Each member equals its text; kernels use its position in the class."""

from enum import StrEnum


class _Word(StrEnum):
    def __index__(self) -> int:
        """So that a word indexes an array, as in `outcomes[Action.SLIDE, Direction.N]`."""
        return type(self)._member_names_.index(self.name)


class Coin(_Word):
    COIN1 = "COIN1"
    COIN2 = "COIN2"

    @property
    def actions(self) -> tuple["Action", ...]:
        """Its two equally likely faces."""
        return ACTIONS[:2] if self is Coin.COIN1 else ACTIONS[2:]


class Die(_Word):
    DICE1 = "DICE1"
    DICE2 = "DICE2"

    @property
    def directions(self) -> tuple["Direction", ...]:
        """Its four or eight equally likely faces."""
        return DIRECTIONS[:4] if self is Die.DICE1 else DIRECTIONS


class Action(_Word):
    SLIDE = "SLIDE"
    RAM = "RAM"
    PLACE = "PLACE"
    REMOVE = "REMOVE"


class Direction(_Word):
    N = "N"
    S = "S"
    W = "W"
    E = "E"
    NW = "NW"
    NE = "NE"
    SW = "SW"
    SE = "SE"


COINS = tuple(Coin)
DICE = tuple(Die)
ACTIONS = tuple(Action)
DIRECTIONS = tuple(Direction)

COIN_INDEX: dict[str, int] = {word: index for index, word in enumerate(COINS)}
DIE_INDEX: dict[str, int] = {word: index for index, word in enumerate(DICE)}
ACTION_INDEX: dict[str, int] = {word: index for index, word in enumerate(ACTIONS)}
DIRECTION_INDEX: dict[str, int] = {word: index for index, word in enumerate(DIRECTIONS)}
