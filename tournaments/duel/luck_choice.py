"""Whether taking luck off will shorten a duel. No clock decides it, so that duels repeat."""

LEAST_GAIN = 2.0
"""Working out the luck of a query takes about as long as a planning player takes to choose it."""
