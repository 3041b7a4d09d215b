"""`maze compare`: two entrants on the games that they share."""
