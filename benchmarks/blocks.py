"""Block fits: `python -m benchmarks.blocks --hirm PATH --graph-tool PYTHON`.

It measures held-out log-loss, what is found in noise and in known networks, whether fits settle,
and speed in CPU time beside hirm and graph-tool.
"""

import argparse
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from engine import BlockFit, adjusted_rand_index, compare_labels, fit_blocks, read_matrix
from engine.arrays import Flags, Floats
from engine.compiled import always_compiled
from engine.inference.known import adjusted_information, read_labels
from engine.inference.models.irm import IrmSampler
from engine.warm_up import warm_up
from ui.blocks.examples import examples

from .timing import ROOT, duration, header, process, row, seconds, shared_file

MATRICES = ("animals", "zoo", "votes", "polblogs500")
MODELS = ("irm", "tiling", "mondrian")
PARTS = ("accuracy", "sweeps", "noise", "settling", "networks", "planted", "scaling")
SCALING = """
import sys, numpy as np
from engine import fit_blocks
n, rng = int(sys.argv[1]), np.random.default_rng(0)
rates = rng.random((8, 8), np.float32)[np.ix_(rng.integers(8, size=n), rng.integers(8, size=n))]
fit_blocks((rng.random((n, n), np.float32) < rates).astype(float), sys.argv[2]).predict()
"""
# Each of these reads edges.csv in a folder, writes groups.csv, and prints its fit's CPU seconds.
GRAPH_TOOL = """
import sys, time, numpy as np, graph_tool.all as gt
gt.openmp_set_num_threads(1)
gt.seed_rng(1)
graph = gt.Graph(directed=False)
graph.add_edge_list(np.loadtxt(sys.argv[1] + "/edges.csv", int, delimiter=",", skiprows=1))
start = time.process_time()
groups = gt.minimize_blockmodel_dl(graph).get_blocks().a
print(time.process_time() - start)
np.savetxt(sys.argv[1] + "/groups.csv", np.c_[np.arange(len(groups)), groups], "%d", ",")
"""
POSETILE = """
import sys, time
from engine import fit_blocks, read_matrix
matrix = read_matrix(sys.argv[1] + "/edges.csv", "undirected")
fit_blocks(matrix.stored[:400, :400], chains=1, sweeps=4).members  # loads the kernels
start = time.process_time()
members = fit_blocks(matrix).members
print(time.process_time() - start)
members[["label", "group"]].to_csv(sys.argv[1] + "/groups.csv", header=False, index=False)
"""


def timed_fit(*arguments: Any) -> tuple[BlockFit, float]:
    """A default fit with its summary, and the CPU seconds that both took."""
    start = time.process_time()
    fit = fit_blocks(*arguments)
    fit.describe()
    return fit, time.process_time() - start


def held_out(values: Floats, seed: int) -> Flags:
    return (np.random.default_rng(seed).random(values.shape) < 0.2) & ~np.isnan(values)


def accuracy(matrices: dict[str, pd.DataFrame], models: list[str]) -> None:
    header("Held-out log-loss", *matrices)
    for model in models:
        means = []
        for frame in matrices.values():
            losses = []
            values = frame.to_numpy()
            for seed in range(3):
                hidden = held_out(values, seed)
                chance = fit_blocks(frame.mask(hidden), model).predict()[hidden]
                losses.append(-np.log(np.where(values[hidden] == 1, chance, 1 - chance)).mean())
            means.append(f"{np.mean(losses):.4f}")
        row(model, *means)


def hirm_sweep(peer: str, values: Floats, sweeps: int) -> float:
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
    """Of hirm's model, which has two sides and no offsets. Hyperparameter updates included."""
    fit = fit_blocks(values, offsets=False, network=False, chains=1, sweeps=40)
    start, rng = fit.samples[-1], np.random.default_rng(0)
    sampler = IrmSampler(start, fit.cells, rng)
    with always_compiled():
        return seconds(lambda: sampler.sweep(fit.cells, start.prior, rng, 50, True)) / 50


def sweeps(matrices: dict[str, pd.DataFrame], hirm: str | None) -> None:
    header("Matrix", "hirm's sweep", "IRM sweep")
    for name, frame in matrices.items():
        values = frame.mask(held_out(frame.to_numpy(), 0)).to_numpy()
        theirs = hirm_sweep(hirm, values, 10 if values.size > 10**5 else 200) if hirm else np.nan
        ours = own_sweep(values)
        row(name, duration(theirs), f"{duration(ours)} ({theirs / ours:.0f}×)")


def noise_kinds(cases: Any) -> dict[str, Callable[[int, bool], Floats]]:
    """Each makes, from a seed, noise or a planted grid of odd and even lines."""

    def lifted(draw: Callable[..., Floats], lift: float, seed: int, planted: bool) -> Floats:
        odd = np.arange(50) % 2
        return draw(np.random.default_rng(seed), (50, 50)) + planted * lift * np.outer(odd, odd)

    def uneven(draw: Callable[..., Floats], seed: int, planted: bool) -> Floats:
        rng = np.random.default_rng(seed)
        agree = np.equal.outer(np.arange(60) % 2, np.arange(40) % 2)
        lines = np.outer(rng.lognormal(0.5, 0.8, 60), rng.lognormal(0.5, 0.8, 40))
        return draw(rng, lines * np.where(agree & planted, 3, 1))

    given = {n: lambda s, p, n=n: cases.noisy_matrix(s, n, p) for n in cases.NOISE}
    return given | {
        "uneven_counts": cases.uneven_counts,
        "Cauchy": partial(lifted, lambda rng, n: rng.standard_cauchy(n), 3),
        "60% zeros": partial(
            lifted, lambda rng, n: rng.lognormal(size=n) * (rng.random(n) < 0.4), 1
        ),
        "U-shaped shares": partial(lifted, lambda rng, n: rng.beta(0.3, 0.3, n), 0.4),
        "uneven, overdispersed": partial(uneven, lambda rng, m: rng.poisson(rng.gamma(2, m / 2))),
        "uneven, lognormal": partial(uneven, lambda rng, m: rng.lognormal(np.log(m), 0.8)),
        "additive lines, t(3)": partial(
            uneven, lambda rng, m: np.log(m) + 0.6 * rng.standard_t(3, m.shape)
        ),
    }


def noise(cases: Any, models: list[str], seeds: range, sweeps: int | None) -> None:
    """Count the seeds with at most 2 blocks on noise, and those with the planted 2 × 2 groups."""
    header(f"Right of {len(seeds)}: noise, planted", *models)
    fit = partial(fit_blocks, sweeps=sweeps)
    for name, make in noise_kinds(cases).items():
        counts = []
        for model in models:
            quiet = sum(fit(make(seed, False), model, seed).n_blocks <= 2 for seed in seeds)
            found = sum(is_planted_grid(fit(make(seed, True), model, seed)) for seed in seeds)
            counts.append(f"{quiet}, {found}")
        row(name, *counts)
    tables = [np.corrcoef(np.random.default_rng(seed).normal(size=(40, 200))) for seed in seeds]
    row("correlations", *(sum(fit(t, model).n_blocks <= 2 for t in tables) for model in models))


def is_planted_grid(fit: BlockFit) -> bool:
    indices = [adjusted_rand_index(side, np.arange(len(side)) % 2) for side in fit.summary.sides]
    return fit.n_groups == (2, 2) and min(indices) >= 0.75


def settling(matrices: dict[str, Any], models: list[str]) -> None:
    header("Two seeds: R-hat, CPU time, agreement", *models)
    for name, matrix in matrices.items():
        cells = []
        for model in models:
            (one, first), (other, second) = (timed_fit(matrix, model, seed) for seed in (0, 1))
            worst = max(fit.convergence.r_hat for fit in (one, other))
            mark = "" if one.convergence.settled and other.convergence.settled else " (not settled)"
            agreement = adjusted_rand_index(one.summary.sides[0], other.summary.sides[0])
            cells.append(f"{worst:.2f}{mark}, {duration((first + second) / 2)}, {agreement:.2f}")
        row(name, *cells)


def known_networks(seeds: range) -> None:
    header("Network", "Measure", "Least", "Mean", "CPU time")
    for name, measure, k in [
        ("football", "adjusted_mutual_information", 1_000),
        ("polblogs", "adjusted_rand_index", 2),
    ]:
        if path := shared_file(f"networks/{name}.csv"):
            known = read_labels(str(path.with_name(f"labels_{name}.csv")))
            runs = [timed_fit(read_matrix(path, "undirected"), "irm", seed) for seed in seeds]
            scores = [getattr(compare_labels(fit.coarsen(k), known), measure) for fit, _ in runs]
            taken = duration(np.mean([taken for _, taken in runs]))
            row(name, measure, f"{min(scores):.3f}", f"{np.mean(scores):.3f}", taken)


def planted_networks(cases: Any, graph_tool: str | None, seed: int) -> None:
    header("planted_network", "Program", "CPU time", "Adjusted mutual information", "Peak memory")
    for nodes, groups in [(10_000, 20), (100_000, 50)]:
        edges, truth = cases.planted_network(seed, nodes, groups)
        programs = {"Posetile": [sys.executable, "-c", POSETILE]}
        if graph_tool and nodes == 10_000:
            programs["graph-tool"] = [graph_tool, "-W", "ignore", "-c", GRAPH_TOOL]
        for name, command in programs.items():
            with tempfile.TemporaryDirectory() as folder:
                edges.to_csv(Path(folder, "edges.csv"), index=False)
                taken, megabytes = cpu_and_memory([*command, folder])
                found = pd.read_csv(Path(folder, "groups.csv"), header=None, index_col=0)[1]
            score = adjusted_information(pd.crosstab(found, truth).to_numpy())
            size = f"{nodes:,} nodes, {len(edges):,} edges"
            row(size, name, duration(taken), f"{score:.4f}", f"{megabytes:,.0f} MB")


def cpu_and_memory(command: list[str]) -> tuple[float, float]:
    """Run one of the scripts above. It is made to print its own peak memory too."""
    peak = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    *program, script, folder = command
    output = subprocess.run(
        [*program, script + peak, folder], cwd=ROOT, check=True, stdout=subprocess.PIPE
    )
    taken, kilobytes = map(float, output.stdout.split())
    return taken, kilobytes / 1024


def scaling(models: list[str]) -> None:
    header("Default fit, simulated 8×8 blocks", *models)
    for n in (500, 1_500, 5_000):
        runs = [process([sys.executable, "-c", SCALING, n, model], 3_000) for model in models]
        row(f"{n:,}×{n:,}", *(f"{duration(taken)}, {memory:,.0f} MB" for taken, memory in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hirm", help="hirm's built C++ program")
    parser.add_argument("--graph-tool", help="a Python that has graph-tool")
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument("--models", nargs="+", default=MODELS, choices=MODELS)
    parser.add_argument("--seeds", nargs=2, type=int, default=[100, 120], metavar=("FROM", "TO"))
    parser.add_argument("--sweeps", type=int, help="for the noise part; until stable by default")
    options = parser.parse_args()
    parts, models, seeds = options.parts, options.models, range(*options.seeds)
    paths = {name: shared_file(f"matrices/{name}.csv") for name in MATRICES}
    matrices = {name: read_matrix(path).frame for name, path in paths.items() if path}
    simulate = shared_file("../cases/simulate.py")
    cases = simulate and SimpleNamespace(**runpy.run_path(str(simulate)))
    warm_up()
    if "accuracy" in parts:
        accuracy(matrices, models)
    if "sweeps" in parts:
        sweeps(matrices, options.hirm)
    if "noise" in parts and cases:
        noise(cases, models, seeds, options.sweeps)
    if "settling" in parts:
        chosen: dict[str, Any] = {n: matrices[n] for n in ("zoo", "votes") if n in matrices}
        if path := shared_file("networks/football.csv"):
            chosen["football"] = read_matrix(path, "undirected")
        settling(chosen | {n: read_matrix(d.load()) for n, d in examples().items()}, models)
    if "networks" in parts:
        known_networks(seeds)
    if "planted" in parts and cases:
        planted_networks(cases, options.graph_tool, seeds[0])
    if "scaling" in parts:
        scaling(models)


if __name__ == "__main__":
    main()
