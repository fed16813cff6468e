"""Order-2 fits beside statsmodels and dit, and large mixes: `python -m benchmarks.loglinear`."""

import argparse
import sys
from importlib.util import find_spec
from itertools import combinations

import numpy as np

from engine import Distribution, Poset, decompose, fit_loglinear, mix, read_patterns
from engine.information.full_table import FullTable

from .timing import duration, header, process, row, seconds, shared_file, versus


def statsmodels_deviance(table: FullTable) -> tuple[float, float]:
    """Building the design matrix is not counted."""
    import statsmodels.api as sm

    cells = np.indices(table.shape).reshape(len(table.shape), -1)
    design = np.column_stack(
        [np.ones(cells.shape[1]), *cells, *(a * b for a, b in combinations(cells, 2))]
    )
    model = sm.GLM(table.counts, design, family=sm.families.Poisson())
    return seconds(model.fit, 3), model.fit().deviance


def dit_deviance(table: FullTable) -> tuple[float, float]:
    import dit
    from dit.algorithms import maxent_dist

    n = len(table.shape)
    outcomes = [f"{cell:0{n}b}" for cell in range(2**n)]
    data, fits = dit.Distribution(outcomes, table.counts / table.n), []
    pairs = [list(pair) for pair in combinations(range(n), 2)]
    taken = seconds(lambda: fits.append(maxent_dist(data, pairs)), 1)
    return taken, 2 * table.n * np.log(2) * dit.divergences.kullback_leibler_divergence(
        data, fits[-1]
    )


def fits(path: str) -> None:
    patterns = read_patterns(path)
    header(
        "Order-2 fit of retina neurons", "Posetile", "Peer", "Peer's time", "Deviance: ours, peer's"
    )
    cases = [("statsmodels", statsmodels_deviance, 14), ("statsmodels", statsmodels_deviance, 20)]
    cases += [("dit", dit_deviance, n) for n in (6, 8, 10)]
    for peer, run, n in cases:
        if not find_spec(peer):
            print(f"Skipped: {peer} is not installed.")
            continue
        chosen = patterns.select(range(n))
        ours = seconds(lambda chosen=chosen: fit_loglinear(chosen, ".**2").deviance)
        theirs, deviance = run(FullTable.of(patterns.select(range(min(n, 14)))))
        mine = fit_loglinear(chosen, ".**2").deviance
        row(
            n,
            versus(theirs, ours),
            peer + " on 14" * (n > 14),
            duration(theirs),
            f"{mine:.4f}" + f", {deviance:.4f}" * (n <= 14),
        )
    taken, memory = process(
        [sys.executable, "cli.py", "orders", path, "--max-order", 2, "--columns", *range(20)]
    )
    print(f"\nThe command, 20 neurons: {duration(taken)}, {memory:.0f} MB.")


def mixes(path: str | None) -> None:
    rng, posets = np.random.default_rng(0), {}
    for name, shape in [("70 × 72 grid", (70, 72)), ("Boolean lattice", (2,) * 12)]:
        cells = np.ndindex(shape)
        poset = Poset.from_covers(
            ((*c[:i], c[i] - 1, *c[i + 1 :]), c) for c in cells for i in range(len(c)) if c[i]
        )
        posets[f"{name}, simulated weights"] = Distribution(poset, rng.gamma(2, size=len(poset)))
    if path:
        result = decompose(read_patterns(path), min_count=2)
        lowest = np.arange(5_000)
        posets["retina.dat"] = Distribution(
            result.poset.restricted(lowest), result.kept.counts[lowest]
        )
    header("A mix on a random half", "Elements", "Time")
    for name, p in posets.items():
        half = p.poset.labels[1 + rng.permutation(len(p.poset) - 1)[: len(p.poset) // 2]]
        row(
            name,
            f"{len(p.poset):,}",
            duration(
                seconds(lambda p=p, half=half: mix(p, Distribution.uniform(p.poset), half), 3)
            ),
        )


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    path = shared_file("patterns/retina.dat")
    if path:
        fits(str(path))
    mixes(path and str(path))


if __name__ == "__main__":
    main()
