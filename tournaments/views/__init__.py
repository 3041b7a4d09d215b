"""What the views of all features share: wording, tables, charts and the game viewer."""
