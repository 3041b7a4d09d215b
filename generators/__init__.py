"""Board kinds, suites and the adversarial search."""
