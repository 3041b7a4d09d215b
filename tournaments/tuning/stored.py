"""A tuning's folder: `tuning.json`, and what a fresh start or a resume finds there."""

import json
import shutil
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.files import write_text
from mazekit.game.board import Board
from mazekit.game.seeds import derive
from mazekit.generators.suites import Group, NamedBoard
from mazekit.generators.supply import Supply
from mazekit.tournaments.storage.folder import RunFolder
from mazekit.tournaments.storage.manifest import limits_from, stored_limits
from mazekit.tournaments.storage.stored_boards import board_from, stored_board
from mazekit.tournaments.storage.stored_entrants import entrant_from, keep_sources, stored_entrant
from mazekit.tournaments.tuning.budget import Budget
from mazekit.tournaments.tuning.lineup import Source
from mazekit.tournaments.tuning.search import Stage
from mazekit.tournaments.tuning.state import TuningState

PAGE_FILE = "tuning.html"
_FORMAT = 2
_PAGE_MARKS = b'"generator" content="maze"', b"<title>Tuning report</title>"


class TuningContents:
    def is_taken(self, folder: RunFolder) -> bool:
        page = folder.path / PAGE_FILE
        has_page = page.is_file() and any(mark in page.read_bytes()[:4096] for mark in _PAGE_MARKS)
        for file, is_ours in (folder.tuning, folder.holds_tuning()), (page, has_page):
            if file.exists() and not is_ours:
                raise InputError(f"{file} is not from maze, and a tuning would replace it; move it")
        if folder.own_files():
            return True
        try:
            # One with no stage has nothing to lose, and may be a typing mistake.
            return bool(self.read(folder).stages)
        except InputError:
            return folder.tuning.exists()

    def read(self, folder: RunFolder) -> TuningState:
        path = folder.tuning
        try:
            whole = json.loads(path.read_bytes())
            if whole["tuning_format"] > _FORMAT:
                raise ValueError(f"its format is {whole['tuning_format']}; upgrade maze to open it")
            if derive(json.dumps(stored := whole["state"])) != whole["checksum"]:
                raise ValueError("it is damaged")
            if whole["tuning_format"] == 1:
                stored = _from_format_1(stored, is_measured=folder.manifest.exists())
            return _state_from(stored, folder.path)
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(f"{folder.path} holds no tuning: it has no {path.name}") from None
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"{path}: cannot read it: {error}") from None

    def is_same(self, one: TuningState, other: TuningState) -> bool:
        return (one.stages, one.measured) == (other.stages, other.measured)


def save(state: TuningState, folder: RunFolder) -> None:
    stored = {
        "template": state.template,
        "folder": str(state.folder),
        "ranges": state.ranges,
        "start": state.start,
        "metric": state.metric,
        "seed": state.seed,
        "limits": stored_limits(state.limits),
        "budget": state.budget.games,
        "minutes": state.budget.minutes,
        "luck": state.luck,
        "optuna": state.optuna_version,
        "measured": state.measured,
        "seconds": round(state.seconds, 3),
        "players": [stored_entrant(player) for player in state.players],
        "stages": [_stored_stage(stage) for stage in state.stages],
        "sources": [_stored_source(source) for source in state.sources],
    }
    whole = {"tuning_format": _FORMAT, "checksum": derive(json.dumps(stored)), "state": stored}
    keep_sources(folder.path, state.players)
    write_text(folder.tuning, json.dumps(whole) + "\n")


def drop_measurement(folder: RunFolder) -> None:
    for file in (folder.path / PAGE_FILE, *folder.own_files()):
        file.unlink(missing_ok=True)
    for path in set(folder.work.glob("*")) - {folder.first_command}:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _state_from(stored: dict[str, Any], folder: Path) -> TuningState:
    return TuningState(
        template=stored["template"],
        folder=Path(stored["folder"]),
        ranges=stored["ranges"],
        start=stored["start"],
        metric=stored["metric"],
        seed=stored["seed"],
        limits=limits_from(stored["limits"]),
        budget=Budget(stored["budget"], stored["minutes"]),
        luck=stored["luck"],
        optuna_version=stored["optuna"],
        measured=stored["measured"],
        seconds=stored["seconds"],
        players=[entrant_from(player, folder) for player in stored["players"]],
        stages=[_stage_from(stage) for stage in stored["stages"]],
        sources=[_source_from(source) for source in stored["sources"]],
    )


def _stored_stage(stage: Stage) -> dict[str, object]:
    return {
        "candidates": stage.candidates,
        "games": stage.games,
        "scores": stage.scores,
        "played": stage.played,
        "luck": stage.luck,
        "losses": stage.losses,
        "first_queries": stage.first_queries,
    }


def _stage_from(stored: dict[str, Any]) -> Stage:
    return Stage(
        candidates=stored["candidates"],
        games=stored["games"],
        scores=stored["scores"],
        played=stored["played"],
        luck=stored["luck"],
        losses=stored["losses"],
        first_queries=stored["first_queries"],
    )


def _stored_source(source: Source) -> dict[str, object]:
    if isinstance(source, Supply):
        return {"supply": source.stored()}
    return {"board": stored_board(source)}


def _source_from(stored: dict[str, Any]) -> Source:
    if "supply" in stored:
        return Supply.from_stored(stored["supply"])
    return board_from(stored["board"])


def _from_format_1(stored: dict[str, Any], is_measured: bool) -> dict[str, Any]:
    """It knew no luck, and goes on without."""

    def source(size: int, density: float, *given: Any) -> dict[str, object]:
        if not given:
            return {"supply": [size, density]}
        name, optimum, rows, target, start = given
        board = Board(rows, target, start)
        return _stored_source(NamedBoard(name, board, Group(size, density), optimum=optimum))

    return stored | {
        "minutes": None,
        "luck": False,
        "optuna": None,
        "measured": stored["budget"] // 10 if is_measured else 0,
        "seconds": 0,
        "players": [
            {"name": "candidate", "spec": spec, "folder": stored["folder"], "fingerprint": digests}
            for spec, digests in stored["fingerprints"].items()
        ],
        "stages": [
            {
                "candidates": candidates,
                "games": games,
                "scores": scores,
                "played": played,
                "luck": False,
                "losses": ["lost" if score is None else None for score in scores],
                "first_queries": [],
            }
            for candidates, games, scores, played in stored["stages"]
        ],
        "sources": [source(*each) for each in stored["sources"]],
    }
