"""A project's runs of each kind, as `run.json` of format 3 stores them, open whole."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from mazekit.tournaments.contest.roster import roster_of
from mazekit.tournaments.duel.schedule import DuelState
from mazekit.tournaments.project.failures import retests_of
from mazekit.tournaments.project.project import project_in
from mazekit.tournaments.project.regressions import read_regressions
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.tuning.state import TuningState

PROJECT = Path(__file__).parents[1] / "data/run-format-3"


@pytest.mark.parametrize("run", ["tournament", "duel", "tuning", "contest"])
def test_a_run_has_all_its_games_and_keeps_every_key(run):
    folder = RunFolder(PROJECT / run)
    manifest, results = folder.read_manifest(), folder.read_results()
    means = {name: results.queries(at).mean() for at, name in enumerate(results.plan.names)}
    assert means == pytest.approx(manifest.means, abs=1e-3)
    stored, again = json.loads(folder.manifest.read_text()), json.loads(manifest.text())
    for key in stored.keys() - {"format", "checksum", "probe_boards"}:  # nothing is probed
        assert again[key] == stored[key]


@pytest.mark.parametrize(("kind", "record"), [("duel", DuelState), ("tuning", TuningState)])
def test_a_duel_and_a_tuning_keep_their_state(kind, record):
    manifest = RunFolder(PROJECT / kind).read_manifest()
    state = msgspec.convert(manifest.extras[kind], record)
    again = json.loads(json.dumps(msgspec.to_builtins(state)))
    assert manifest.kind == kind and manifest.extras[kind].items() <= again.items()


def test_a_contest_keeps_its_students():
    ann, bo = roster_of(RunFolder(PROJECT / "contest").read_manifest()).students
    assert (ann.name, ann.version.file, bo.name) == ("ann", "ann.c", "bo")
    assert "does not build" in bo.version.problem


def test_remembered_games_and_their_retests_are_kept():
    remembered = read_regressions(project_in(PROJECT))
    assert [game.cause for game in remembered.values()] == ["crashed"] * 2
    folder = RunFolder(PROJECT / "failed-duel")
    retests = retests_of(folder.read_manifest(), folder.read_results(whole=False))
    assert [(Path(each.file).name, each.cause) for each in retests] == [
        (path.name, None) for path in remembered
    ]


def test_the_title_follows_from_the_runs(invoke, tmp_path):
    shutil.copytree(PROJECT, tmp_path, dirs_exist_ok=True)
    assert invoke("runs").startswith("2 versions of sol.c; the best is mended.")
