"""Pages that work offline, each one file: a run's report, and a player for one game."""
