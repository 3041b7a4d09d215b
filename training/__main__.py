"""Train the champion's compact model and write its weights."""

import argparse
import hashlib
import logging
import os
import pickle
from dataclasses import replace
from pathlib import Path

# The matrices are small, and sums that are split over threads would depend on their number.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from mazekit.files import atomic_file
from mazekit.strategies import champion
from mazekit.strategies.champion.player import LARGE
from mazekit.strategies.champion.weights import Model, shipped_path
from training import recipe
from training.stage import first_model, save_rounded, train

log = logging.getLogger(__name__)


def sources_digest() -> str:
    """Of all that shapes the weights, so that no edit is hidden by a stage from before it."""
    folders = Path(__file__).parent, Path(champion.__file__).parent
    paths = [path for folder in folders for path in sorted(folder.glob("*.py"))]
    contents = b"".join(path.read_bytes() for path in [*paths, shipped_path(LARGE)])
    return hashlib.blake2b(contents, digest_size=6).hexdigest()


def trained(work: Path, seed: int, scale: float) -> Model:
    """Each finished stage is kept in `work`, and a run with the same sources goes on from there."""
    model = first_model(seed)
    for stage in recipe.STAGES:
        path = work / f"{stage.name}-{seed}-{scale!r}-{sources_digest()}.pickle"
        if path.exists():
            log.info("%s: taken from %s", stage.name, path)
        else:
            model = train(stage._replace(positions=round(stage.positions * scale)), model, seed)
            with atomic_file(path) as file:
                pickle.dump(replace(model), file)
        model = pickle.loads(path.read_bytes())
    return model


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="folder for finished stages; a new run skips them")
    parser.add_argument("--out", type=Path, help="default: weights.npz in the work folder")
    parser.add_argument("--seed", type=int, default=recipe.SEED)
    parser.add_argument("--scale", type=float, default=1.0, help="share of the positions to play")
    options = parser.parse_args(arguments)
    out = options.out or options.work / "weights.npz"
    if not 0 < options.scale < 1e6 or options.seed < 0:
        parser.error("--scale must be above 0, and --seed must be 0 or more")
    options.work.mkdir(parents=True, exist_ok=True)
    if out.is_dir() or not out.parent.is_dir():
        parser.error(f"--out {out}: not a file in an existing folder")
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    save_rounded(trained(options.work, options.seed, options.scale), options.seed, out)
    log.info("Play it as champion:weights=%s", out)


if __name__ == "__main__":
    main()
