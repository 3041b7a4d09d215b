"""The contest protocol: the judge's side, the player's side, and transcripts."""
