"""The ways to play: the built-ins and the evaluator."""
