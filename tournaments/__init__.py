"""Tournaments: configuration, scheduling, the journal, statistics and reports."""
