"""A project: one solution, its versions and its past runs."""
