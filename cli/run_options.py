from mazekit.cli.options import run_options as run_options
from mazekit.cli.words import BoardsCommand as BoardsCommand
