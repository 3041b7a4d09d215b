"""A released model's games never change. The digests are from the release that first had it."""

import csv
import hashlib
from pathlib import Path

import pytest

from mazekit.errors import InputError
from mazekit.game.seeds import game_seeds
from mazekit.game.simulate import play
from mazekit.generators.kinds import generate
from mazekit.players.entrants.entrant import parse_entrant

DATA = Path(__file__).parent.parent / "data"


def pinned():
    with (DATA / "champion-generation-1.tsv").open() as file:
        return list(csv.reader(file, delimiter="\t"))[1:]


@pytest.mark.parametrize("kind, size, density, parameters, queries, digest", pinned())
def test_plays_its_pinned_games(kind, size, density, parameters, queries, digest):
    board = generate(kind, int(size), float(density) if density else None, 7)
    make = parse_entrant(f"champion:generation=1,{parameters}".rstrip(",")).maker()
    choices = bytearray()
    assert play(board, make(), game_seeds(7, board), 4000, choices.append).queries == int(queries)
    assert hashlib.blake2b(choices, digest_size=8).hexdigest() == digest


@pytest.mark.parametrize("generation", [0, 99])
def test_refuses_a_generation_that_does_not_exist(generation):
    with pytest.raises(InputError, match=f"no generation {generation}"):
        parse_entrant(f"champion:generation={generation}").maker()()
