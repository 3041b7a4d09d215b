"""Compiling, and the numerical building blocks that players and solvers share."""
