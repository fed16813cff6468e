"""How much more than Poisson's counts vary within their blocks, before the blocks are known."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .listed import Listed
from .offsets import Offsets

MAX_LINES = 150  # a side, of the part that is looked at
QUADRATICS = np.append(0.0, np.geomspace(0.01, 100, 13))
POISSON_RANGE = (0.8, 1.15)
EDGE = 1.15  # a singular value this far past those of noise is structure


class Dispersion(NamedTuple):
    """A count with mean μ has the variance φ μ (1 + c μ). `ratio` is the mean of that over μ."""

    phi: float = 1.0
    c: float = 0.0
    ratio: float = 1.0

    @property
    def is_poisson(self) -> bool:
        return POISSON_RANGE[0] <= self.ratio <= POISSON_RANGE[1]

    def weights(self, means: Floats) -> Floats:
        """Return mean / variance, by which a cell is worth less than a Poisson count."""
        return 1 / (self.phi * (1 + self.c * means))


def dispersion_of(counts: Listed, offsets: Offsets) -> Dispersion:
    """Estimate the variance function of some values that are not negative.

    Blocks must not pass for dispersion. They are of low rank, so they are taken out as the singular
    values of the standardised residuals that stand past the Marchenko–Pastur edge. A sparse matrix
    has most of its variance in the sizes of its entries, which blocks change little.
    """
    total = float(counts.known.sum())
    if total == 0:
        return Dispersion()
    mean = total / counts.n_observed
    if counts.sparse:
        expected = mean * offsets.at(counts.i, counts.j)[~counts.missing]
        squares = counts.observed_sums(0, offsets.columns**2) @ offsets.rows**2 * mean**2
        ratio = float(counts.known @ (counts.known - 2 * expected) + squares) / total
        return Dispersion(max(ratio, 1e-9), 0.0, ratio)

    values, expected = _part(counts, offsets)
    seen = ~np.isnan(values)
    if not np.nansum(values):
        return Dispersion()
    expected *= np.nansum(values) / expected[seen].sum()
    fitted = expected
    found = _variance_function(values[seen], fitted[seen], 1.0)
    for _ in range(4):
        spread = np.sqrt(expected / found.weights(expected))
        residuals = (np.where(seen, values, fitted) - expected) / spread
        left, singular, right = np.linalg.svd(residuals, full_matrices=False)
        rank = int((singular > EDGE * np.sqrt(values.shape).sum()).sum())
        rank = min(rank, min(values.shape) // 3)
        structure = (left[:, :rank] * singular[:rank]) @ right[:rank]
        fitted = np.maximum(expected + structure * spread, 0.1 * expected)
        used = (rank + np.array(offsets.sides[::-1])) / values.shape
        found = _variance_function(values[seen], fitted[seen], max(np.prod(1 - used), 0.1))
    return found


def _part(counts: Listed, offsets: Offsets) -> tuple[Floats, Floats]:
    """Return some random rows and columns as an array, and their cells' offsets."""
    rng = np.random.default_rng(0)
    ranks = [rng.permutation(n) for n in counts.shape]
    i = ranks[0][counts.i]
    j = ranks[1][counts.j]
    n_rows = min(counts.shape[0], MAX_LINES * max(MAX_LINES // counts.shape[1], 1))
    n_columns = min(counts.shape[1], MAX_LINES * max(MAX_LINES // counts.shape[0], 1))
    inside = (i < n_rows) & (j < n_columns)
    values = np.full((n_rows, n_columns), np.nan)
    values[i[inside], j[inside]] = counts.values[inside]
    return values, offsets.at(
        *np.ix_(np.argsort(ranks[0])[:n_rows], np.argsort(ranks[1])[:n_columns])
    )


def _variance_function(values: Floats, means: Floats, freedom: float) -> Dispersion:
    """Fit φ and c by the normal likelihood. `freedom` is the share that the means left unused."""
    squares = (values - means) ** 2 / freedom
    quadratics = QUADRATICS / means.mean()
    shapes = means * (1 + quadratics[:, None] * means)
    phis = np.maximum((squares / shapes).mean(axis=1), 1e-3)
    best = int(np.argmin(np.log(phis) + np.log(shapes).mean(axis=1)))
    return Dispersion(float(phis[best]), float(quadratics[best]), squares.sum() / means.sum())
