"""Two groups of rows on one poset, and the test of whether their θ differ."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from ..arrays import Integers
from ..data.keys import row_keys
from ..data.patterns import Patterns
from ..errors import InputError
from ..order.poset import Poset
from ..summary import Summarised
from .chain import KnockDown, knock_down
from .distribution import Distribution
from .mixing import upper_positions
from .threshold import keep_frequent


@dataclass(frozen=True, eq=False)
class TwoSamples(Summarised):
    """The counts of two groups of rows, on one poset."""

    poset: Poset
    first: Integers
    second: Integers

    @property
    def has_zeros(self) -> bool:
        return not (self.first.all() and self.second.all())

    @property
    def n(self) -> int:
        return int(self.first.sum() + self.second.sum())

    def describe(self) -> list[str]:
        """Say how large the groups are."""
        return [f"Two groups of {self.first.sum():,} and {self.second.sum():,} rows on one poset."]

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"first": self.first, "second": self.second}, self.poset.labels)

    def distributions(self) -> tuple[Distribution, Distribution]:
        """Return P and Q.

        If any count is 0, each gets ½ more, or a divergence would be infinite.
        """
        half = 0.5 * self.has_zeros
        return Distribution(self.poset, self.first + half), Distribution(
            self.poset, self.second + half
        )

    def test(self, elements: Iterable[Hashable]) -> KnockDown:
        """Test θ_P = θ_Q on a set I by the likelihood ratio, with |I| degrees of freedom.

        On the product of the poset with the chain first < second, θ(x, second) = θ_Q(x) − θ_P(x).
        So it is an ordinary knock-down there, with the N of both samples. Taking Q as known, with
        G = 2N·KL[P,R], would reject far too often.
        """
        n, zeta = len(self.poset), self.poset.zeta
        doubled = Poset(
            range(2 * n), sparse.block_array([[zeta, zeta], [None, zeta]], format="csc")
        )
        both = Distribution(doubled, np.concatenate([self.first, self.second]))
        return knock_down(both, n + upper_positions(self.poset, elements))

    def smallest_expected(self) -> float:
        """Return the least count expected in either sample, were they alike.

        Below 5, p-values are rough.
        """
        return float(
            (self.first + self.second).min() * min(self.first.sum(), self.second.sum()) / self.n
        )


def two_samples(patterns: Patterns, item: str, min_count: int) -> TwoSamples:
    """Split the rows by an item, and count both groups on one poset of the other variables.

    A pattern is kept by its count in both groups together, which says nothing of their difference.

    Args:
        patterns: from `read_patterns`.
        item: the first group has it, and the second lacks it.
        min_count: the rows that a pattern needs, in both groups together.

    Returns:
        Both groups' counts, with a test of whether their θ differ.

    Example:
        >>> from posetile.engine import read_patterns, two_samples
        >>> groups = two_samples(read_patterns("assets/examples/substances.csv"), "alcohol", 1)
        >>> round(groups.test(["{cigarettes, marijuana}"]).g(groups.n), 2)
        0.37

    Source: the poset and θ are those of Sugiyama, Nakahara and Tsuda (2016).
    """
    variable = patterns.select([item]).items[0].variable
    names = [other.name for other in patterns.items if other.variable != variable]
    if not names:
        raise InputError(f"Nothing is left to compare besides {variable}. Choose more items.")
    joint = patterns.select([*names, item]).testable
    joint.require_rows()
    at = [other.name for other in joint.items].index(item)
    rest = np.delete(np.arange(joint.n_items), at)
    rows, inside = joint.rows[:, rest], joint.rows[:, [at]].toarray()[:, 0] > 0
    records = replace(
        joint.records,
        items=tuple(joint.items[i] for i in rest),
        values=rows,
        counts=joint.counts,
        incomplete=(),
    )
    kept = keep_frequent(Patterns.of(records, joint.reading), min_count, pool=False)
    kept.require_bottom()
    position = (
        pc.index_in(row_keys(rows, valued=True), row_keys(kept.rows, valued=True))
        .fill_null(len(kept.poset))
        .to_numpy()
    )
    first, second = (
        np.bincount(position, joint.counts * group, len(kept.poset) + 1)[:-1].astype(np.int64)
        for group in (inside, ~inside)
    )
    if not (first.any() and second.any()):
        raise InputError(
            f"The kept rows are all with, or all without, {item}. Choose another item."
        )
    return TwoSamples(kept.poset, first, second)
