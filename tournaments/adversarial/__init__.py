"""The search for a board that is hard for a player."""
