"""A toolkit for "Game with coins"."""
