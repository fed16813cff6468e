"""Score statistics for covariates that a regression lacks, which need no new fit.

A covariate's score is Σ x·(observed − expected) over the rows. Rows that the regression never
visited have their stratum's expectation, so sums by stratum stand in for them.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlog1py

from ..arrays import Floats, Integers
from ..compiled import kernel
from .regression import Fit, Regression
from .sample import Sample
from .strata import Strata
from .variables import MISSING


class Residuals(NamedTuple):
    """Observed − expected for one feature of the target, and its variance."""

    by_stratum: Floats  # for a row that was not visited; the two columns are those two numbers
    visited: Integers
    excess: Floats  # what each visited record has beyond its stratum's values, times its count


@dataclass(eq=False)
class Covariates:
    """Candidate covariates: a row a record, and a column a covariate."""

    sample: Sample
    matrix: sparse.csr_array
    _by_stratum: dict[Strata, tuple[Integers, Integers, Floats]] = field(default_factory=dict)

    @cached_property
    def _scratch(self) -> Floats:
        return np.zeros((self.matrix.shape[1], 4))

    def sums(
        self, strata: Strata, residuals: Residuals, first: int, last: int
    ) -> tuple[Integers, Floats]:
        """Return Σ r·x, Σ w·x and Σ w·x² for the columns from `first` to `last` − 1, and for any
        later one that occurs twice among the visited records.
        """
        matrix = self.matrix
        if strata not in self._by_stratum:
            # The real part holds Σ x and the imaginary part Σ x², so one product gives both.
            both = sparse.csr_array(
                (matrix.data + 1j * matrix.data**2, matrix.indices, matrix.indptr), matrix.shape
            )
            totals = (strata.membership.T.tocsr() @ both).tocsc()
            moments = np.column_stack([totals.data.real, totals.data.imag])
            self._by_stratum[strata] = (
                totals.indptr.astype(np.int64),
                totals.indices.astype(np.int32),
                moments,
            )
        rows = (matrix.indptr, matrix.indices, matrix.data)
        columns, sums, steps = _sums(
            rows,
            self._by_stratum[strata],
            residuals,
            self.sample.weights,
            first,
            last,
            self._scratch,
        )
        self.sample.work += 3 * steps + 25 * len(residuals.visited) + 60 * len(columns) + 60_000
        return columns, sums


@kernel
def _sums(
    rows: tuple[Integers, Integers, Floats],
    by_stratum: tuple[Integers, Integers, Floats],
    residuals: Residuals,
    weights: Integers,
    first: int,
    last: int,
    scratch: Floats,
) -> tuple[Integers, Floats, int]:
    offsets, covariates, values = rows
    unvisited, visited, excess = residuals
    met, n_met, steps = np.empty(len(scratch), np.int64), 0, 0
    for i, row in enumerate(visited):
        residual, variance = excess[i, 0], excess[i, 1]
        low, high = offsets[row], offsets[row + 1]
        while first and low < high and covariates[low] < first:
            low += 1
        for at in range(np.uint64(low), np.uint64(high)):
            j, x = np.uint32(covariates[at]), values[at]
            scratch[j, 0] += residual * x
            scratch[j, 1] += variance * x
            scratch[j, 2] += variance * x * x
            if j >= last:
                if scratch[j, 3] == 0:
                    met[n_met] = j
                    n_met += 1
                scratch[j, 3] += weights[row]
        steps += int(high - offsets[row])
    columns, n = np.arange(first, last + n_met), last - first
    for j in met[:n_met]:
        if scratch[j, 3] >= 2:
            columns[n] = j
            n += 1
        else:
            scratch[j] = 0.0
    starts, strata, moments = by_stratum
    sums = np.empty((n, 3))
    for i in range(n):
        j = columns[i]
        score, spread, square = scratch[j, 0], scratch[j, 1], scratch[j, 2]
        for at in range(starts[j], starts[j + 1]):
            score += unvisited[strata[at], 0] * moments[at, 0]
            spread += unvisited[strata[at], 1] * moments[at, 0]
            square += unvisited[strata[at], 1] * moments[at, 1]
        steps += int(starts[j + 1] - starts[j])
        sums[i, 0], sums[i, 1], sums[i, 2] = score, spread, square
        scratch[j] = 0.0
    return columns[:n], sums, steps


def residuals_of(regression: Regression, fit: Fit) -> list[tuple[Residuals, float, float]]:
    """Return the residuals of each contrast of the target, their total variance, and the weight
    of their score statistic.
    """
    sample, cells, strata = regression.sample, regression.cells, regression.strata
    probabilities = regression.probabilities(fit, np.arange(len(cells.stratum)))
    found = []
    features = sample.features[list(sample.features_of[regression.target])]
    weights = sample.variables[regression.target].score_weights
    for feature, weight in zip([features.sum(axis=0), *features], weights.tolist(), strict=True):
        if not weight:
            continue
        known = feature[: probabilities.shape[1]]
        mean = probabilities @ known
        variance = np.maximum(probabilities @ known**2 - mean**2, 0)
        by_stratum = np.column_stack([-mean[: len(strata.totals)], variance[: len(strata.totals)]])
        excess = _excess(
            cells.visited,
            cells.cell,
            cells.outcome,
            feature,
            mean,
            variance,
            strata.of_record,
            sample.weights,
        )
        total = float(regression.sizes @ variance)
        found.append((Residuals(by_stratum, cells.visited, excess), total, weight))
    return found


@kernel
def _excess(
    visited: Integers,
    cell: Integers,
    outcome: Integers,
    feature: Floats,
    mean: Floats,
    variance: Floats,
    stratum: Integers,
    weights: Integers,
) -> Floats:
    excess = np.empty((len(visited), 2))
    for i, row in enumerate(visited):
        residual, spread = mean[stratum[row]], -variance[stratum[row]]
        if outcome[i] != MISSING:
            residual += feature[outcome[i]] - mean[cell[i]]
            spread += variance[cell[i]]
        excess[i, 0], excess[i, 1] = weights[row] * residual, weights[row] * spread
    return excess


def approximate_g(score: Floats, variance: Floats) -> Floats:
    """Return the G of a Poisson count with this variance and this excess.

    For rare events, score²/variance would be far too large above the expected count, and too small
    below it.
    """
    variance = np.maximum(variance, 1e-3)
    shortfall = np.maximum(-score - variance, 0)  # no Poisson count can fall so far
    excess = score + shortfall
    return (
        2 * (xlog1py(variance + excess, np.maximum(excess / variance, -1 + 1e-12)) - excess)
        + 4 * shortfall
    )
