"""What positions and choices are worth, for any player's games."""
