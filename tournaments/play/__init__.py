"""`maze play`: one game, new or stored."""
