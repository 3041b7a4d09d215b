"""The strongest player: plans on the frozen board, judged by a learned value."""
