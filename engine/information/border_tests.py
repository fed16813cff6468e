"""Tests of the patterns that σ removes, and of kept ones whose sub-patterns it removes.

The stronger an exclusion, the more surely its pattern is too rare to keep. But its count is known,
even if it is 0, and so is that of each sub-pattern. A pattern's pure θ needs no more than that: it
is the alternating sum of log counts over the cube of patterns that lie up to one step below it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..arrays import Floats, Integers
from ..order.border import Border, additive_hashes
from .single import alternating_gains
from .threshold import Kept

MAX_LISTED = 20_000
MAX_ORDER = 8  # of a kept pattern; a larger cube is nearly empty


@dataclass(frozen=True, eq=False)
class BorderTests:
    """The tests of some patterns, with a row of `excess` for each.

    `position` is a pattern's place in the poset, or −1.
    """

    excess: sparse.csr_array
    position: Integers
    count: Integers
    expected: Floats
    theta: Floats
    g: Floats
    n_untested: int  # border patterns that were not listed,
    least_parent: int  # since a pattern just below them occurs less often than this


def border_tests(kept: Kept, border: Border) -> BorderTests:
    """Test the patterns of two or more items on the border, and the impure kept ones.

    Of a very large border, only the part above the commonest patterns is tested. Only there can
    a count fall far enough below what is expected.
    """
    part, least = border, int(kept.counts[1:].min(initial=kept.counts.max()))
    while part.size > MAX_LISTED and least <= kept.counts.max():
        least = max(least + 1, int(1.5 * least))
        part = kept.border(least)
    listed, counter = part.patterns(), _Counter(kept, border.salt)
    listed = listed[~np.isin(additive_hashes(listed, border.salt), border.hashes)]
    impure = np.flatnonzero(~kept.pure & (kept.order <= MAX_ORDER))
    excess = sparse.vstack([listed, kept.excess[impure]], "csr")
    position, order = np.append(np.full(listed.shape[0], -1), impure), np.diff(excess.indptr)
    count, expected, theta, g = np.full((4, len(order)), np.nan)
    for k in np.unique(order[order >= 2]).tolist():
        these = np.flatnonzero(order == k)
        signs, counts = counter.cubes(excess[these], k)
        with np.errstate(divide="ignore", invalid="ignore"):
            theta[these] = np.log(counts) @ signs
        count[these], defined = counts[:, 0], ~np.isnan(theta[these])
        gains, expected[these[defined]] = alternating_gains(signs, counts[defined])
        g[these[defined]] = 2 * gains
    shown = np.flatnonzero((order >= 2) & ((position < 0) | ~np.isnan(theta)))
    numbers = (count[shown].astype(np.int64), expected[shown], theta[shown], g[shown])
    return BorderTests(
        excess[shown], position[shown], *numbers, border.size - listed.shape[0], least
    )


@dataclass(frozen=True, eq=False)
class _Counter:
    """Looks up how often patterns occur in the data, whether they are kept or not."""

    kept: Kept
    salt: Integers

    @cached_property
    def _known(self) -> tuple[Integers, Floats]:
        patterns, floor = self.kept.patterns, self.kept.floor.astype(np.uint64)
        hashes = additive_hashes(patterns.rows, self.salt) - (self.salt * floor).sum()
        order = np.argsort(hashes)
        return hashes[order], patterns.counts[order].astype(float)

    def cubes(self, excess: sparse.csr_array, order: int) -> tuple[Floats, Floats]:
        """Return μ on the cube below patterns of one order, from the top down, and the counts
        there.

        A count that could not have been recorded is NaN.
        """
        steps = (np.arange(2**order)[:, None] >> np.arange(order)) & 1
        items, values = excess.indices.reshape(-1, order), excess.data.reshape(-1, order)
        hashes = additive_hashes(excess, self.salt)[:, None] - self.salt[items] @ steps.T.astype(
            np.uint64
        )
        known, counts = self._known
        at = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
        found = np.where(known[at] == hashes, counts[at], 0.0)
        if self.kept.excess.indptr[1] == 0:  # ⊥ may hold pooled rows
            found[hashes == 0] = self.kept.counts[0]
        if (hidden := self.kept.patterns.unrecorded_if_zero).any():
            held = (values * hidden[items]).sum(axis=1, keepdims=True) - hidden[items] @ steps.T
            found[(held == 0) & (found == 0)] = np.nan
        return (-1.0) ** steps.sum(axis=1), found
