"""A generator of one's own, swept over densities for two players: python examples/sweep.py"""

from matplotlib import pyplot

from mazekit import Board, run_tournament


def rings(size, density, rng):
    """Square walls round the target. Each cell of a wall is a block with that probability."""
    middle = size // 2

    def is_wall(row, column):
        return max(abs(row - middle), abs(column - middle)) % 2 == 1

    blocks = [[is_wall(r, c) and rng.random() < density for c in range(size)] for r in range(size)]
    start = rng.randint(1, size), 1
    blocks[start[0] - 1][0] = False
    return Board(blocks, target=(middle + 1, middle + 1), start=start)


if __name__ == "__main__":
    players, densities = ["greedy", "markov"], [0.2, 0.4, 0.6, 0.8, 1.0]
    result = run_tournament(players, kind=rings, size=9, density=densities, count=40, games=2)
    for player in players:
        rows = [row for row in result.breakdown if row.strategy == player]
        pyplot.plot(densities, [row.mean_queries for row in rows], "o-", label=player)
        pyplot.fill_between(
            densities, *zip(*[(r.ci_low, r.ci_high) for r in rows], strict=True), alpha=0.2
        )
        print(player, *(f"{row.density}: {row.mean_queries:.0f}" for row in rows), sep="  ")
    pyplot.gca().set(xlabel="density of the walls", ylabel="mean queries, with 95% interval")
    pyplot.legend()
    pyplot.savefig("sweep.png")
