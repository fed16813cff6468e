"""Moving one θ while every other η stays: the paper's Algorithm 1 as one equation.

Changing η(x) alone gives r = p + t·μ(·,x). Write t = t*(1 − e^y), where t* is the step at which
the first r(s) reaches 0. Then r(s)/p(s) = 1 − ρ_s(1 − e^y) with ρ_s = −t*·μ(s,x)/p(s) ≤ 1, and
the change in θ(x) is, up to its sign, g(y) = Σ_s ±μ(s,x) log(r(s)/p(s)). Every term is convex
and increasing in y, so Newton's method from y = 0 closes in from one side and needs no bracket.
A root e⁻⁴⁵ from the boundary is simply y = −45.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, subroutine
from ..order.poset import Poset

MAX_NEWTON_STEPS = 200  # weights that span 300 orders of magnitude need about 140
ALMOST_ZERO = 1e-10


def single_gains(poset: Poset, weights: Floats, theta: Floats) -> Floats:
    """Return KL[P,R] for each x, where R has θ(x) = 0.

    NaN at ⊥ and wherever `theta` is not finite.

    `weights` are proportional to p. Counts are best: they make ties at the boundary exact.
    """
    mobius = poset.mobius
    start = mobius.indptr.astype(np.int64)
    gains: Floats = _knock_down_each(start, mobius.indices, mobius.data, weights, theta)
    return gains / float(weights.sum())


def alternating_gains(signs: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """Return each row's Σ count·log(count/expected) at θ = 0, and its first expected count.

    Here θ = Σ sign·log count. Counts of 0 are taken as their limit.
    """
    weights = np.maximum(counts, ALMOST_ZERO)
    gains, first = _knock_down_rows(signs, weights, np.log(weights) @ signs)
    return gains, weights[:, 0] * np.exp(first)


def shift_theta(poset: Poset, weights: Floats, x: int, drop: float) -> tuple[Integers, Floats]:
    """Lower θ(x) by `drop`. Returns the positions s whose probability moves, and log r(s)/p(s)."""
    column = slice(poset.mobius.indptr[x], poset.mobius.indptr[x + 1])
    moved = poset.mobius.indices[column]
    log_ratio = np.empty(len(moved))
    _solve_one(poset.mobius.data[column], weights[moved], drop, log_ratio)
    return moved, log_ratio


@subroutine
def _solve(mu: Floats, weights: Floats, drop: float, log_ratio: Floats) -> float:
    """Fill `log_ratio`, and return Σ w log(p/r)."""
    sign = 1.0 if drop > 0 else -1.0
    first = -1  # the element that would run out first
    for s in range(len(mu)):
        if sign * mu[s] > 0 and (
            first < 0 or weights[s] * abs(mu[first]) < weights[first] * abs(mu[s])
        ):
            first = s
    y = divergence = 0.0
    for _ in range(MAX_NEWTON_STEPS):
        distance, travelled = math.exp(y), -math.expm1(y)
        value, slope, divergence = abs(drop), 0.0, 0.0
        for s in range(len(mu)):
            pull = sign * mu[s]
            taken, held = pull * weights[first], weights[s] * abs(mu[first])
            change = -taken / held * travelled
            if taken >= held:
                log_ratio[s] = y
                slope += pull
            else:
                near = change < -0.5
                ratio = (held - taken + taken * distance) / held if near else 1.0 + change
                log_ratio[s] = math.log(ratio) if near else math.log1p(change)
                slope += pull * taken / held * distance / ratio
            value += pull * log_ratio[s]
            # Σ w·change = 0, so adding it changes nothing but makes every term non-negative.
            divergence += weights[s] * (change - log_ratio[s])
        step = value / slope
        if step <= 1e-14 * -y:
            break
        y -= step
    return divergence


@kernel
def _solve_one(mu: Floats, weights: Floats, drop: float, log_ratio: Floats) -> float:
    return _solve(mu, weights, drop, log_ratio)


@kernel
def _knock_down_each(
    start: Integers, rows: Integers, mu: Floats, weights: Floats, theta: Floats
) -> Floats:
    gains = np.full(len(theta), np.nan)
    log_ratio = np.empty(len(theta))
    for x in range(1, len(theta)):
        if math.isfinite(theta[x]):
            low, high = start[x], start[x + 1]
            gains[x] = _solve(mu[low:high], weights[rows[low:high]], theta[x], log_ratio)
    return gains


@kernel
def _knock_down_rows(mu: Floats, weights: Floats, theta: Floats) -> tuple[Floats, Floats]:
    gains, first, log_ratio = np.empty(len(theta)), np.empty(len(theta)), np.empty(len(mu))
    for x in range(len(theta)):
        gains[x] = _solve(mu, weights[x], theta[x], log_ratio)
        first[x] = log_ratio[0]
    return gains, first
