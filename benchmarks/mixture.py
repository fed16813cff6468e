"""`fit_mixture` beside scikit-learn's BayesianGaussianMixture: `python -m benchmarks.mixture`."""

import time
import warnings
from collections.abc import Callable, Iterator
from importlib.util import find_spec

import numpy as np
import pandas as pd

from engine import adjusted_rand_index, fit_mixture
from engine.arrays import Floats, Integers

from .timing import ROOT, duration, header, row, versus


def planted(n: int, d: int, k: int) -> tuple[Floats, Integers]:
    """Simulate n points from k Gaussians in d dimensions, each with a covariance of its own."""
    rng = np.random.default_rng(0)
    truth = rng.integers(k, size=n)
    centres = rng.normal(0, 24 / d, (k, d))
    roots = 0.6 * (np.eye(d) + rng.normal(size=(k, d, d)) / np.sqrt(d))
    return centres[truth] + np.einsum("nij,nj->ni", roots[truth], rng.normal(size=(n, d))), truth


def cases() -> Iterator[tuple[str, Floats, Integers]]:
    birds = pd.read_csv(ROOT / "assets" / "examples" / "penguins.csv").dropna()
    yield "penguins, 3 species", birds.iloc[:, 1:].to_numpy(), pd.factorize(birds.species)[0]
    for n, d, k in [(10_000, 2, 1), (10_000, 2, 8), (10_000, 10, 10), (100_000, 2, 8)]:
        yield f"{n:,} × {d}, {k} planted", *planted(n, d, k)


def ours(points: Floats) -> Integers:
    return fit_mixture(points).labels


def scikit_learn(points: Floats) -> Integers:
    """With room for 20 clusters, on standardised columns, and with time enough to converge."""
    from sklearn.mixture import BayesianGaussianMixture

    model = BayesianGaussianMixture(n_components=20, max_iter=1_000, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return model.fit_predict((points - points.mean(axis=0)) / points.std(axis=0))


def measure(
    fit: Callable[[Floats], Integers], points: Floats, truth: Integers
) -> tuple[float, str]:
    """Return the CPU time, and the number of clusters with their adjusted Rand index."""
    start = time.process_time()
    labels = fit(points)
    taken = time.process_time() - start
    return taken, f"{len(np.unique(labels))}; {adjusted_rand_index(labels, truth):.3f}"


def main() -> None:
    fits = [ours, scikit_learn] if find_spec("sklearn") else [ours]
    for fit in fits:
        fit(planted(50, 2, 2)[0])  # imports and kernels are not timed
    header("Points", "scikit-learn", "Posetile", "Clusters; agreement: scikit-learn", "Posetile")
    for name, points, truth in cases():
        taken, found = measure(ours, points, truth)
        if scikit_learn in fits and len(points) <= 10_000:
            peer_taken, peer_found = measure(scikit_learn, points, truth)
            row(name, duration(peer_taken), versus(peer_taken, taken), peer_found, found)
        else:
            row(name, "", duration(taken), "", found)


if __name__ == "__main__":
    main()
