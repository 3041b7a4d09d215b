"""The champion's queries on 5 by 5 boards, over the least that perfect play needs.

python benchmarks/champion_optimum.py [--games N] [--model NAME] [OPTIMA.tsv ...]

A file has a header, then a board on one line, a tab and its optimum.
Scores are luck-adjusted.
"""

import argparse
from pathlib import Path

import numpy as np

from mazekit.game.board import Board
from mazekit.game.board_file import parse_board
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.suites import load_suite
from mazekit.strategies.champion.player import Champion
from mazekit.strategies.evaluation.evaluator import Evaluator


def adjusted_score(board: Board, game: int, model: str) -> float:
    seeds, choices = game_seeds(0, board, game), bytearray()
    play(board, Champion(model=model), seeds, record=choices.append)
    return Evaluator(exact=True).recorded(board, seeds.dice_key, choices).adjusted()


def report(name: str, optima: list[tuple[Board, float]], games: int, model: str) -> None:
    optima = [(board, optimum) for board, optimum in optima if board.size == 5]
    queries = np.array(
        [[adjusted_score(board, g, model) for g in range(games)] for board, _ in optima]
    )
    mean, best = queries.mean(), np.mean([optimum for _, optimum in optima])
    margin = 1.96 * np.sqrt(queries.var(axis=1, ddof=1).mean() / queries.size) / best
    print(
        f"{name}: {len(optima)} boards, mean {mean:.2f}, optimum {best:.2f},"
        f" ratio {mean / best:.3f} ± {margin:.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--games", type=int, default=20, help="games a board")
    parser.add_argument("--model", default="large")
    options = parser.parse_args()
    tiny = [(entry.board, entry.optimum) for entry in load_suite("tiny") if entry.optimum]
    report("tiny", tiny, options.games, options.model)
    for file in options.files:
        rows = [line.split("\t") for line in file.read_text().splitlines()[1:]]
        report(
            file.name,
            [(parse_board(text), float(best)) for text, best in rows],
            options.games,
            options.model,
        )
