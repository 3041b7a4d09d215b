"""The one place of the version. Asking the installed package for it takes as long as a game."""

VERSION = "0.4.0"
