"""Which decisions cost a player queries, in one game or over a run."""
