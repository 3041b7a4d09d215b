"""What several commands print or save."""
