"""Every format that an earlier release stored, put as today's format has it.

Each migration takes and returns JSON data. Reading changes no file: a resumed run writes its
manifest anew, and appends records of today's kind to the old ones in its journal.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from mazekit.errors import InputError
from mazekit.game.board import Board
from mazekit.game.result import Reason
from mazekit.game.seeds import RULES_VERSION, derive
from mazekit.players.sources.languages import extension_of

Data = dict[str, Any]

TUNING_FILE = "tuning.json"
"""Up to format 2, a tuning kept its search there, and had a run.json only for its measurement."""
MANIFEST_FILES = "run.json", TUNING_FILE
"""A folder with either holds a run."""
RECORD_START = rb'(\{"terms":|\[")'
"""What follows the header of a journal's record, in today's format or in the first."""


def has_checksum(stored: Data) -> bool:
    """Format 1 has none. Its lack of an origin shows that the number was not merely edited."""
    return stored["format"] > 1 or "origin" in stored


def start_time(folder: Path) -> str:
    """In ISO 8601, for the oldest runs, which stored none."""
    file = next(folder / name for name in MANIFEST_FILES if (folder / name).exists())
    written = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
    return written.isoformat(timespec="milliseconds")


def run(stored: Data, folder: Path) -> Data:
    """The data of `run.json`."""
    if stored["format"] == 1:
        stored = _run_1_to_2(stored)
    if stored["format"] == 2:
        stored = _run_2_to_3(stored, folder)
    return stored


def _run_1_to_2(stored: Data) -> Data:
    """Its journal numbers the distinct boards in the order of their digests."""
    boards = [Board(rows.split(), target, start) for _, rows, target, start, *_ in stored["boards"]]
    return stored | {
        "format": 2,
        "origin": {},
        "means": None,
        "extras": {},
        "format_1_boards": sorted({board.digest for board in boards}),
    }


def _run_2_to_3(stored: Data, folder: Path) -> Data:
    extras = dict(stored["extras"])
    conclusion = extras.pop("conclusion", {})
    names = [entrant["name"] for entrant in stored["entrants"]]
    kind = "tournament"
    if duel := extras.get("duel"):
        kind, extras["duel"] = "duel", _duel(duel)
    elif names == ["tuned", "start"] and (folder / TUNING_FILE).is_file():
        kind, extras["tuning"] = "tuning", _tuning(folder, is_measured=True)
    if download := extras.pop("submissions", None):
        extras["contest"] = _roster([*stored["entrants"], *stored["retired"]], Path(download))
    return stored | {
        "format": 3,
        "kind": kind,
        "verdict": conclusion.get("verdict"),
        "extras": extras,
        "entrants": [*map(_entrant, stored["entrants"])],
        "retired": [*map(_entrant, stored["retired"])],
        "boards": [*map(_board, stored["boards"])],
    }


def _entrant(stored: Data) -> Data:
    """A digest of a file's start was a guess; the recheck of stored games guards that file."""
    whole = {
        label: each for label, each in stored["fingerprint"].items() if " from byte " not in each
    }
    return stored | {"fingerprint": whole}


def _roster(entrants: Sequence[Data], download: Path) -> Data:
    """Each submission is a student. Late ones are built as those before them were."""
    submitted = [entrant for entrant in entrants if "submission" in entrant]
    students, languages, places = [], {}, [str(download)]
    for entrant in submitted:
        source, build = entrant["source"], entrant["submission"]
        version = {"files": source["files"], "file": source["main"] if source["files"] else ""}
        if source["files"]:
            languages[extension_of(source["main"])] = {key: source[key] for key in ("build", "run")}
        if not build["built"]:
            version |= {"problem": "it did not build", "output": build["output"]}
            version |= {"has_forfeited": True}
        students.append({"key": entrant["name"], "name": entrant["name"], "versions": [version]})
    if submitted and download.is_relative_to(submitted[0]["folder"]):
        # The run's own place was not stored. It is usually NAME or runs/NAME.
        typed = download.relative_to(submitted[0]["folder"])
        places = [f"../{typed}", f"../../{typed}", *places]
    return {
        "students": students,
        "download": places,
        "languages": languages,
        "is_sandboxed": all(entrant.get("sandbox") for entrant in submitted),
        "has_raw_names": True,
    }


def _board(stored: list[Any]) -> Data:
    keys = "name", "rows", "target", "start", "density", "is_drawn", "optimum"
    more = stored[len(keys) :]
    return dict(zip(keys, stored, strict=False)) | (more[0] if more else {})


def _duel(stored: dict[str, Any]) -> dict[str, Any]:
    """It has no `leader_games`, and so decides as soon as it did."""
    rounds = [
        each | {"high": None} if each["high"] == "inf" else each for each in stored.pop("looks", ())
    ]
    return {"samplers": [*map(_sampler, stored.pop("groups"))], "rounds": rounds, **stored}


def _sampler(stored: list[Any]) -> Data:
    size, density, *more = stored
    return {"size": size, "density": density} | (more[0] if more else {})


def unmeasured_tuning(folder: Path) -> Data:
    """The data of `run.json` for a tuning that stopped in its search, and so has none."""
    state = _tuning(folder, is_measured=False)
    return {
        "format": 3,
        "rules_version": RULES_VERSION,
        "kind": "tuning",
        "seed": state["seed"],
        "limits": state["limits"],
        "games": 1,
        "extras": {"tuning": state},
    }


def _tuning(folder: Path, is_measured: bool) -> Data:
    whole = json.loads((folder / TUNING_FILE).read_bytes())
    state: Data = whole["state"]
    if derive(json.dumps(state)) != whole["checksum"]:
        raise InputError(f"the {TUNING_FILE} beside it is damaged")
    if whole["tuning_format"] == 1:
        state = _tuning_1_to_2(state, is_measured)
    sources = state["sources"]
    return state | {
        "budget": {"games": state["budget"], "minutes": state["minutes"]},
        "players": [*map(_entrant, state["players"])],
        "sources": [
            {"sampler": _sampler(s["supply"])} if "supply" in s else {"board": _board(s["board"])}
            for s in sources
        ],
    }


def _tuning_1_to_2(stored: Data, is_measured: bool) -> Data:
    """It knew no luck, and goes on without."""

    def source(size: int, density: float, *given: Any) -> Data:
        if not given:
            return {"supply": [size, density]}
        name, optimum, rows, target, start = given
        return {"board": [name, " ".join(rows), target, start, density, False, optimum]}

    def stage(candidates: Any, games: int, scores: list[float | None], played: int) -> Data:
        losses = ["lost" if score is None else None for score in scores]
        return {
            "candidates": candidates,
            "games": games,
            "scores": scores,
            "played": played,
            "losses": losses,
        }

    return stored | {
        "minutes": None,
        "luck": False,
        "measured": stored["budget"] // 10 if is_measured else 0,
        "players": [
            {"name": "candidate", "spec": spec, "folder": stored["folder"], "fingerprint": digests}
            for spec, digests in stored["fingerprints"].items()
        ],
        "stages": [stage(*each) for each in stored["stages"]],
        "sources": [source(*each) for each in stored["sources"]],
    }


def journal_head(head: Data | list[Any], digests: Sequence[str], terms: str) -> Data:
    """The line of JSON that starts a record. `digests` are the run's `format_1_boards`."""
    if isinstance(head, list):
        head = _head_1_to_2(head, digests, terms)
    faults = [_fault(fault) if isinstance(fault, list) else fault for fault in head["faults"]]
    return head | {"faults": faults}


def _head_1_to_2(head: list[Any], digests: Sequence[str], terms: str) -> Data:
    name, seconds, pieces = head
    if any(slot >= len(digests) for slot, *_ in pieces):
        return {"terms": None, "faults": []}  # it is another run's
    return {
        "terms": terms,
        "entrant": name,
        "seconds": seconds,
        "games": [(digests[slot], first, count) for slot, first, count, _ in pieces],
        "columns": {"queries": "<i4", "outcome": "u1"},
        "faults": [[digests[slot], *fault] for slot, _, _, faults in pieces for fault in faults],
    }


def _fault(stored: list[Any]) -> Data:
    keys = "board", "repeat", "queries", "outcome", "message", "stderr"
    fault = dict(zip(keys, stored, strict=False))
    return fault | {"words": stored[len(keys) :], "reason": _reason_in(fault["message"])}


def _reason_in(message: str) -> Reason | None:
    """Only the message told it."""
    if message.startswith("forfeited"):
        return Reason.FORFEIT
    return Reason.MEMORY_LIMIT if "it used more than the memory limit" in message else None
