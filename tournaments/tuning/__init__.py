"""Searching for the parameters with which a player takes the fewest queries."""
