"""From the text of a STRATEGY to something that can play."""
