"""Finds the pairs in which a scale's one score would miss the link.

Families have children in middle age, and region 3 may differ from regions 2 and 4. In such a pair
the scale enters by level, as a category does.
"""

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from ..arrays import sums_by
from .sample import Sample, Term
from .screen import PairScreen
from .significance import strength
from .variables import MISSING, Kind

LEAST_SHARE = 0.25  # of the trend's χ², that the departure from it must reach


def find_nonlinear_pairs(
    sample: Sample, pairs: PairScreen, level: float
) -> dict[Term, tuple[int, float]]:
    """Return each such pair, with the scale to take by level and the strength of the plain link.

    The other member's mean at each level gives a χ², which splits into a trend and a departure
    from it. The departure must have a p-value under `level`.
    """
    scales = [v for v, variable in enumerate(sample.variables) if variable.kind is Kind.SCALE]
    if not scales:
        return {}
    x, weights = pairs.covariates.matrix.astype(float), 1.0 * sample.weights
    total = weights @ x
    variance = (weights @ x.power(2) - total**2 / sample.n_rows) / sample.n_rows
    found: dict[Term, tuple[int, float]] = {}
    for v in scales:
        scale = sample.variables[v]
        assert scale.scores is not None
        shape = (MISSING + 1, len(weights))
        sums = (
            sparse.csr_array((weights[scale.rows], (scale.levels, scale.rows)), shape) @ x
        ).toarray()
        sums[0] = total - sums.sum(axis=0)
        sums, counts = sums[: scale.n_levels], scale.counts
        excess = sums - np.outer(counts, sums.sum(axis=0)) / counts.sum()
        scores = scale.scores - np.average(scale.scores, weights=counts)
        whole = sums_by(pairs.owner, (1 / counts) @ excess**2 / variance)
        trend = sums_by(pairs.owner, (scores @ excess) ** 2 / (counts @ scores**2) / variance)
        departure = np.maximum(whole - trend, 0)
        bent = chdtrc(pairs.df * (scale.n_levels - 2), departure) < level
        values = strength(whole, pairs.df * (scale.n_levels - 1))
        for u in np.flatnonzero(bent & (departure > LEAST_SHARE * trend)).tolist():
            term = (min(u, v), max(u, v))
            if u != v and not sample.variables[u].wide and values[u] > found.get(term, (v, 0))[1]:
                found[term] = (v, float(values[u]))
        sample.work += 3 * x.nnz
    return found
