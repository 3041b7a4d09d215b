"""What the scheduler needs from a pool of processes or a cluster."""

from typing import Protocol

from mazekit.tournaments.execution.batches import Batch, BatchResult


class Workers(Protocol):
    def has_room(self) -> bool:
        """Whether another batch would start at once."""

    def submit(self, batch: Batch) -> None: ...

    def next_done(self) -> tuple[Batch, BatchResult | None]:
        """Wait for a batch; its report is None if its worker died."""
