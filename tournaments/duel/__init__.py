"""Two players, paired on ever more games until it is clear which is better."""
