"""A distribution on a poset, in its three coordinate systems."""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.special import entr, logsumexp

from ..arrays import Floats
from ..errors import InputError
from ..order.poset import Poset
from ..summary import Summarised

Weights: TypeAlias = Mapping[Hashable, float] | pd.Series | Sequence[float] | Floats


class Distribution(Summarised):
    """A probability distribution on a poset, with its coordinates `p`, `theta` and `eta`.

    log p is what is stored, so that θ stays exact where p itself would underflow.

    Args:
        poset: where it lives.
        weights: numbers proportional to p, by label or in the order of `poset.labels`.

    Example:
        >>> from posetile.engine import Distribution, Poset
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> round(float(P.eta["a"]), 2), round(float(P.theta["⊤"]), 3)
        (0.7, -0.981)

    Source: Sugiyama, Nakahara and Tsuda (2016).
    """

    def __init__(self, poset: Poset, weights: Weights) -> None:
        if not isinstance(poset, Poset):
            raise InputError(
                "A distribution needs a poset first. Build one with Poset.from_covers."
            )
        if isinstance(weights, Mapping | pd.Series):
            given = dict(weights.items())
            poset.positions(given)
            for label in poset.labels:
                if label not in given:
                    raise InputError(f"{label!r} has no weight. Give one for every element.")
            weights = [given[label] for label in poset.labels]
        try:
            values = np.asarray(weights, np.float64)
        except (TypeError, ValueError):
            raise InputError(
                "The weights are not all numbers. Give one number an element."
            ) from None
        if values.shape != (len(poset),):
            raise InputError(
                f"There are {values.size} weights for {len(poset)} elements. Give one each."
            )
        for x in np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[:1]:
            raise InputError(
                f"The weight of {poset.labels[x]!r} is {values[x]}. Give a number from 0 up."
            )
        if not values.any():
            raise InputError("Every weight is 0. Make at least one positive.")
        with np.errstate(divide="ignore"):
            self._set(poset, np.log(values))

    def _set(self, poset: Poset, log_weights: Floats) -> None:
        self.poset = poset
        self.log_p: Floats = log_weights - logsumexp(log_weights)
        self.values: Floats = np.exp(self.log_p)

    @classmethod
    def from_log(cls, poset: Poset, log_weights: Floats) -> "Distribution":
        """Build a distribution from the logarithms of numbers proportional to p."""
        distribution = cls.__new__(cls)
        distribution._set(poset, log_weights)
        return distribution

    @classmethod
    def uniform(cls, poset: Poset) -> "Distribution":
        """Return the distribution in which all elements are equally likely."""
        return cls.from_log(poset, np.zeros(len(poset)))

    def __repr__(self) -> str:
        return f"Distribution(\n{self.table}\n)"

    @property
    def p(self) -> pd.Series:
        return pd.Series(self.values, self.poset.labels, name="p")

    @cached_property
    def theta(self) -> pd.Series:
        """θ(x) = Σ_s μ(s,x) log p(s). Zeros make it infinite or undefined: see `notes`."""
        return pd.Series(self.poset.mobius.T @ self.log_p, self.poset.labels, name="theta")

    @cached_property
    def eta(self) -> pd.Series:
        """η(x) = Σ_{s≥x} p(s)."""
        return pd.Series(self.poset.zeta @ self.values, self.poset.labels, name="eta")

    @property
    def entropy(self) -> float:
        """H(P) = −Σ p log p, in nats."""
        return float(entr(self.values).sum())

    @property
    def notes(self) -> dict[Hashable, str]:
        """Why each θ that is not a finite number is not."""
        mobius, labels, notes = self.poset.mobius, self.poset.labels, {}
        for x in np.flatnonzero(~np.isfinite(self.theta.to_numpy())):
            terms = mobius.indices[mobius.indptr[x] : mobius.indptr[x + 1]]
            zeros = ", ".join(
                f"p({label})" for label in labels[terms[np.isinf(self.log_p[terms])][:3]]
            )
            state = "undefined (∞ − ∞)" if np.isnan(self.theta.iloc[x]) else "infinite"
            notes[labels[x]] = f"θ({labels[x]}) is {state}, because {zeros} = 0."
        return notes

    @property
    def table(self) -> pd.DataFrame:
        return pd.concat([self.p, self.theta, self.eta], axis=1)

    def describe(self) -> list[str]:
        """Give the size and the entropy, and say why any θ is not finite."""
        return [
            f"A distribution on {len(self.poset):,} elements, with entropy {self.entropy:.4g}"
            " nats.",
            *self.notes.values(),
        ]

    def with_p(self, label: Hashable, value: float) -> "Distribution":
        """Return the distribution with one p changed. The other elements keep their proportions."""
        x = self.poset.position(label)
        others = np.delete(self.values, x).sum()
        value = _in_range(f"p({label})", value, 0.0 if others else 1.0, 1.0)
        weights = self.values * ((1 - value) / others if others else 0.0)
        weights[x] = value
        return Distribution(self.poset, weights)

    def with_theta(self, label: Hashable, value: float) -> "Distribution":
        """Return the distribution with one θ changed. Only θ(⊥) follows, to keep the total at 1."""
        x, now = self.poset.position(label), float(self.theta.iloc[self.poset.position(label)])
        if not math.isfinite(now):
            raise InputError(f"{self.notes[label]} Give that a positive weight first.")
        if x == 0:
            if _stated(value) == _stated(now):
                return self
            raise InputError(
                f"θ({label}) can only be {_stated(now)}: it makes p add up to 1. Edit another θ."
            )
        value = _in_range(f"θ({label})", value, -100.0, 100.0)
        log_p = self.log_p.copy()
        log_p[self.poset.above(x)] += value - now
        return Distribution.from_log(self.poset, log_p)

    def with_eta(self, label: Hashable, value: float) -> "Distribution":
        """Return the distribution with one η changed, and every other η as it is.

        That is r = p + t·μ(·,x), and t is possible while no r(s) is negative.
        """
        x = self.poset.position(label)
        if x == 0:
            if value == 1:
                return self
            raise InputError(f"η({label}) can only be 1, the total probability. Edit another η.")
        now, mu = float(self.eta.iloc[x]), self.poset.mobius[:, [x]].toarray()[:, 0]
        low, high = (
            now - (self.values[side] / mu[side])[np.argmin(np.abs(self.values[side] / mu[side]))]
            for side in (mu > 0, mu < 0)
        )
        low = low if low > 1e-14 * now else 0.0  # what is left of 0 by rounding
        value = _in_range(f"With every other η as it is, η({label})", value, low, high)
        moved = self.values + (value - now) * mu
        emptied = (mu != 0) & (moved < 1e-14 * max(now, value))
        return Distribution(self.poset, np.where(emptied, 0.0, moved))


def _stated(bound: float) -> str:
    return f"{bound:.6g}"


def _in_range(name: str, value: float, low: float, high: float) -> float:
    """Return `value` if it lies in the range. A bound as the refusal rounds it means that bound."""
    if low <= value <= high:
        return value
    for bound in (low, high):
        if _stated(value) == _stated(bound) or abs(value - bound) <= 1e-14:
            return bound
    raise InputError(
        f"{name} cannot be {_stated(value)}. It can be from {_stated(low)} to {_stated(high)}."
    )


def aligned(p: Distribution, q: Distribution) -> Distribution:
    """Return Q in the order of P's poset, which must be the same order on the same labels."""
    if not (isinstance(p, Distribution) and isinstance(q, Distribution)):
        raise InputError("Both arguments must be distributions. Wrap weights in Distribution.")
    if q.poset is p.poset:
        return q
    if set(p.poset.labels) != set(q.poset.labels) or set(p.poset.covers) != set(q.poset.covers):
        raise InputError("The distributions are on different posets. Build both on one.")
    return Distribution.from_log(p.poset, q.log_p[q.poset.positions(p.poset.labels)])


def divergence_terms(log_p: Floats, log_q: Floats) -> Floats:
    """Return p log(p/q) − p + q, which is never negative and adds up to KL[P,Q]."""
    terms = np.exp(log_q)
    positive = np.isfinite(log_p)
    p, log_ratio = np.exp(log_p[positive]), log_q[positive] - log_p[positive]
    excess = np.where(log_ratio < 1, p * np.expm1(np.minimum(log_ratio, 1)), terms[positive] - p)
    terms[positive] = excess - np.maximum(p, np.finfo(float).tiny) * log_ratio
    return np.maximum(terms, 0.0)


def kl(p: Distribution, q: Distribution) -> float:
    """Compute the Kullback–Leibler divergence KL[P,Q] = Σ p log(p/q).

    Args:
        p, q: distributions on one poset.

    Returns:
        The divergence in nats. It is infinite where Q rules out something that P allows.

    Example:
        >>> from posetile.engine import Distribution, Poset, kl
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> round(kl(P, Distribution(diamond, [1, 10, 80, 9])), 4)
        0.8687

    Source: Kullback and Leibler (1951).
    """
    log_q = aligned(p, q).log_p
    return float(divergence_terms(p.log_p, log_q).sum())
