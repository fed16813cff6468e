"""Mixed distributions: θ from Q on a set I, and η from P off it."""

from collections.abc import Callable, Hashable, Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..arrays import Floats, Integers
from ..errors import InputError
from ..order.poset import Poset
from .distribution import Distribution, aligned
from .projection import MAX_FACTORED, Operator, factorised, project
from .single import shift_theta


def mix(
    p: Distribution,
    q: Distribution,
    elements: Iterable[Hashable],
    observe: Callable[[Floats, float], None] | None = None,
) -> Distribution:
    """Find the mixed distribution R, which has Q's θ on a set and P's η elsewhere.

    Then KL[P,Q] = KL[P,R] + KL[R,Q].

    Args:
        p, q: distributions on one poset.
        elements: the set I, without ⊥.
        observe: called at each Newton step with log r and the largest error in η.

    Returns:
        R.

    Example:
        >>> from posetile.engine import Distribution, Poset, mix
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> R = mix(P, Distribution(diamond, [1, 10, 80, 9]), ["a", "b"])
        >>> (130 * R.p).round(6).tolist()
        [1.0, 10.0, 80.0, 39.0]

    Source: Sugiyama, Nakahara and Tsuda (2016), Theorem 1.
    """
    q, poset = aligned(p, q), p.poset
    chosen = upper_positions(poset, elements)
    target = q.theta.to_numpy()
    for label in poset.labels[chosen[~np.isfinite(target[chosen])][:1]]:
        raise InputError(f"In Q, {q.notes[label]} Leave it out of the set, or make Q positive.")
    if not len(chosen):
        return p
    if len(chosen) == 1 and observe is None and p.values.min() > 1e-150:
        return mix_one(p, int(chosen[0]), float(target[chosen[0]]))

    # Probability moves only inside the down-set of I.
    region = np.unique(poset.zeta[:, chosen].indices)
    mass = p.values[region].sum()
    if mass == 0:
        return _with_limits(Distribution.from_log(poset, p.log_p), chosen, target)

    def whole(log_r: Floats) -> Floats:
        full = p.log_p.copy()
        full[region] = log_r + np.log(mass)
        return full

    start = np.where(np.isfinite(q.log_p[region]), q.log_p[region], 0.0)  # such zeros miss θ on I
    fit = project(
        _SparseIncidence(poset, region),
        p.values[region] / mass,
        start - np.logaddexp.reduce(start),
        ~np.isin(region, chosen),
        observe and (lambda log_r, error: observe(whole(log_r), error)),
    )
    return _with_limits(Distribution.from_log(poset, whole(fit.log_r)), chosen, target)


def _with_limits(mixed: Distribution, chosen: Integers, target: Floats) -> Distribution:
    """Give the mixed distribution its θ on I, where zeros leave the formula undefined.

    θ on I holds all the way to the boundary, even where the formula gives ∞ − ∞.
    """
    if np.isinf(mixed.log_p).any():
        mixed.theta.iloc[chosen] = target[chosen]
    return mixed


def mix_one(p: Distribution, x: int, theta: float) -> Distribution:
    """Set θ at position x and keep every other η, as Algorithm 1 does. P must be positive."""
    moved, log_ratio = shift_theta(p.poset, p.values, x, float(p.theta.iloc[x]) - theta)
    log_r = p.log_p.copy()
    log_r[moved] += log_ratio
    return Distribution.from_log(p.poset, log_r)


def upper_positions(poset: Poset, elements: Iterable[Hashable]) -> Integers:
    """Return the ascending positions of a subset of S⁺."""
    chosen = np.unique(poset.positions([elements] if isinstance(elements, str) else elements))
    if 0 in chosen:
        raise InputError(
            f"{poset.bottom!r} is ⊥, whose θ only normalises. Leave it out of the set."
        )
    return chosen


class _SparseIncidence:
    """ζ and μ on a down-set."""

    def __init__(self, poset: Poset, region: Integers) -> None:
        whole = len(region) == len(poset)
        self.zeta, self.mobius = (
            m if whole else m[:, region][region] for m in (poset.zeta, poset.mobius)
        )
        # On chains and grids ζ is dense and μ is not, so ζ is best applied by solving with μ.
        self.thin = self.zeta.nnz > 100_000 + 20 * self.mobius.nnz
        self.sum_above: Operator
        self.sum_below: Operator
        if self.thin:
            inverse = splu(self.mobius, permc_spec="NATURAL", diag_pivot_thresh=0)
            self.sum_above, self.sum_below = inverse.solve, lambda theta: inverse.solve(theta, "T")
        else:
            self.zeta = self.zeta.astype(np.float64)
            self.zeta = self.zeta.toarray() if len(region) <= 200 else self.zeta
            self.sum_above, self.sum_below = self.zeta.dot, self.zeta.T.dot

    def fisher(self, r: Floats, among: Integers) -> Floats:
        return _gram(self.zeta[among] * np.sqrt(r))

    def rough_inverse(self, r: Floats, fixed: Integers) -> None:
        return None

    def mobius_solver(self, r: Floats, fixed: Integers) -> Operator | None:
        """Return a solver from the Schur complement of K.

        K = μᵀ diag(1/r) μ is the inverse of the whole Fisher matrix.
        """
        n_free = len(r) - len(fixed)
        smaller = 2 * len(fixed) <= n_free or n_free > MAX_FACTORED
        if not (self.thin or (smaller and len(fixed) <= MAX_FACTORED)):
            return None
        weight = 1 / np.maximum(r, 1e-7 * r.mean())  # it only preconditions, so spare the rounding
        mobius, columns = self.mobius, self.mobius[:, fixed]
        rows = columns.T * np.sqrt(weight)
        if not self.thin:
            solve = factorised(_gram(rows))
        else:
            solve = splu(
                (rows @ rows.T).tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0
            ).solve

        def inverse(gradient: Floats) -> Floats:
            move = weight * (mobius @ gradient)
            return mobius.T @ (move - weight * (columns @ solve(columns.T @ move)))

        return inverse


def _gram(rows: sparse.sparray | Floats) -> Floats:
    """Return rows · rowsᵀ, by whichever of the sparse and the dense product has less to do."""
    if isinstance(rows, np.ndarray):
        return rows @ rows.T
    rows = sparse.csc_array(rows)
    if (np.diff(rows.indptr).astype(float) ** 2).sum() * 150 > rows.shape[0] ** 2 * rows.shape[1]:
        gram = np.zeros((rows.shape[0], rows.shape[0]))
        for first in range(0, rows.shape[1], 4_096):
            block = rows[:, first : first + 4_096].toarray()
            gram += block @ block.T
        return gram
    return (rows @ rows.T).toarray()
