"""A starter for "Game with coins".

It keeps the board up to date, moves when a slide could win, and otherwise plays at random. Improve
the two choices in `main`.
"""

import os
import random
import sys
from collections.abc import Iterator

Cell = tuple[int, int]

STRAIGHT = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}
STEPS = {**STRAIGHT, "NW": (-1, -1), "NE": (-1, 1), "SW": (1, -1), "SE": (1, 1)}


class Game:
    def __init__(self, words: Iterator[str]) -> None:
        self.words = words
        self.size = int(next(words))
        rows = [next(words) for _ in range(self.size)]
        self.blocks = {
            (row, column)
            for row, cells in enumerate(rows, 1)
            for column, cell in enumerate(cells, 1)
            if cell == "#"
        }
        self.target = self.read_cell()
        self.pawn = self.read_cell()

    def read_cell(self) -> Cell:
        return int(next(self.words)), int(next(self.words))

    def ask(self, choice: str) -> str:
        print(choice, flush=True)  # without the flush, both sides wait for ever
        return next(self.words)

    def is_free(self, cell: Cell) -> bool:
        return min(cell) >= 1 and max(cell) <= self.size and cell not in self.blocks

    def slide_wins(self, direction: str) -> bool:
        cell = self.pawn
        while self.is_free(ahead := beside(cell, direction)):
            cell = ahead
        return cell == self.target

    def follow(self, action: str, direction: str) -> None:
        neighbour = beside(self.pawn, direction)
        if action == "PLACE" and self.is_free(neighbour):
            self.blocks.add(neighbour)
        elif action == "REMOVE":
            self.blocks.discard(neighbour)
        elif action == "RAM":
            hit, pushed = self.read_cell(), self.read_cell()
            if hit != pushed:
                self.blocks ^= {hit, pushed}
        self.pawn = self.read_cell()


def beside(cell: Cell, direction: str) -> Cell:
    return cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1]


def main() -> None:
    random.seed(int(os.environ.get("MAZE_SEED", "0")))
    game = Game(word for line in sys.stdin for word in line.split())
    while game.pawn != (-1, -1):
        winning = {direction for direction in STEPS if game.slide_wins(direction)}
        action = game.ask("COIN1" if winning or random.random() < 0.5 else "COIN2")
        direction = game.ask("DICE1" if winning & set(STRAIGHT) else "DICE2")
        game.follow(action, direction)


if __name__ == "__main__":
    main()
