"""A problem package that needs no `maze`: its tests, its query limit and its files."""
