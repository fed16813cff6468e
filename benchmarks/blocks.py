"""Held-out log-loss, and speed beside hirm: `python -m benchmarks.blocks --peer PATH`."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from engine import fit_blocks, read_matrix
from engine.arrays import Flags, Floats
from engine.compiled import always_compiled
from engine.inference.cells import Cells
from engine.inference.hyperparameters import new_prior
from engine.inference.models.irm import IrmSampler
from engine.inference.sample import Sample
from engine.inference.start import initial_grid
from engine.io.read import as_matrix

from .timing import duration, header, process, row, seconds, shared_file

MATRICES = ("animals", "zoo", "votes", "polblogs500")
MODELS = ("irm", "tiling", "mondrian")
SCALING = """
import sys, numpy as np
from engine import fit_blocks
n, rng = int(sys.argv[1]), np.random.default_rng(0)
rates = rng.random((8, 8), np.float32)[np.ix_(rng.integers(8, size=n), rng.integers(8, size=n))]
fit_blocks((rng.random((n, n), np.float32) < rates).astype(float), sys.argv[2]).predict()
"""


def held_out(values: Floats, seed: int) -> Flags:
    return (np.random.default_rng(seed).random(values.shape) < 0.2) & ~np.isnan(values)


def accuracy(matrices: dict[str, Floats]) -> None:
    header("Held-out log-loss", *matrices)
    for model in MODELS:
        means = []
        for values in matrices.values():
            losses = []
            for seed in range(3):
                hidden = held_out(values, seed)
                chance = fit_blocks(np.where(hidden, np.nan, values), model).predict()[hidden]
                losses.append(-np.log(np.where(values[hidden] == 1, chance, 1 - chance)).mean())
            means.append(f"{np.mean(losses):.4f}")
        row(model, *means)


def peer_sweep(peer: str, values: Floats, sweeps: int) -> float:
    """The later half of a run, so that neither loading nor the first sweeps count."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "m.schema").write_text("bernoulli has row column\n")
        cells = np.argwhere(~np.isnan(values))
        Path(folder, "m.obs").write_text(
            "".join(f"{values[i, j]:.0f} has r{i} c{j}\n" for i, j in cells)
        )
        short, long = (
            process([peer, "--mode=irm", f"--iters={n}", Path(folder, "m")])[0]
            for n in (sweeps, 2 * sweeps)
        )
    return (long - short) / sweeps


def own_sweep(values: Floats) -> float:
    """Hyperparameter updates included."""
    cells = Cells.of(as_matrix(values))
    rng = np.random.default_rng(0)
    prior = new_prior(cells)
    sampler = IrmSampler(Sample.of(initial_grid(cells, rng), cells, prior), cells, rng)
    with always_compiled():
        return seconds(lambda: sampler.sweep(cells, prior, rng, 50, True)) / 50


def speed(matrices: dict[str, Floats], peer: str | None) -> None:
    header(
        "Matrix", "hirm's sweep", "IRM sweep", *(f"Default {model} fit (CPU)" for model in MODELS)
    )
    for name, values in matrices.items():
        values = np.where(held_out(values, 0), np.nan, values)
        theirs = peer_sweep(peer, values, 10 if values.size > 10**5 else 200) if peer else np.nan
        ours = own_sweep(values)
        fits = []
        for model in MODELS:
            fit_blocks(np.eye(3), model, sweeps=8)
            wall = time.perf_counter()
            cpu = time.process_time()
            fit_blocks(values, model).predict()
            fits.append(
                f"{duration(time.perf_counter() - wall)} ({duration(time.process_time() - cpu)})"
            )
        row(name, duration(theirs), f"{duration(ours)} ({theirs / ours:.0f}×)", *fits)


def scaling() -> None:
    header("Default fit, simulated 8×8 blocks", *MODELS)
    for n in (500, 1_500, 5_000):
        runs = [process([sys.executable, "-c", SCALING, n, model], 3_000) for model in MODELS]
        row(f"{n:,}×{n:,}", *(f"{duration(taken)}, {memory:,.0f} MB" for taken, memory in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="hirm's built C++ program")
    parser.add_argument("--parts", nargs="+", default=["speed", "accuracy", "scaling"])
    options = parser.parse_args()
    paths = {name: shared_file(f"matrices/{name}.csv") for name in MATRICES}
    matrices = {name: read_matrix(path).values for name, path in paths.items() if path}
    if "speed" in options.parts:
        speed(matrices, options.peer)
    if "accuracy" in options.parts:
        accuracy(matrices)
    if "scaling" in options.parts:
        scaling()


if __name__ == "__main__":
    main()
