"""The prior on a cluster's mean and covariance, whose own parameters the data choose.

For standardised points in d dimensions:

    Σ ~ inverse Wishart(νS, ν)    and    μ ~ N(0, Σ/κ),    for each cluster;
    S ~ Wishart(I/d, d),    the shape that the clusters have in common;
    ν, how closely they keep to it, is d + 1 + w(d + 1), for w uniform on `CLOSENESS`;
    κ, which is small where they lie far apart, is uniform on `KAPPAS`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats, Integers

CLOSENESS = (0.5, 1.0, 2.0, 4.0, 8.0)
KAPPA_STEP = 4.0
KAPPAS = tuple(0.004 * KAPPA_STEP ** -np.arange(16))


class Prior(NamedTuple):
    """One normal–inverse-Wishart prior.

    Attributes:
        moments: the block-diagonal matrix of κ and νS, which adds to Σ (1, x)(1, x)ᵀ over points.
        dof: ν.
        log_gammas: log Γ_d((ν + n)/2) − (nd/2) log π, for n = 0, 1, … points.
    """

    moments: Floats
    dof: float
    log_gammas: Floats


class Hyperparameters(NamedTuple):
    """S, and the positions of w and κ in their lists."""

    shape: Floats
    closeness: int
    kappa: int

    def prior(self, n: int) -> Prior:
        """Return the prior for clusters of up to n points."""
        d = len(self.shape)
        dof = (d + 1) * (1 + CLOSENESS[self.closeness])
        moments = np.zeros((d + 1, d + 1))
        moments[0, 0] = KAPPAS[self.kappa]
        moments[1:, 1:] = dof * self.shape
        return Prior(moments, dof, _log_gammas(n, d, dof))

    def log_density(self) -> float:
        """Return the log density of S, up to a constant, in the measure that ignores its units."""
        return len(self.shape) / 2 * (np.linalg.slogdet(self.shape)[1] - np.trace(self.shape))


@lru_cache(2 * len(CLOSENESS))
def _log_gammas(n: int, d: int, dof: float) -> Floats:
    counts = np.arange(n + 2)
    return sum(gammaln((dof + counts - j) / 2) for j in range(d)) - counts * d / 2 * np.log(np.pi)


def posteriors(prior: Prior, moments: Floats, sizes: Integers) -> tuple[Floats, Floats, Floats]:
    """Return each cluster's posterior mean, and Ψ and ν of its inverse-Wishart posterior."""
    total = moments + prior.moments
    means = total[:, 0, 1:] / total[:, :1, 0]
    return means, total[:, 1:, 1:] - total[:, 1:, :1] * means[:, None, :], prior.dof + sizes


def next_shape(
    prior: Prior, moments: Floats, sizes: Integers, rng: np.random.Generator | None
) -> Floats:
    """Draw each cluster's Σ⁻¹, and then S given those. With no `rng`, take a step of EM instead.

    Given K clusters' precisions Λ, S ~ Wishart((dI + ν ΣΛ)⁻¹, d + Kν).
    """
    _, scatters, dofs = posteriors(prior, moments, sizes)
    d = scatters.shape[1]
    rate = d * np.eye(d) + prior.dof * _wishart(scatters, dofs, rng).sum(axis=0)
    return _wishart(rate[None], np.array([d + len(sizes) * prior.dof]), rng)[0]


def _wishart(rates: Floats, dofs: Floats, rng: np.random.Generator | None) -> Floats:
    """Draw from Wishart(rate⁻¹, dof) for each pair, by Bartlett's decomposition, or give its mean.

    SciPy's draws one at a time, and its checks would take most of a small fit's time.
    """
    d = rates.shape[1]
    if rng is None:
        roots = np.sqrt(dofs)[:, None, None] * np.eye(d)
    else:
        diagonals = np.sqrt(rng.chisquare(dofs[:, None] - np.arange(d)))
        roots = np.tril(rng.normal(size=rates.shape), -1) + diagonals[:, :, None] * np.eye(d)
    values, vectors = np.linalg.eigh(rates)
    values = np.maximum(values, 1e-13 * values[:, -1:])  # rounding error can make one negative
    roots = vectors / np.sqrt(values)[:, None, :] @ roots
    return roots @ roots.transpose(0, 2, 1)
