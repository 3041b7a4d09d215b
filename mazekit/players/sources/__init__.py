"""A player as source files: which they are, their old versions, and how they are built."""
