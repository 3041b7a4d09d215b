"""Moved to `mazekit.export.problem.report`."""

from mazekit.export.problem.report import *  # noqa: F403
