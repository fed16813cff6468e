"""The dually flat picture: right triangles, flat families, and orthogonal coordinates."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import softmax

from ..arrays import Floats
from ..errors import InputError
from .distribution import Distribution, aligned, divergence_terms, kl
from .mixing import mix, upper_positions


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


def flat_families(
    r: Distribution, elements: Iterable[Hashable]
) -> tuple[list[Floats], list[Floats]]:
    """Return curves of distributions that sketch the two families through R, for up to four
    elements.

    The m-flat one moves η on I, and holds P. The e-flat one moves θ off I, and holds Q.
    """
    require_positive(r, "The families")
    chosen = upper_positions(r.poset, elements)
    others = np.setdiff1d(np.arange(1, len(r.poset)), chosen)
    m_flat = []
    for start, direction in _mesh(r.poset.mobius.toarray().T[chosen], np.arange(-12, 13) / 12):
        start, moving = r.values + start, direction != 0
        ends = -start[moving] / direction[moving]
        low, high = ends[direction[moving] > 0].max(), ends[direction[moving] < 0].min()
        if low < high and (start[~moving] >= 0).all():
            m_flat.append(start + np.array([[low], [high]]) * direction)
    along = np.sinh(np.linspace(-3.5, 3.5, 101))[:, None]
    e_flat = [
        softmax(r.log_p + start + along * direction, axis=1)
        for start, direction in _mesh(r.poset.zeta.toarray()[others], np.arange(-4.0, 5.0))
    ]
    return m_flat, e_flat


def _mesh(directions: Floats, offsets: Floats) -> list[tuple[Floats, Floats]]:
    """Return lines (offset, direction): one for a curve, a net for a surface, none for a solid."""
    if len(directions) == 1:
        return [(0.0 * directions[0], directions[0])]
    pairs = [directions, directions[::-1]] if len(directions) == 2 else []
    return [(offset * across, along) for (along, across), offset in product(pairs, offsets)]


def simplex_corners(n: int, turn: float) -> Floats:
    """Return plane positions of a triangle's corners, or of a tetrahedron's, turned by some
    degrees.
    """
    if n == 3:
        return np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
    angles = np.radians(turn + np.array([210, 330, 90]))
    base = np.column_stack([np.cos(angles), 0.35 * np.sin(angles)]) / np.sqrt(3)
    return np.vstack([base, [0, 0.765]])
