"""A contest: from a class's submissions to its standings and feedback."""
