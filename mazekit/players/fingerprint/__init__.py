"""What a player's games depend on, so that a change to it is noticed."""
