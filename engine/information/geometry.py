"""The dually flat picture: right triangles, dual potentials, and orthogonal coordinates."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr, logsumexp

from ..arrays import Floats
from ..errors import InputError
from .distribution import Distribution, aligned, divergence_terms, kl
from .mixing import mix


@dataclass(frozen=True)
class Triangle:
    """The three divergences of Theorem 1, KL[P,Q] = KL[P,R] + KL[R,Q], and the mixed R."""

    mixed: Distribution
    whole: float
    first: float
    second: float

    @classmethod
    def of(cls, p: Distribution, q: Distribution, elements: Iterable[Hashable]) -> "Triangle":
        """Split KL[P,Q] at the R that has Q's θ on `elements` and P's η elsewhere."""
        mixed = mix(p, q, elements)
        return cls(mixed, kl(p, q), kl(p, mixed), kl(mixed, q))

    @property
    def legs(self) -> tuple[float, float]:
        """Lengths whose squares are the two parts, for a hypotenuse of 1."""
        if not 1e-15 < self.whole < np.inf:
            return 0.0, 0.0
        return float(np.sqrt(self.first / self.whole)), float(np.sqrt(self.second / self.whole))


def difference_by_element(p: Distribution, q: Distribution) -> pd.DataFrame:
    """Split KL[P,Q] over the elements, as p log(p/q) − p + q, which is never negative.

    Args:
        p, q: distributions on one poset.

    Returns:
        For each element `p`, `q`, its `share` of the divergence, and `theta`, which is θ_P − θ_Q.

    Example:
        >>> from posetile.engine import Distribution, Poset, difference_by_element
        >>> chain = Poset.from_covers([("⊥", "a"), ("a", "b")])
        >>> P = Distribution(chain, [0.6, 0.3, 0.1])
        >>> round(float(difference_by_element(P, Distribution.uniform(chain))["share"].sum()), 4)
        0.2007

    Source: these are the terms of the generalised KL divergence, whose −p + q add up to 0.
    """
    q = aligned(p, q)
    share = divergence_terms(p.log_p, q.log_p)
    return pd.DataFrame({"p": p.p, "q": q.p, "share": share, "theta": p.theta - q.theta})


def score_products(p: Distribution) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Compute E[∂log p/∂θ(s) · ∂log p/∂η(s′)] on S⁺, which shows θ and η to be orthogonal.

    ∂log p(x)/∂θ(s) = ζ(s,x) − η(s), and ∂log p(x)/∂η(s) = μ(x,s)/p(x).

    Args:
        p: a distribution with no zero.

    Returns:
        That matrix, which is the identity, and the same for θ with θ, which is Fisher's.

    Example:
        >>> from posetile.engine import Distribution, Poset, score_products
        >>> chain = Poset.from_covers([("⊥", "a"), ("a", "b")])
        >>> P = Distribution(chain, [0.6, 0.3, 0.1])
        >>> abs(score_products(P)[0]).round(9).to_numpy().tolist()
        [[1.0, 0.0], [0.0, 1.0]]

    Source: Sugiyama, Nakahara and Tsuda (2016), eq. 6.
    """
    require_positive(p, "The derivatives of log p")
    by_theta = (p.poset.zeta.toarray() - p.eta.to_numpy()[:, None])[1:]
    by_eta = p.poset.mobius.toarray().T[1:] / p.values
    labels = p.poset.labels[1:]
    mixed, fisher = (
        pd.DataFrame((by_theta * p.values) @ other.T, labels, labels)
        for other in (by_eta, by_theta)
    )
    return mixed, fisher


def require_positive(p: Distribution, subject: str) -> None:
    """Raise `InputError` if a probability is 0. `subject` names what needs them positive."""
    for label in p.poset.labels[p.values < 1e-150][:1]:
        raise InputError(
            f"{subject} need positive probabilities, and p({label}) = 0. Give it a weight."
        )


class Potentials(NamedTuple):
    """The terms of KL[P,Q] = ψ(Q) + φ(P) − θ_Q·η_P, which Legendre duality makes 0 at Q = P."""

    psi: float  # the log of the normalising constant, −log q(⊥)
    phi: float  # the negative entropy, Σ p log p
    product: float  # Σ θ_Q(s) η_P(s), over S⁺

    @classmethod
    def of(cls, p: Distribution, q: Distribution) -> "Potentials":
        """Compute the three terms. Q must be positive."""
        q = aligned(p, q)
        require_positive(q, "The potentials")
        product = q.theta.to_numpy()[1:] @ p.eta.to_numpy()[1:]
        return cls(float(-q.log_p[0]), -p.entropy, float(product))


def potential_curves(p: Distribution, q: Distribution, points: int = 41) -> pd.DataFrame:
    """Follow both potentials from P, at t = 0, to Q, at t = 1. Both must be positive.

    `psi` is ψ along the e-geodesic, and `psi_tangent` its tangent at P, whose slope is
    η_P·(θ_Q − θ_P). `phi` is φ along the m-geodesic, and `phi_tangent` its tangent at Q, whose
    slope is θ_Q·(η_Q − η_P). At its far end, each curve lies KL[P,Q] above its tangent.
    """
    q = aligned(p, q)
    for distribution in (p, q):
        require_positive(distribution, "The potentials")
    t = np.linspace(0, 1, points)
    exponents = (np.outer(1 - t, p.log_p - p.log_p[0]), np.outer(t, q.log_p - q.log_p[0]))
    psi = logsumexp(sum(exponents), axis=1)
    phi = -entr(np.outer(1 - t, p.values) + np.outer(t, q.values)).sum(axis=1)
    slope_at_p = p.eta.to_numpy()[1:] @ (q.theta - p.theta).to_numpy()[1:]
    slope_at_q = q.theta.to_numpy()[1:] @ (q.eta - p.eta).to_numpy()[1:]
    curves = {
        "psi": psi,
        "psi_tangent": psi[0] + t * slope_at_p,
        "phi": phi,
        "phi_tangent": phi[-1] + (t - 1) * slope_at_q,
    }
    return pd.DataFrame(curves, pd.Index(t, name="t"))


def simplex_corners(n: int, turn: float) -> Floats:
    """Return plane positions of a triangle's corners, or of a tetrahedron's, turned by some
    degrees.
    """
    if n == 3:
        return np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
    angles = np.radians(turn + np.array([210, 330, 90]))
    base = np.column_stack([np.cos(angles), 0.35 * np.sin(angles)]) / np.sqrt(3)
    return np.vstack([base, [0, 0.765]])
