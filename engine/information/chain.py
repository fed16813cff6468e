"""Entropy and divergence along a chain of sets (the paper's eq. 10), and the test of one set."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..errors import InputError
from ..order.poset import Poset
from ..progress import Progress
from ..summary import Summarised
from .distribution import Distribution, kl
from .mixing import mix, upper_positions
from .single import single_gains

Groups = Mapping[str, Sequence[Hashable]]
MAX_STEPS = 12
REST = "the rest"


@dataclass(frozen=True)
class KnockDown(Summarised):
    """θ = 0 on a set I: the mixed distribution R of P and the uniform, and what that costs."""

    mixed: Distribution
    gain: float  # KL[P,R]
    df: int  # |I|

    def describe(self) -> list[str]:
        """Say how many θ were set to 0, and what that costs."""
        return [
            f"Setting {self.df:,} θ to 0 costs {self.gain:.4g} nats, and gives this distribution."
        ]

    @property
    def table(self) -> pd.DataFrame:
        return self.mixed.table

    def g(self, n: float) -> float:
        """Return the likelihood-ratio statistic G = 2N × gain, for a sample of n rows."""
        return 2 * n * self.gain

    def p_value(self, n: float) -> float:
        """Return the χ² tail of G, for a sample of n rows."""
        return float(chdtrc(self.df, self.g(n))) if self.df else 1.0


def knock_down(
    p: Distribution, elements: Iterable[Hashable], progress: Progress | None = None
) -> KnockDown:
    """Set θ to 0 on a set I while every other η stays, and measure what is lost.

    Args:
        p: a distribution.
        elements: the set I, without ⊥.
        progress: called with a few words on each step.

    Returns:
        The mixed distribution R, the gain KL[P,R], and its test with |I| degrees of freedom.

    Example:
        >>> from posetile.engine import Distribution, Poset, knock_down
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> round(knock_down(P, ["⊤"]).gain, 4)
        0.0242

    Source: Sugiyama, Nakahara and Tsuda (2016).
    """
    chosen = p.poset.labels[upper_positions(p.poset, elements)]

    def observe(_: object, error: float) -> None:
        if progress:
            progress(f"η within {error:.0e}")

    mixed = mix(p, Distribution.uniform(p.poset), chosen, observe if len(chosen) > 1 else None)
    return KnockDown(mixed, kl(p, mixed), len(chosen))


def element_gains(p: Distribution) -> pd.Series:
    """Compute each element's own gain: KL[P,R] where R has θ = 0 there alone.

    These gains do not add up to anything. For parts that do, see `entropy_steps`.

    Args:
        p: a distribution.

    Returns:
        The gains in nats by label, with NaN for ⊥.

    Example:
        >>> from posetile.engine import Distribution, Poset, element_gains
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> round(float(element_gains(P)["⊤"]), 4)
        0.0242

    Source: Sugiyama, Nakahara and Tsuda (2016), Algorithm 1.
    """
    theta = p.theta.to_numpy()
    ordinary = np.where(abs(p.poset.mobius).T @ (p.values < 1e-150) > 0, np.nan, theta)
    gains = single_gains(p.poset, p.values, ordinary)
    for x in np.flatnonzero(np.isnan(gains))[1:]:  # zeros put these on the boundary
        gains[x] = knock_down(p, [p.poset.labels[x]]).gain
    return pd.Series(gains, p.poset.labels, name="gain")


def entropy_steps(
    p: Distribution, groups: Groups, progress: Progress | None = None
) -> pd.DataFrame:
    """Split the fall from the uniform's entropy log|S| to H(P) into one step a group.

    R_i has θ = 0 on the groups after the i-th. The step is KL[R_i,R_{i−1}] = H(R_{i−1}) − H(R_i).

    Args:
        p: a distribution.
        groups: named sets of elements, in order. Elements in no group make a last step.
        progress: called with a few words on each step.

    Returns:
        A row a step, with its `divergence` and the `entropy` that is left.

    Example:
        >>> from posetile.engine import Distribution, Poset, entropy_steps
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> entropy_steps(P, {"atoms": ["a", "b"]})["divergence"].round(4).tolist()
        [0.0823, 0.0242]

    Source: Sugiyama, Nakahara and Tsuda (2016), eq. 10.
    """
    held = set(p.poset.labels[1:])
    before = Distribution.uniform(p.poset)
    rows: list[tuple[str, int, float, float]] = []
    for name, freed in completed(p.poset, groups).items():
        if progress:
            progress(f"Step {len(rows) + 1}")
        held.difference_update(freed)
        after = knock_down(p, held, progress).mixed
        rows.append((name, len(freed), kl(after, before), after.entropy))
        before = after
    return pd.DataFrame(rows, columns=["step", "elements", "divergence", "entropy"])


def divergence_steps(
    p: Distribution, q: Distribution, groups: Groups, progress: Progress | None = None
) -> pd.DataFrame:
    """Split KL[P,Q] into one step a group, for any Q.

    R_i has Q's θ on the first i groups and P's η elsewhere, so R_0 = P and the last is Q.
    The steps KL[R_{i−1},R_i] add up to KL[P,Q].

    Args:
        p, q: distributions on one poset.
        groups: named sets of elements, in order. Elements in no group make a last step.
        progress: called with a few words on each step.

    Returns:
        A row a step, with its `divergence` and the KL[R_i,Q] that is `left`.

    Example:
        >>> from posetile.engine import Distribution, Poset, divergence_steps
        >>> diamond = Poset.from_covers([("⊥", "a"), ("⊥", "b"), ("a", "⊤"), ("b", "⊤")])
        >>> P = Distribution(diamond, [0.1, 0.4, 0.2, 0.3])
        >>> Q = Distribution(diamond, [1, 10, 80, 9])
        >>> divergence_steps(P, Q, {"atoms": ["a", "b"]})["divergence"].round(4).tolist()
        [0.6912, 0.1775]

    Source: Sugiyama, Nakahara and Tsuda (2016), eq. 10.
    """
    taken: list[Hashable] = []
    before = p
    rows: list[tuple[str, int, float, float]] = []
    for name, members in completed(p.poset, groups).items():
        if progress:
            progress(f"Step {len(rows) + 1}")
        taken += members
        after = mix(p, q, taken)
        rows.append((name, len(members), kl(before, after), kl(after, q)))
        before = after
    return pd.DataFrame(rows, columns=["step", "elements", "divergence", "left"])


def by_level(poset: Poset) -> dict[str, list[Hashable]]:
    """Group the elements by level, from the bottom up.

    A tall poset's levels go several at a time.
    """
    levels = np.arange(1, poset.levels.max() + 1)
    groups = {}
    for part in np.array_split(levels, min(len(levels), MAX_STEPS)) if len(levels) else []:
        name = f"level {part[0]}" if len(part) == 1 else f"levels {part[0]}–{part[-1]}"
        groups[name] = list(poset.labels[np.isin(poset.levels, part)])
    return groups


def by_element(p: Distribution) -> dict[str, list[Hashable]]:
    """Make a group of each element, from the bottom up; in a large poset, of the likeliest."""
    labels = p.poset.labels[1:]
    if len(labels) > MAX_STEPS + 4:
        labels = labels[np.sort(np.argsort(-p.values[1:])[:MAX_STEPS])]
    return {str(label): [label] for label in labels}


def completed(poset: Poset, groups: Groups) -> dict[str, list[Hashable]]:
    """Make groups disjoint, non-empty and a cover of S⁺, so that they can be taken in any order."""
    if not isinstance(groups, Mapping):
        raise InputError(f"groups is {groups!r}. Give named sets, as in {{'atoms': ['a', 'b']}}.")
    for members in groups.values():
        upper_positions(poset, members)
    left, result = dict.fromkeys(poset.labels[1:]), {}
    for name, members in [*groups.items(), (REST + "′" * (REST in groups), list(left))]:
        if taken := [label for label in members if left.pop(label, 0) is None]:
            result[name] = taken
    return result
