"""Makes the champion's weights: `python -m training`."""
