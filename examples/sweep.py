"""A generator of one's own, swept over densities for two players: python examples/sweep.py"""

from random import Random

from matplotlib import pyplot

from mazekit import Board, run_tournament


def rings(size: int, density: float, rng: Random) -> Board:
    """Square walls round the target. Each cell of a wall is a block with that probability."""
    middle, start = (size + 1) // 2, (rng.randint(1, size), 1)

    def cell(row: int, column: int) -> str:
        is_wall = max(abs(row - middle), abs(column - middle)) % 2 == 1 and (row, column) != start
        return "#" if is_wall and rng.random() < density else "."

    lines = range(1, size + 1)
    rows = tuple("".join(cell(row, column) for column in lines) for row in lines)
    return Board(rows, target=(middle, middle), start=start)


if __name__ == "__main__":
    players, densities = ["greedy", "markov"], [0.2, 0.4, 0.6, 0.8]
    result = run_tournament(players, kind=rings, size=9, density=densities, count=80, games=1)
    for player in players:
        rows = [row for row in result.breakdown if row.strategy == player]
        lows, highs = [row.ci_low or 0 for row in rows], [row.ci_high or 0 for row in rows]
        pyplot.plot(densities, [row.mean_queries for row in rows], "o-", label=player)
        pyplot.fill_between(densities, lows, highs, alpha=0.2)
    pyplot.gca().set(xlabel="density of the walls", ylabel="mean queries, with 95% interval")
    pyplot.legend()
    pyplot.savefig("sweep.png")
