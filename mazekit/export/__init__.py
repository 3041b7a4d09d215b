"""Files for contest systems: the champion in C++, and a whole problem package."""
