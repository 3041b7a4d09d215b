"""Whoever enters a game: users' programs and classes, and the built-ins among them."""
