"""A cluster's likelihood, with its mean and covariance integrated out.

A point x is stored as z = (1, x). With M the prior's moments plus Σ z zᵀ over a table's n points,
κ_n = M₀₀ and |Ψ_n| = |M|/κ_n, and the points' marginal likelihood is

    π^(−nd/2) · Γ_d(ν_n/2)/Γ_d(ν/2) · |Ψ|^(ν/2)/|Ψ_n|^(ν_n/2) · (κ/κ_n)^(d/2).

Adding or removing a point multiplies |M| by 1 ± zᵀM⁻¹z, so one Cholesky factor gives every
predictive density (Murphy, "Conjugate Bayesian analysis of the Gaussian distribution", has the
formula in its usual form).
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel, lean
from .prior import Prior

SPARE = 4  # tables at the end that seat nobody: an empty one, and three for proposals
EMPTY, FIRST, SECOND, BOTH = range(-SPARE, 0)


class Tables(NamedTuple):
    """What is known of each table. One of size 0 is free.

    Attributes:
        moments: Σ z zᵀ over its points.
        factors: the Cholesky factor of M, with the reciprocals of its diagonal.
        log_dets: log |M|.
        evidences: the log marginal likelihood, up to the constant that an empty table has.
        join_terms: the log predictive density of a point with zᵀM⁻¹z = 0.
    """

    sizes: Integers
    moments: Floats
    factors: Floats
    log_dets: Floats
    evidences: Floats
    join_terms: Floats
    scratch: Floats

    @classmethod
    def empty(cls, count: int, width: int) -> "Tables":
        """Make room for `count` tables of points z with `width` entries."""
        total = count + SPARE
        moments, factors = np.zeros((2, total, width, width))
        log_dets, evidences, join_terms = np.zeros((3, total))
        sizes = np.zeros(total, np.int64)
        return cls(sizes, moments, factors, log_dets, evidences, join_terms, np.zeros(width))


@lean
def _evidence(prior: Prior, size: int, log_det: float) -> float:
    dof = prior.dof + size
    d = len(prior.moments) - 1
    log_kappa = math.log(prior.moments[0, 0] + size)
    return prior.log_gammas[size] - dof / 2 * log_det + (dof - d) / 2 * log_kappa


@lean
def refresh(tables: Tables, k: int, prior: Prior) -> None:
    """Work out table k's factor and evidence from its moments."""
    factor = tables.factors[k]
    log_det = 0.0
    for i in range(len(factor)):
        for j in range(i + 1):
            rest = prior.moments[i, j] + tables.moments[k, i, j]
            for m in range(j):
                rest -= factor[i, m] * factor[j, m]
            if j < i:
                factor[i, j] = rest * factor[j, j]
            else:
                rest = max(rest, 1e-300)
                factor[i, i] = 1 / math.sqrt(rest)
                log_det += math.log(rest)
    size = tables.sizes[k]
    tables.log_dets[k] = log_det
    tables.evidences[k] = _evidence(prior, size, log_det)
    tables.join_terms[k] = _evidence(prior, size + 1, log_det) - tables.evidences[k]


@lean
def add(tables: Tables, k: int, point: Floats, sign: int) -> None:
    """Add a point to table k's moments, or with `sign` −1 take it away."""
    tables.sizes[k] += sign
    for i in range(len(point)):
        for j in range(len(point)):
            tables.moments[k, i, j] += sign * point[i] * point[j]
    if tables.sizes[k] == 0:
        clear(tables, k)  # of rounding error


@lean
def clear(tables: Tables, k: int) -> None:
    """Empty table k."""
    tables.sizes[k] = 0
    for i in range(len(tables.scratch)):
        for j in range(len(tables.scratch)):
            tables.moments[k, i, j] = 0.0


@lean
def absorb(tables: Tables, k: int, other: int) -> None:
    """Add another table's moments to table k's."""
    tables.sizes[k] += tables.sizes[other]
    for i in range(len(tables.scratch)):
        for j in range(len(tables.scratch)):
            tables.moments[k, i, j] += tables.moments[other, i, j]


@inlined
def _leverage(tables: Tables, k: int, point: Floats) -> float:
    """Return zᵀM⁻¹z."""
    total = 0.0
    for i in range(len(point)):
        rest = point[i]
        for j in range(i):
            rest -= tables.factors[k, i, j] * tables.scratch[j]
        rest *= tables.factors[k, i, i]
        tables.scratch[i] = rest
        total += rest * rest
    return total


@inlined
def log_predictive(tables: Tables, k: int, point: Floats, prior: Prior) -> float:
    """Return the log density of a further point at table k. It is a Student t."""
    power = (prior.dof + tables.sizes[k] + 1) / 2
    return tables.join_terms[k] - power * math.log(1 + _leverage(tables, k, point))


@lean
def log_predictive_of_member(tables: Tables, k: int, point: Floats, prior: Prior) -> float:
    """Return the log density of one of table k's points, given the others there."""
    shrinkage = max(1 - _leverage(tables, k, point), 1e-300)
    log_det = tables.log_dets[k] + math.log(shrinkage)
    return tables.evidences[k] - _evidence(prior, tables.sizes[k] - 1, log_det)


@lean
def log_weight(tables: Tables, k: int, beta: float) -> float:
    """Return table k's factor in the posterior: log of β (n_k − 1)! × its marginal likelihood."""
    ewens = math.log(beta) + math.lgamma(tables.sizes[k])
    return ewens + tables.evidences[k] - tables.evidences[EMPTY]


@kernel
def count_points(tables: Tables, points: Floats, labels: Integers) -> None:
    """Set every table's size and moments from the points' labels."""
    for k in range(len(tables.sizes)):
        clear(tables, k)
    for i in range(len(points)):
        add(tables, labels[i], points[i], 1)


@kernel
def log_joint(tables: Tables, prior: Prior, beta: float, weights: Floats) -> float:
    """Refresh the tables under a prior, and return log p(partition, points) up to a constant.

    `weights` is filled with each occupied table's term.
    """
    refresh(tables, len(tables.sizes) + EMPTY, prior)
    total = 0.0
    for k in range(len(tables.sizes) - SPARE):
        if tables.sizes[k]:
            refresh(tables, k, prior)
            weights[k] = log_weight(tables, k, beta)
            total += weights[k]
    return total
