"""Moved to `mazekit.game.result`."""

from mazekit.game.result import *  # noqa: F403
