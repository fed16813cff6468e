"""Every kept pattern's coordinates, gain and test."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import chdtrc, erfc

from ..arrays import Floats, Integers, row_sums
from ..compiled import SMALL_INPUT, always_compiled
from ..english import counted
from ..errors import InputError, require_choice
from ..io.read import as_patterns
from ..levels import LEVEL
from ..order.border import Border
from ..order.containment import support
from ..order.poset import Poset
from ..summary import Summarised
from .border_tests import BorderTests, border_tests
from .single import shift_theta, single_gains
from .threshold import Kept, keep_frequent, least_count, readable_count

RARE_RULES = ("drop", "pool")
DF_RULES = ("tested", "paper")
CORRECTIONS = ("border", "kept")

UNIDENTIFIED = (
    "not identifiable: it depends on the empty pattern, which never occurs; "
    "choose fewer columns, so that empty rows occur"
)
IMPURE = "not a pure interaction: some sub-patterns are not kept, so θ also holds their effects"
ON_BORDER = "on the border: too rare to keep, and tested with its own count"
COMPLETED = "θ with the counts of its rare sub-patterns, which the poset leaves out"


@dataclass(frozen=True, eq=False)
class Decomposition(Summarised):
    """The poset of frequent patterns, with each one's coordinates and test. See `decompose`.

    Attributes:
        table: a row for each element, in the order of `poset.labels`, so ⊥ is first. `border` has
            the tests that need the counts of rare patterns too.
        kept: the kept patterns, with their poset and counts.
        min_count: the threshold, as a number of rows.
        rare: "drop" or "pool", for what became of the rarer rows.
        df: the degrees of freedom of each test.
        n_tests: the number of tests that the p-values are corrected for.

    Example:
        >>> from posetile.engine import decompose
        >>> result = decompose([["tea", "milk"]] * 40 + [["tea"], ["milk"]] * 10 + [[]] * 40)
        >>> len(result.poset), result.n, len(result.interactions)
        (4, 100, 1)

    Source: Sugiyama, Nakahara and Tsuda (2016), §3.
    """

    table: pd.DataFrame = field(repr=False)
    kept: Kept = field(repr=False)
    min_count: int
    rare: str
    df: int
    n_tests: int
    _border: Border | None = field(repr=False)  # None under the paper's correction
    n_left_out: int = 0  # rows with no other item, where empty rows went unrecorded

    @property
    def poset(self) -> Poset:
        return self.kept.poset

    @property
    def n(self) -> int:
        """The sample size of the tests: the rows kept, or all rows when pooling."""
        return int(self.kept.counts.sum())

    @property
    def n_pooled(self) -> int:
        """Rare rows that were counted as ⊥."""
        empty_bottom = self.kept.rows.indptr[1] == 0
        return int(self.kept.counts[0]) - self.kept.patterns.n_empty if empty_bottom else 0

    @property
    def share_kept(self) -> float:
        """The share of rows that are counted under their own pattern."""
        return (self.n - self.n_pooled) / self.kept.patterns.n_rows

    @cached_property
    def _border_tests(self) -> BorderTests | None:
        with always_compiled(when=self.kept.patterns.rows.nnz > SMALL_INPUT):
            return border_tests(self.kept, self._border) if self._border else None

    def _border_rows(self, significant: bool) -> pd.DataFrame:
        """Tabulate the border's tests.

        A kept pattern's index is its position; the others follow on.
        """
        tests, patterns = self._border_tests, self.kept.patterns
        if tests is None:
            return self.table.iloc[:0].assign(expected=0.0)
        p_value = chi_squared_tail(tests.g, self.df)
        # χ² is too bold about a count of 0, whose own chance is exp(−G/2).
        p_value = np.where(
            np.isinf(tests.theta), np.maximum(p_value, np.exp(-tests.g / 2)), p_value
        )
        p_adjusted = np.minimum(p_value * self.n_tests, 1.0)
        index = np.where(
            tests.position < 0, len(self.poset) + np.arange(len(p_value)), tests.position
        )
        these = np.flatnonzero((p_adjusted <= LEVEL) | (not significant))
        rows, floor = tests.excess[these], self.kept.floor
        if floor.any():
            rows = sparse.csr_array(rows.toarray() + floor)
        notes = pd.array([COMPLETED, ON_BORDER], dtype="str")
        columns = {
            "pattern": patterns.labels(rows).to_pandas().array,
            "size": np.diff(rows.indptr),
            "count": tests.count[these],
            "p": self.table["p"].reindex(index[these]).to_numpy(),
            "eta": self.table["eta"].reindex(index[these]).to_numpy(),
            "theta": tests.theta[these],
            "gain": tests.g[these] / (2 * self.n),
            "g": tests.g[these],
            "p_value": p_value[these],
            "p_adjusted": p_adjusted[these],
            "support": support(rows, patterns.rows, patterns.counts) / patterns.n_rows
            if len(these)
            else 0.0,
            "pure": True,
            "interaction": p_adjusted[these] <= LEVEL,
            "note": notes.take((tests.position[these] < 0).astype(int)),
            "items": pd.Series(patterns.tuples(rows), index[these], object),
            "expected": tests.expected[these],
        }
        return pd.DataFrame(columns, index[these])

    @cached_property
    def border(self) -> pd.DataFrame:
        """The border's patterns of several items, and the impure kept ones with their pure θ."""
        return self._border_rows(significant=False)

    @cached_property
    def border_interactions(self) -> pd.DataFrame:
        return self._border_rows(significant=True)

    def _excess(self, index: int) -> sparse.csr_array:
        """Return a row of `full_table` as a pattern, less the values that every row has."""
        tests, n = self._border_tests, len(self.poset)
        return tests.excess[[index - n]] if tests and index >= n else self.kept.excess[[index]]

    def below_border(self, index: int) -> Integers:
        """Return the positions of the kept patterns below a row of `border`."""
        pattern, kept = self._excess(index).toarray()[0], self.kept.excess
        return np.flatnonzero(row_sums(kept.indptr, kept.data > pattern[kept.indices]) == 0)

    def variables_in(self, index: int) -> frozenset[str]:
        """Return the variables that a row of `full_table` involves."""
        return frozenset(self.kept.patterns.items[i].variable for i in self._excess(index).indices)

    @cached_property
    def full_table(self) -> pd.DataFrame:
        """`table`, with the interactions of `border` added, or put in place of their rows."""
        found = self.border_interactions[self.table.columns]
        if not len(found):
            return self.table
        return pd.concat([self.table.drop(found.index, errors="ignore"), found]).sort_index()

    @cached_property
    def interactions(self) -> pd.DataFrame:
        """The significant pure interactions, those on the border included, largest gain first."""
        return self.full_table[self.full_table["interaction"]].sort_values("gain", ascending=False)

    @cached_property
    def ranked(self) -> pd.DataFrame:
        """`full_table` by gain: pure patterns of several items, the other such, single items, ⊥."""
        table = self.full_table
        order = np.append(self.kept.order, np.full(len(table) - len(self.poset), 2))
        tier = np.where(order >= 2, 2 - table["pure"].to_numpy(int), 3)
        tier[0] = 4
        return table.take(np.lexsort((-table["gain"].to_numpy(), tier)))

    @property
    def untested(self) -> str:
        """A sentence on the interactions that could not be tested, or on there being none such."""
        tests, kept = self._border_tests, self.kept
        impure = int(((kept.order >= 2) & ~(kept.pure & self.table["g"].notna())).sum())
        parts = []
        if tests:
            impure -= int((tests.position >= 0).sum())
            if undefined := int(np.isnan(tests.g).sum()):
                parts.append(
                    f"{counted(undefined, 'rare pattern')} whose θ needs a count that is 0 or"
                    " unknown"
                )
            if tests.n_untested:
                parts.append(
                    f"{counted(tests.n_untested, 'rare pattern')} with a sub-pattern in fewer than"
                    f" {tests.least_parent:,} rows"
                )
        if impure:
            parts.insert(
                0, f"{counted(impure, 'kept pattern')} with too few sub-patterns in the data"
            )
        levels = np.bincount(kept.patterns.next_variable, kept.patterns.ceiling - kept.floor)
        if np.log1p(levels).sum() > np.log(
            len(self.poset) + (self._border.size if self._border else 0) + 0.5
        ):
            parts.append(
                "any rare pattern that has a rare sub-pattern"
                if tests
                else "any pattern that is not kept"
            )
        if not parts:
            return "Every combination of these items was tested." if len(self.poset) > 1 else ""
        return f"Not tested: {'; '.join(parts)}."

    @property
    def verdict(self) -> str:
        found = self.interactions
        strongest = f"; the strongest is {found['pattern'].iloc[0]}" if len(found) else ""
        return (
            f"{counted(len(found), 'significant pure interaction')} at the {LEVEL:.0%} level, "
            f"corrected for {counted(self.n_tests, 'test')}{strongest}. {self.untested}"
        ).strip()

    @property
    def cautions(self) -> list[str]:
        """What a reader of the table must know before trusting it."""
        found = []
        if len(self.poset) == 1:
            found.append("Only one pattern is left. Lower σ, or choose fewer items.")
        elif self.share_kept < 0.5:
            found.append(
                f"Only {self.share_kept:.1%} of the rows are kept. Lower σ, or choose fewer items."
            )
        if not self.kept.counts[0]:
            missing = int(self.table["theta"].iloc[1:].isna().sum())
            found.append(f"For {counted(missing, 'pattern')}, θ is {UNIDENTIFIED}.")
        if self.n_pooled:
            found.append(
                f"Pooling {counted(self.n_pooled, 'rare row')} into ⊥ shifts θ, and can show "
                "interactions where there are none."
            )
        return found

    def _summary_table(self) -> pd.DataFrame:
        return self.ranked

    def describe(self) -> list[str]:
        """Say what was kept and found, and what to be careful of."""
        return [
            *self.kept.patterns.reading.notes[-1:] * bool(self.n_left_out),
            f"{counted(len(self.poset), 'element')} at a count of {self.min_count:,} or more; "
            f"{self.share_kept:.1%} of rows kept; N = {self.n:,}.",
            self.verdict,
            *self.cautions,
        ]

    def interactions_under(self, df: int, n_tests: int) -> list[tuple[str, ...]]:
        """Return the interactions that other degrees of freedom and correction would leave."""
        candidates = self.table[self.table["pure"] & (self.kept.order >= 2)]
        significant = chi_squared_tail(candidates["g"].to_numpy(), df) * n_tests <= LEVEL
        return candidates["items"][significant].tolist()

    def expected(self, pattern: Hashable) -> pd.DataFrame:
        """Return counts beside those expected with θ(pattern) = 0, for the elements where they
        differ.
        """
        x = self.poset.position(pattern)
        if np.isnan(self.table["gain"].iloc[x]):
            reason = "⊥, whose θ only normalises" if x == 0 else UNIDENTIFIED
            raise InputError(f"{pattern} is {reason}. Choose another pattern.")
        counts = self.kept.counts.astype(np.float64)
        moved, log_ratio = shift_theta(self.poset, counts, x, float(self.table["theta"].iloc[x]))
        observed = self.table.iloc[moved][["pattern", "count"]]
        return observed.assign(expected=counts[moved] * np.exp(log_ratio))


def decompose(
    patterns: Any,
    sigma: float | None = None,
    rare: str = "drop",
    *,
    min_count: int | None = None,
    df: str = "tested",
    correction: str = "border",
) -> Decomposition:
    """Build the poset of frequent patterns, and test each one's θ.

    A pattern is kept if count/N ≥ σ. Its gain is KL[P,R], where R has θ = 0 there and P's η
    elsewhere, and G = 2N·gain.

    Args:
        patterns: from `read_patterns`, or anything that it reads.
        sigma: the share of rows that a pattern needs. With neither this nor `min_count`, it is the
            lowest that keeps about 64 patterns or fewer, each with enough rows to test.
        rare: "drop" the rarer rows, or "pool" them into ⊥ as the paper does.
        min_count: the threshold as a number of rows.
        df: one degree of freedom for the θ "tested", or |S| − 1 as in the "paper".
        correction: Bonferroni's over the kept patterns and their "border", which is then tested
            too, or over the "kept" ones alone.

    Returns:
        The poset with its table. The rows are those of `patterns.testable`, unless pooled.

    Example:
        >>> from posetile.engine import decompose
        >>> baskets = [["tea", "milk"]] * 40 + [["tea"], ["milk"]] * 10 + [[]] * 40
        >>> list(decompose(baskets).interactions["items"])
        [('milk', 'tea')]

    Source: Sugiyama, Nakahara and Tsuda (2016), §3.
    """
    patterns = as_patterns(patterns)
    require_choice("rare", rare, RARE_RULES)
    require_choice("df", df, DF_RULES)
    require_choice("correction", correction, CORRECTIONS)
    used = patterns.testable if rare == "drop" else patterns
    used.require_rows()
    given = sigma is not None or min_count is not None
    min_count = least_count(used.n_rows, sigma, min_count) if given else readable_count(used)
    with always_compiled(when=used.rows.nnz > SMALL_INPUT):
        kept = keep_frequent(used, min_count, rare == "pool")
        border = kept.border() if correction == "border" else None
        n_tests = len(kept.poset) - 1 + (border.size if border else 0)
        degrees = 1 if df == "tested" else max(len(kept.poset) - 1, 1)
        table = _score(kept, degrees, n_tests)
    n_left_out = int(patterns.records.counts.sum() - used.records.counts.sum())
    return Decomposition(table, kept, min_count, rare, degrees, n_tests, border, n_left_out)


def _score(kept: Kept, degrees: int, n_tests: int) -> pd.DataFrame:
    patterns = kept.patterns
    poset, counts = kept.poset, kept.counts.astype(np.float64)
    n = counts.sum()

    # Each column of μ but ⊥'s sums to 0, so counts give the same θ as shares, with less rounding.
    theta = poset.mobius.T @ np.log(np.where(counts > 0, counts, np.nan))
    theta[0] -= np.log(n)
    gain = single_gains(poset, counts, theta)
    p_value = chi_squared_tail(2 * n * gain, degrees)
    p_adjusted = np.minimum(p_value * n_tests, 1.0)
    pure = kept.pure
    notes = pd.array(["", IMPURE, UNIDENTIFIED], dtype="str")
    return pd.DataFrame(
        {
            "pattern": poset.labels.array,
            "size": np.diff(kept.rows.indptr),
            "count": kept.counts,
            "p": counts / n,
            "eta": poset.zeta @ counts / n,
            "theta": theta,
            "gain": gain,
            "g": 2 * n * gain,
            "p_value": p_value,
            "p_adjusted": p_adjusted,
            "support": support(kept.rows, patterns.rows, patterns.counts) / patterns.n_rows,
            "pure": pure,
            "interaction": pure & (kept.order >= 2) & (p_adjusted <= LEVEL),
            "note": notes.take(np.where(np.isnan(theta), 2, ~pure & (np.arange(len(poset)) > 0))),
            "items": patterns.tuples(kept.rows),
        }
    )


def chi_squared_tail(statistic: Floats, df: int) -> Floats:
    """Return P(χ²_df ≥ statistic). For one degree it is erfc(√(G/2)), which is far quicker."""
    tail: Floats = erfc(np.sqrt(statistic / 2)) if df == 1 else chdtrc(df, statistic)
    return tail
