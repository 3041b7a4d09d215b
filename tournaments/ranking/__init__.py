"""The result of a tournament: its ranking, its files and its page."""
