"""What each testing rule does on simulated data whose truth is known."""

from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, logit

from ..io.read import read_patterns
from ..levels import LEVEL
from ..order.containment import containment_zeta
from ..order.poset import Poset
from ..progress import Progress
from .decomposition import chi_squared_tail, decompose
from .single import single_gains


def false_findings(
    items: int,
    rate: float,
    rows: int,
    min_count: int,
    runs: int,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Count the interactions that each testing rule finds among simulated independent items.

    Args:
        items, rate, rows: the number of items, the chance of each, and the rows of a data set.
        min_count: the threshold.
        runs: how many data sets to simulate.
        seed: for the simulation.
        progress: called with a few words after each data set.

    Returns:
        A row a data set, and a column a rule.

    Example:
        >>> from posetile.engine import false_findings
        >>> list(false_findings(5, 0.2, 500, 5, runs=2))
        ['default', 'no border', 'pooled', 'paper']

    Source: the rules of Sugiyama, Nakahara and Tsuda (2016), and the departures from them in
    docs/mathematics.md.
    """
    found = _simulated(items, rate, rows, min_count, runs, 0.0, seed, progress)
    return found.map(len)


def planted_findings(
    items: int,
    rate: float,
    rows: int,
    min_count: int,
    runs: int,
    theta: float,
    seed: int = 0,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Say whether each testing rule finds a pair that is planted among simulated items.

    Args:
        items, rate, rows, min_count, runs, seed, progress: as for `false_findings`.
        theta: the pair's θ, which is its log odds ratio.

    Returns:
        A row a data set, and a column a rule.

    Example:
        >>> from posetile.engine import planted_findings
        >>> planted_findings(5, 0.2, 2000, 5, runs=2, theta=1.5)["default"].tolist()
        [True, True]

    Source: the rules of Sugiyama, Nakahara and Tsuda (2016), and the departures from them in
    docs/mathematics.md.
    """
    found = _simulated(items, rate, rows, min_count, runs, theta, seed, progress)
    return found.map(lambda interactions: ("1", "2") in interactions)


def _simulated(
    items: int,
    rate: float,
    rows: int,
    min_count: int,
    runs: int,
    theta: float,
    seed: int,
    progress: Progress | None,
) -> pd.DataFrame:
    """Return the interactions under each rule, in data whose items 1 and 2 alone have a θ."""
    rng, found = np.random.default_rng(seed), []
    for run in range(runs):
        draws = rng.random((rows, items))
        held = draws < rate
        held[:, 1] = draws[:, 1] < np.where(held[:, 0], expit(logit(rate) + theta), rate)
        patterns = read_patterns(sparse.csr_array(held))
        least = min(min_count, int(patterns.counts[0]))
        dropped, pooled = (
            decompose(patterns, None, rare, min_count=least) for rare in ("drop", "pool")
        )
        found.append(
            {
                "default": dropped.interactions["items"].tolist(),
                "no border": dropped.interactions_under(1, len(dropped.poset) - 1),
                "pooled": pooled.interactions["items"].tolist(),
                "paper": pooled.interactions_under(*[max(len(pooled.poset) - 1, 1)] * 2),
            }
        )
        if progress:
            progress(f"Data set {run + 1} of {runs}")
    return pd.DataFrame(found)


def rejection_rates(theta: float, rows: int, runs: int = 2_000, seed: int = 0) -> pd.Series:
    """Measure how often θ(top) = 0 is rejected at the 5% level, on three simulated fair coins.

    Args:
        theta: the θ planted on all three together.
        rows: the rows of a data set.
        runs: how many data sets to simulate.
        seed: for the simulation.

    Returns:
        The share of data sets, with one degree of freedom and with the paper's seven.

    Example:
        >>> from posetile.engine import rejection_rates
        >>> rates = rejection_rates(0.5, 2000, runs=200)
        >>> bool(rates["default"] > 0.7 > rates["paper"])
        True

    Source: the rules of Sugiyama, Nakahara and Tsuda (2016), and the departures from them in
    docs/mathematics.md.
    """
    cube = Poset(
        range(8), containment_zeta(sparse.csr_array(np.array(list(product((0, 1), repeat=3)))))
    )
    p = np.append(np.ones(7), np.exp(theta))
    samples = np.random.default_rng(seed).multinomial(rows, p / p.sum(), runs).astype(float)
    samples = samples[samples.all(axis=1)]  # with an empty cell, the top would not be tested
    thetas = np.log(samples) @ cube.mobius
    g = (
        2
        * rows
        * np.array(
            [
                single_gains(cube, counts, row)[-1]
                for counts, row in zip(samples, np.ascontiguousarray(thetas), strict=True)
            ]
        )
    )
    return pd.Series(
        {
            name: (chi_squared_tail(g, df) <= LEVEL).sum() / runs
            for name, df in {"default": 1, "paper": 7}.items()
        }
    )
