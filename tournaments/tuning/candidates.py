"""From values to entrants, with the template checked before any game."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, unknown
from mazekit.game.board import Board
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.progress import Progress
from mazekit.tournaments.execution.probing import checked_apart
from mazekit.tournaments.tuning.parameters import Parameter, Values
from mazekit.tournaments.tuning.template import Template

_SAMPLES = 8

Fingerprints = dict[str, dict[str, str]]
"""By STRATEGY."""


class Candidates:
    def __init__(
        self,
        template: str,
        parameters: Sequence[Parameter],
        start: Values,
        folder: Path,
        boards: Sequence[Board],
        progress: Progress,
    ) -> None:
        """`start` has those of the starting values that the user gave."""
        self._template = Template(template, names := [p.name for p in parameters])
        self._folder, self._boards, self._progress = folder, boards, progress
        for name in set(start) - set(names):
            raise unknown("parameter", name, names)
        middle = {p.name: p.value_at(0.5 * p.is_ordered) for p in parameters}
        # Words may name other files, or other programs, so each is checked in full.
        words = [{p.name: v} for p in parameters if not p.is_ordered for v in p.samples(0)[1:]]
        self._checked = [self._check(middle | change) for change in ({}, *words)]
        for parameter in parameters:
            for value in parameter.samples(_SAMPLES):
                self.entrant(middle | {parameter.name: value}).prepare(boards, progress)
        self.start, self.start_values = self._start(start, middle)
        if self.start_values and not all(self.start_values[p.name] in p for p in parameters):
            self.start_values = None  # it is still measured, but cannot be a candidate

    def entrant(self, values: Values, name: str = "a candidate") -> Entrant:
        entrant = parse_entrant(self._template.filled(values), name, self._folder)
        files = {
            label: digest
            for checked in self._checked
            for label, digest in checked.fingerprint.items()
            if (path := checked.file_of(label)) and path == entrant.file_of(label)
        }
        return replace(entrant, fingerprint=files)

    @property
    def fingerprints(self) -> Fingerprints:
        return {entrant.spec: dict(entrant.fingerprint) for entrant in self._checked}

    def changes_since(self, earlier: Mapping[str, Mapping[str, str]]) -> list[str]:
        changes = (e.changes_since(earlier.get(e.spec, {})) for e in self._checked)
        return sorted({label for labels in changes for label in labels})

    def _check(self, values: Values) -> Entrant:
        entrant = parse_entrant(self._template.filled(values), "a candidate", self._folder)
        return checked_apart([entrant], self._boards, self._progress)[0]

    def _start(self, given: Values, middle: Values) -> tuple[Entrant, Values | None]:
        """Where none is given: the player's own default, or else the middle of the range."""
        unsaid = set(middle) - set(given)
        if unsaid and (shorter := self._template.without(unsaid)):
            with contextlib.suppress(InputError):  # a constructor that has no default
                entrant = parse_entrant(shorter.filled(given), "start", self._folder)
                return checked_apart([entrant], self._boards, self._progress)[0], None
        entrant = self.entrant(middle | given, "start")
        entrant.prepare(self._boards, self._progress)
        return entrant, middle | given
