"""Playing games on worker processes or a cluster."""
