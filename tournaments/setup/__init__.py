"""From flags and config files to the plan of a run."""
