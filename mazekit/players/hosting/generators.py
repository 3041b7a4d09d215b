"""Moved to `mazekit.players.hosting.seeding`."""

from mazekit.players.hosting.seeding import *  # noqa: F403
