"""The two companion puzzles and the solvers under them."""
