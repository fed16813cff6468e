"""Every kept pattern's coordinates, gain and test."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc, erfc

from ..arrays import Floats, Integers
from ..compiled import SMALL_INPUT, always_compiled
from ..data.patterns import Patterns
from ..data.reading import counted
from ..errors import InputError, require_choice
from ..order.containment import support
from ..order.poset import Poset
from .single import shift_theta, single_gains
from .threshold import Kept, keep_frequent, least_count

LEVEL = 0.05
RARE_RULES = ("drop", "pool")
DF_RULES = ("tested", "paper")
CORRECTIONS = ("border", "kept")

UNIDENTIFIED = (
    "not identifiable: it depends on the empty pattern, which never occurs; "
    "choose fewer columns, so that empty rows occur"
)
IMPURE = "not a pure interaction: some sub-patterns are not kept, so θ also holds their effects"


@dataclass(frozen=True, eq=False)
class Decomposition:
    """`table` has one row an element, in the order of `poset.labels`, so ⊥ is first."""

    table: pd.DataFrame = field(repr=False)
    kept: Kept = field(repr=False)
    min_count: int
    rare: str
    df: int
    n_tests: int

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
    def interactions(self) -> pd.DataFrame:
        """The significant pure interactions, largest gain first."""
        return self.table[self.table["interaction"]].sort_values("gain", ascending=False)

    @property
    def ranking(self) -> Integers:
        """Positions by gain: pure patterns of several items, the other such, single items, ⊥."""
        tier = np.where(self.kept.order >= 2, 2 - self.table["pure"].to_numpy(int), 3)
        tier[0] = 4
        return np.lexsort((-self.table["gain"].to_numpy(), tier))

    @property
    def ranked(self) -> pd.DataFrame:
        return self.table.take(self.ranking)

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
        elif len(self.interactions):
            found += self.kept.patterns.cautions
        if self.n_pooled:
            found.append(
                f"Pooling {counted(self.n_pooled, 'rare row')} into ⊥ shifts θ, and can show "
                "interactions where there are none."
            )
        return found

    def describe(self) -> list[str]:
        found = self.interactions
        strongest = f"; the strongest is {found['pattern'].iloc[0]}" if len(found) else ""
        return [
            f"{counted(len(self.poset), 'element')} at a count of {self.min_count:,} or more; "
            f"{self.share_kept:.1%} of rows kept; N = {self.n:,}.",
            f"{counted(len(found), 'significant pure interaction')} at the {LEVEL:.0%} level, "
            f"corrected for {counted(self.n_tests, 'test')}{strongest}.",
            *self.cautions,
        ]

    def count_under(self, df: int, n_tests: int) -> int:
        """How many interactions other degrees of freedom and another correction would leave."""
        candidates = self.table["g"].to_numpy()[self.table["pure"] & (self.kept.order >= 2)]
        return int((chi_squared_tail(candidates, df) * n_tests <= LEVEL).sum())

    def expected(self, pattern: Hashable) -> pd.DataFrame:
        """Counts beside those expected with θ(pattern) = 0, for the elements where they differ."""
        x = self.poset.position(pattern)
        if np.isnan(self.table["gain"].iloc[x]):
            reason = "⊥, whose θ only normalises" if x == 0 else UNIDENTIFIED
            raise InputError(f"{pattern} is {reason}. Choose another pattern.")
        counts = self.kept.counts.astype(np.float64)
        moved, log_ratio = shift_theta(self.poset, counts, x, float(self.table["theta"].iloc[x]))
        observed = self.table.iloc[moved][["pattern", "count"]]
        return observed.assign(expected=counts[moved] * np.exp(log_ratio))


def decompose(
    patterns: Patterns,
    sigma: float | None = None,
    rare: str = "drop",
    *,
    min_count: int | None = None,
    df: str = "tested",
    correction: str = "border",
) -> Decomposition:
    """Score each pattern with count/N ≥ σ: gain = KL[P,R] with θ_R(x) = 0, and G = 2N·gain.

    The paper's rules are `rare="pool"` (rare rows count as ⊥), `df="paper"` (|S| − 1 degrees of
    freedom, not 1) and `correction="kept"` (Bonferroni over S⁺, not S⁺ and its border).
    """
    if not isinstance(patterns, Patterns):
        raise InputError("decompose takes patterns. Pass your data through read_patterns first.")
    require_choice("rare", rare, RARE_RULES)
    require_choice("df", df, DF_RULES)
    require_choice("correction", correction, CORRECTIONS)
    patterns.require_rows()
    min_count = least_count(patterns.n_rows, sigma, min_count)
    with always_compiled(when=patterns.rows.nnz > SMALL_INPUT):
        return _score(
            keep_frequent(patterns, min_count, rare == "pool"), min_count, rare, df, correction
        )


def _score(kept: Kept, min_count: int, rare: str, df: str, correction: str) -> Decomposition:
    patterns = kept.patterns
    poset, counts = kept.poset, kept.counts.astype(np.float64)
    n = counts.sum()

    # Each column of μ but ⊥'s sums to 0, so counts give the same θ as shares, with less rounding.
    theta = poset.mobius.T @ np.log(np.where(counts > 0, counts, np.nan))
    theta[0] -= np.log(n)
    gain = single_gains(poset, counts, theta)
    degrees = 1 if df == "tested" else max(len(poset) - 1, 1)
    p_value = chi_squared_tail(2 * n * gain, degrees)
    n_tests = len(poset) - 1 + (kept.border_size() if correction == "border" else 0)
    p_adjusted = np.minimum(p_value * n_tests, 1.0)
    pure = kept.pure
    notes = pd.array(["", IMPURE, UNIDENTIFIED], dtype="str")
    table = pd.DataFrame(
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
        }
    )
    return Decomposition(table, kept, min_count, rare, degrees, n_tests)


def chi_squared_tail(statistic: Floats, df: int) -> Floats:
    """P(χ²_df ≥ statistic). For one degree it is erfc(√(G/2)), which is far quicker."""
    tail: Floats = erfc(np.sqrt(statistic / 2)) if df == 1 else chdtrc(df, statistic)
    return tail
