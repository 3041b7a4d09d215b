"""How slow work reports to whoever started it."""

from typing import Protocol


class Progress(Protocol):
    def note(self, message: str) -> None:
        """Say something that the user should read."""

    def update(self, done: int, total: int) -> None:
        """Say how far the work is."""


class Silent:
    def note(self, message: str) -> None:
        pass

    def update(self, done: int, total: int) -> None:
        pass
