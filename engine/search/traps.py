"""Two common ways to find pairs that do not interact, on simulated data with a known truth."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, expit, xlogy

from ..arrays import Flags
from ..errors import require_choice
from ..levels import LEVEL
from ..progress import Progress
from .interactions import find_interactions

N_ITEMS = 12
THETA = 1.2  # of each real pair

Pairs = set[frozenset[str]]


def trap_findings(
    trap: str,
    strength: float,
    rows: int = 3_000,
    runs: int = 10,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Compare testing each pair alone with the search, on twelve simulated items.

    Args:
        trap: "size", where two pairs interact and all items' log odds rise and fall with the
            basket; or "chain", where each item interacts with the next alone.
        strength: the standard deviation of that rise and fall, or the θ of neighbours.
        rows: the rows of a data set.
        runs: how many data sets to simulate.
        seed: for the simulation.
        progress: called with a few words after each data set.

    Returns:
        For "alone" and for "search": the mean number of `false` pairs in a data set, and the share
        of the real pairs `found`.

    Example:
        >>> from posetile.engine import trap_findings
        >>> false = trap_findings("chain", 2.0, rows=1000, runs=1)["false"]
        >>> bool(false["alone"] > 5 > false["search"])
        True

    Source: docs/search.md has the method.
    """
    require_choice("trap", trap, ("size", "chain"))
    rng, counts = np.random.default_rng(seed), []
    linked = [1, 3] if trap == "size" else list(range(1, N_ITEMS))  # each to the item before it
    real = {frozenset((str(j), str(j + 1))) for j in linked}
    for run in range(runs):
        held = np.zeros((rows, N_ITEMS), bool)
        shift = rng.normal(-1.5, strength if trap == "size" else 0, rows)
        for j in range(N_ITEMS):
            pull = (THETA if trap == "size" else strength) * (j in linked) * held[:, j - 1]
            held[:, j] = rng.random(rows) < expit(shift + pull)
        searched = find_interactions(sparse.csr_array(held), max_order=2).table["items"]
        for method, pairs in {
            "alone": _pairs_alone(held),
            "search": {*map(frozenset, searched)},
        }.items():
            counts.append((method, len(pairs - real), len(pairs & real) / len(real)))
        if progress:
            progress(f"Data set {run + 1} of {runs}")
    return pd.DataFrame(counts, columns=["method", "false", "found"]).groupby("method").mean()


def _pairs_alone(held: Flags) -> Pairs:
    """Return the pairs whose own 2×2 table fails a G-test, with Bonferroni's correction.

    G = 2 Σ observed × log(observed / expected), over the four cells.
    """
    sides = [held.astype(float), (~held).astype(float)]
    g = np.zeros((N_ITEMS, N_ITEMS))
    for one in sides:
        for other in sides:
            observed, expected = one.T @ other, np.outer(one.sum(0), other.sum(0)) / len(held)
            g += 2 * (xlogy(observed, observed) - xlogy(observed, expected))
    n_pairs = N_ITEMS * (N_ITEMS - 1) // 2
    first, second = np.nonzero(np.triu(chdtrc(1, g) * n_pairs <= LEVEL, 1))
    return {frozenset((str(i + 1), str(j + 1))) for i, j in zip(first, second, strict=True)}
