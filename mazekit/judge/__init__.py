"""Refereeing one game for another tool, such as a test runner or a contest system."""
