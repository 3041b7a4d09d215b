from mazekit.cli.exits import ANSWER_IS_NO as ANSWER_IS_NO
