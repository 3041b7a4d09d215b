"""From values to entrants, with the template checked before any game."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mazekit.errors import InputError, unknown
from mazekit.players.entrants.entrant import Entrant, parse_entrant
from mazekit.players.entrants.program import is_source
from mazekit.players.sources.mentions import relative_files
from mazekit.progress import Progress
from mazekit.tournaments.ready import admitted, configured
from mazekit.tournaments.setup.settings import Settings
from mazekit.tournaments.storage.resuming import refuse_changes
from mazekit.tournaments.storage.stored_entrants import entrant_from
from mazekit.tournaments.tuning.board_split import examples_of
from mazekit.tournaments.tuning.parameters import ParameterValues, parameters_of
from mazekit.tournaments.tuning.state import TuningState
from mazekit.tournaments.tuning.template import Template

START = "start"
_CANDIDATE = "candidate"
_SAMPLES = 8


class Candidates:
    def __init__(self, state: TuningState, settings: Settings, progress: Progress) -> None:
        """On a resume, they have the sources and the sandbox of those that `state` keeps."""
        kept = [entrant_from(player, settings.out or Path()) for player in state.players]
        if settings.sandbox is None:
            settings = replace(settings, sandbox=any(each.is_sandboxed for each in kept))
        parameters, boards = parameters_of(state.ranges), examples_of(state.board_sources())
        self.parameters, self.settings = parameters, settings
        names = [parameter.name for parameter in parameters]
        self._template = Template(state.template, names)
        self._folder, self._boards, self._progress = Path(state.folder), boards, progress
        for name in set(state.start) - set(names):
            raise unknown("parameter", name, names)
        middle = {p.name: p.value_at(0.5 if p.is_ordered else 0) for p in parameters}
        # Words may name other files, or other programs, so each is checked in full.
        words = [{p.name: v} for p in parameters if not p.is_ordered for v in p.samples(0)[1:]]
        variants = [middle | change for change in ({}, *words)]
        self.players = self._checked(variants, middle | state.start, kept)
        for parameter in parameters:
            for value in parameter.samples(_SAMPLES):
                self.entrant(middle | {parameter.name: value}).ready(boards, progress)
        self.start, self.start_values = self._start(state.start, middle)
        """The values lack those that are left to the player's own defaults."""
        self._refuse_changes_since(kept)

    def entrant(self, values: ParameterValues, name: str = _CANDIDATE) -> Entrant:
        entrant = _with_sources_of(self.players, self._parsed(values, name))
        files = {
            label: digest
            for player in self.players
            for label, digest in player.fingerprint.items()
            if (path := player.file_of(label)) and path == entrant.file_of(label)
        }
        return replace(entrant, fingerprint=files)

    def _refuse_changes_since(self, earlier: Sequence[Entrant]) -> None:
        fingerprints = {player.spec: player.fingerprint for player in earlier}
        changes = (
            each.sure_changes_since(fingerprints.get(each.spec, {})) for each in self.players
        )
        changed = sorted({label for labels in changes for label in labels})
        refuse_changes([f"{label} has changed" for label in changed])

    def _parsed(self, values: ParameterValues, name: str) -> Entrant:
        return self._of_spec(self._template.filled(values), name)

    def _of_spec(self, spec: str, name: str) -> Entrant:
        return configured(parse_entrant(spec, name, self._folder), self.settings)

    def _checked(
        self, variants: Sequence[ParameterValues], start: ParameterValues, kept: Sequence[Entrant]
    ) -> list[Entrant]:
        """All candidates of one source file share one snapshot, and so one build."""
        names = [_CANDIDATE, *(f"{_CANDIDATE}-{n}" for n in range(2, len(variants) + 1))]
        entrants = list(map(self._parsed, variants, names))
        files = [
            str(file)
            for entrant in (*entrants, self._parsed(start, START))
            if is_source(entrant)
            for file in relative_files(entrant.arguments, self._folder).values()
        ]
        for at, entrant in enumerate(entrants):
            if is_source(entrant):
                entrant = replace(entrant, inputs=(*entrant.inputs, *files))
            entrants[at] = self._admitted(_with_sources_of([*kept, *entrants[:at]], entrant))
        return entrants

    def _admitted(self, entrant: Entrant) -> Entrant:
        return admitted(entrant, self.settings, self._progress, self._boards)

    def _start(
        self, given: ParameterValues, middle: ParameterValues
    ) -> tuple[Entrant, ParameterValues]:
        """Where none is given: the player's own default, or else the middle of the range."""
        if given.keys() != middle.keys() and (spec := self._template.with_defaults(given)):
            with contextlib.suppress(InputError):  # a constructor that has no default
                return self._admitted(self._of_spec(spec, START)), given
        entrant = self.entrant(middle | given, START)
        entrant.ready(self._boards, self._progress)
        return entrant, middle | given


def _with_sources_of(players: Sequence[Entrant], entrant: Entrant) -> Entrant:
    for player in players:
        entrant = entrant.resuming(player)
    return entrant
