"""A run's folder: its manifest, its journal and the results that they hold."""
