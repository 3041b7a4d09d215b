from mazekit.cli.words import config_and_strategies as config_and_strategies
