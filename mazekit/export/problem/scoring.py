"""Moved to `mazekit.export.problem.package`."""

from mazekit.export.problem.package import *  # noqa: F403
