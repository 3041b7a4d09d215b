"""`dijkstra` and `markov`, which plan on the board as it stands."""
