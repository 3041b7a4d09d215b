"""The public functions, which check their arguments and hand on to the other packages."""
