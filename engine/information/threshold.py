"""The poset that a threshold σ cuts out of counted patterns."""

import math
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..arrays import Flags, Integers, row_sums
from ..data.keys import row_keys
from ..data.patterns import Patterns
from ..errors import InputError, TooLargeError
from ..order.border import Border
from ..order.containment import containment_zeta
from ..order.poset import BOTTOM, MAX_ELEMENTS, Poset

READABLE_ELEMENTS = 64


@dataclass(frozen=True, eq=False)
class Kept:
    """The kept patterns, by position in their poset. ⊥ has count 0 if it had to be made up."""

    patterns: Patterns
    poset: Poset
    rows: sparse.csr_array
    counts: Integers
    excess: sparse.csr_array  # `rows` less the values that every row of the data has

    @property
    def order(self) -> Integers:
        """How many variables each pattern involves."""
        return np.diff(self.excess.indptr)

    @property
    def pure(self) -> Flags:
        """Whether every sub-pattern is kept, that is, |↓x| = Π (x_i + 1)."""
        sub_patterns = np.exp(self.excess.astype(np.float64).log1p().sum(axis=1).clip(max=40))
        observed_below = np.diff(self.poset.zeta.indptr) - (self.counts[0] == 0)
        complete: Flags = observed_below == np.rint(sub_patterns)
        return complete

    def require_bottom(self) -> None:
        """Raise `InputError` if the empty pattern never occurs."""
        if not self.counts[0]:
            raise InputError(
                "The empty pattern never occurs in these items, so p(⊥), and the θ that depend on "
                "it, are not identifiable. Choose fewer items, so that empty rows occur."
            )

    @property
    def floor(self) -> Integers:
        """What `rows` have beyond `excess`."""
        return self.patterns.floor * (self.excess is not self.rows)

    def border(self, least: int = 1) -> Border:
        """Return the border, less `floor`, of ⊥ and the kept patterns that occur `least` times or
        more.
        """
        members = self.counts >= least
        members[0] = self.counts[0] > 0
        family = self.excess if members.all() else self.excess[members]
        return Border(family, self.patterns.ceiling - self.floor, self.patterns.next_variable)


def readable_count(patterns: Patterns) -> int:
    """Return the lowest threshold that gives a small poset with counts large enough to test."""
    patterns.require_rows()
    testable = 5 if patterns.n_rows >= 200 else 2 if patterns.n_rows >= 20 else 1
    many = patterns.n_distinct > READABLE_ELEMENTS
    small = int(patterns.counts[READABLE_ELEMENTS]) + 1 if many else 1
    return min(max(testable, small), int(patterns.counts[0]))


def least_count(n_rows: int, sigma: float | None, min_count: int | None) -> int:
    """Return the smallest count k ≥ 1 with k/N ≥ σ.

    Dividing, not multiplying, keeps 7/25 ≥ 0.28.
    """
    if (sigma is None) == (min_count is None):
        raise InputError("Give the threshold once: either sigma (a share) or min_count (rows).")
    if min_count is not None:
        if not isinstance(min_count, Real) or not (min_count >= 1 and min_count % 1 == 0):
            raise InputError(f"min_count is {min_count!r}. Give a whole number, 1 or more.")
        return int(min_count)
    if not isinstance(sigma, Real) or not 0 <= sigma <= 1:
        raise InputError(
            f"σ is {sigma!r}. Give a share from 0 to 1, or a number of rows as min_count."
        )
    count = max(math.floor(sigma * n_rows) - 1, 1)
    while count / n_rows < sigma:
        count += 1
    return count


def n_frequent(patterns: Patterns, min_count: int) -> int:
    """Count the distinct patterns that occur `min_count` times or more."""
    return patterns.n_distinct - int(np.searchsorted(patterns.counts[::-1], min_count))


def threshold_curve(patterns: Patterns) -> pd.DataFrame:
    """Tabulate each count at which the poset changes, with its non-empty patterns and rows kept."""
    filled = patterns.counts[np.diff(patterns.rows.indptr) > 0]
    min_count, ties = np.unique(filled, return_counts=True)
    rows = np.cumsum((min_count * ties)[::-1])[::-1] + patterns.n_empty
    return pd.DataFrame(
        {"min_count": min_count, "patterns": np.cumsum(ties[::-1])[::-1], "rows": rows}
    )


def keep_frequent(patterns: Patterns, min_count: int, pool: bool) -> Kept:
    """Build the poset at a threshold. One past the limits is refused with a threshold that fits."""
    try:
        kept = _keep(patterns, min_count, pool)
        kept.poset.mobius  # noqa: B018  (its refusal, too, should name a threshold)
        return kept
    except TooLargeError as error:
        fitting = _count_that_fits(patterns, min_count)
        if fitting > patterns.counts[0]:
            raise TooLargeError(f"{error} No σ thins it out, so choose fewer items.") from None
        raise TooLargeError(
            f"{error} σ = {share_text(fitting, patterns.n_rows)} (a count of {fitting:,}) fits; "
            "so do fewer items."
        ) from None


@lru_cache(maxsize=1_024)  # the σ slider asks for all its stops at every move
def share_text(count: int, n_rows: int) -> str:
    """Write a short decimal σ that means exactly this count."""
    for digits in range(2, 18):
        scale = 10 ** (digits + len(str(n_rows // count)) - 1)
        sigma = min(count * scale // n_rows / scale, 1.0)
        if least_count(n_rows, sigma, None) == count:
            break
    return np.format_float_positional(sigma, trim="-")


def _count_that_fits(patterns: Patterns, min_count: int) -> int:
    """Quarter the number of patterns until they are few enough to be safe at any density."""
    size = min(n_frequent(patterns, min_count) // 4, 2_000)
    return int(patterns.counts[size]) + 1


def _keep(patterns: Patterns, min_count: int, pool: bool) -> Kept:
    n = n_frequent(patterns, min_count)
    if n > MAX_ELEMENTS:
        raise TooLargeError(f"The poset would have {n:,} elements; the limit is {MAX_ELEMENTS:,}.")
    rows = patterns.rows[:n]
    totals = row_sums(rows.indptr, rows.data)
    keys = pa.table({"total": totals, "key": row_keys(rows)})
    order = pc.sort_indices(keys, [("total", "ascending"), ("key", "ascending")]).to_numpy()
    order = order[totals[order] > 0]
    rows, counts = rows[order], patterns.counts[order]
    at_bottom = patterns.n_rows - int(counts.sum()) if pool else patterns.n_empty
    if not len(counts) and not at_bottom:
        raise InputError(
            f"No pattern occurs {min_count:,} times; the commonest occurs {patterns.counts[0]:,}. "
            "Lower σ, or choose fewer items so that rows repeat."
        )

    labels = patterns.labels(rows)
    excess = rows
    if not at_bottom and patterns.floor.any():
        excess = rows.copy()
        excess.data -= patterns.floor[excess.indices].astype(excess.dtype)
        excess.eliminate_zeros()
    if at_bottom or not _first_is_least(rows):
        labels = pa.concat_arrays([pa.array([BOTTOM]), labels])
        counts = np.concatenate([[at_bottom], counts])
        rows, excess = (_under(rows),) * 2 if excess is rows else (_under(rows), _under(excess))
    return Kept(patterns, Poset(labels.to_pandas(), containment_zeta(rows)), rows, counts, excess)


def _first_is_least(rows: sparse.csr_array) -> bool:
    first = rows[[0]].toarray()[0]
    met = (first[rows.indices] > 0) & (rows.data >= first[rows.indices])
    return int(met.sum()) == int(np.count_nonzero(first)) * int(rows.shape[0])


def _under(rows: sparse.csr_array) -> sparse.csr_array:
    """Put an empty row first."""
    shape = (rows.shape[0] + 1, rows.shape[1])
    return sparse.csr_array((rows.data, rows.indices, np.insert(rows.indptr, 0, 0)), shape)
