"""The adversarial search. It is handed a scorer, and knows no strategy."""
