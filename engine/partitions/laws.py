"""Laws on the partitions of a small array: exact by enumeration, or simulated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..english import counted
from ..errors import InputError, TooLargeError, require_whole
from ..summary import Summarised
from .checks import BETA_RANGE, require_within
from .labels import by_first_appearance, partition_text
from .shapes import KINDS, kinds_of
from .tiling import LEFT, NEW, UP, Chance, case_of, growth_rule, local_steps

if TYPE_CHECKING:
    import pandas as pd

MAX_CELLS = 16


@dataclass(frozen=True, eq=False)
class Law(Summarised):
    """A probability law on partitions, exact or simulated.

    The distinct `partitions` are stacked, with `probabilities` that are floats or Fractions. `runs`
    is 0 where they are exact.
    """

    partitions: Integers
    probabilities: NDArray[Any]
    runs: int = 0

    @classmethod
    def of(cls, partitions: Integers, weights: NDArray[Any], runs: int = 0) -> "Law":
        """Build a law by adding up the weights of equal partitions."""
        canonical = by_first_appearance(partitions)
        _, first, group = np.unique(_keys(canonical), return_index=True, return_inverse=True)
        totals = np.zeros(len(first), weights.dtype)
        np.add.at(totals, group, weights)
        return cls(canonical[first], totals, runs)

    @classmethod
    def simulated(cls, samples: Integers) -> "Law":
        """Return the empirical law of a stack of samples."""
        return cls.of(samples, np.full(len(samples), 1 / len(samples)), len(samples))

    @property
    def table(self) -> "pd.DataFrame":
        """Each partition as text, with its probability; the likeliest first."""
        import pandas as pd  # only here, so that sampling loads no pandas

        order = np.argsort(-self.probabilities.astype(float), kind="stable")
        names = [partition_text(labels) for labels in self.partitions[order]]
        return pd.DataFrame({"partition": names, "probability": self.probabilities[order]})

    def describe(self) -> list[str]:
        """Say what is partitioned, in how many ways, and whether the law is exact."""
        n, rows, columns = self.partitions.shape
        whole = counted(columns, "item") if rows == 1 else f"a {rows}×{columns} array"
        kind = f"A law simulated from {counted(self.runs, 'run')}," if self.runs else "An exact law"
        return [f"{kind} on {counted(n, 'partition')} of {whole}."]

    def seen_through(self, rows: Sequence[int], columns: Sequence[int]) -> "Law":
        """Return the law of these rows and columns in this order; the others are deleted."""
        return Law.of(self.partitions[:, rows][:, :, columns], self.probabilities, self.runs)

    def on(self, partitions: Integers) -> NDArray[Any]:
        """Return the probabilities of some canonical partitions."""
        own = _keys(self.partitions)
        wanted = _keys(partitions)
        at = np.minimum(np.searchsorted(own, wanted), len(own) - 1)
        return self.probabilities[at] * (own[at] == wanted)

    def errors(self, probabilities: Floats) -> Floats:
        """Return the standard errors √(p(1 − p)/runs) of simulated shares; 0 if exact."""
        return np.sqrt(probabilities * (1 - probabilities).clip(0) / (self.runs or np.inf))

    def joint_support(self, other: "Law") -> Integers:
        """Return the partitions that either law lists."""
        both = np.concatenate([self.partitions, other.partitions])
        return Law.of(both, np.zeros(len(both))).partitions

    def distance(self, other: "Law") -> Any:
        """Return the total variation distance, ½ Σ |p − q|."""
        support = self.joint_support(other)
        return abs(self.on(support) - other.on(support)).sum() / 2


def _keys(canonical: Integers) -> Integers:
    """Pack each partition into one integer, four bits a cell."""
    flat = canonical.reshape(len(canonical), -1)
    _require_small(flat.shape[1])
    return flat.astype(np.uint64) @ (
        np.uint64(16) ** np.arange(flat.shape[1], dtype=np.uint64)[::-1]
    )


def _require_small(cells: int, most: int = MAX_CELLS) -> None:
    if cells > most:
        raise TooLargeError(
            f"Every partition can be listed for up to {most} cells, not {cells}. Use fewer."
        )


@cache
def all_partitions(n: int) -> Integers:
    """Return every partition of a list of n items, as arrays of one row."""
    _require_small(n, 10)
    found = [(0,)]
    for _ in range(n - 1):
        found = [(*labels, table) for labels in found for table in range(max(labels) + 2)]  # type: ignore[misc]
    return np.array(found, np.int32)[:, None, :]


def ewens_probability(labels: Sequence[int], beta: Chance) -> Chance:
    """Return a partition's probability under Ewens' law: β^K Π(n_j − 1)! / Π_{i<n} (β + i)."""
    sizes = np.unique(labels, return_counts=True)[1].tolist()
    ways = math.prod(math.factorial(size - 1) for size in sizes)
    return beta ** len(sizes) * ways / math.prod(beta + i for i in range(len(labels)))


def restaurant_law(n: int, beta: Chance) -> Law:
    """List every partition of n items with its probability in the Chinese restaurant process.

    That is Ewens' law: β^K Π(n_j − 1)! / (β(β + 1)…(β + n − 1)) for K parts of sizes n_j.

    Args:
        n: The number of items, up to 10.
        beta: The concentration, from 1e-6 to 1e5.

    Returns:
        A law with the stacked `partitions` and their `probabilities`, exact if β is a Fraction.

    Example:
        >>> from posetile.engine import as_fraction, restaurant_law
        >>> law = restaurant_law(3, as_fraction(1))
        >>> law.partitions[0].tolist(), law.probabilities[0]
        ([[0, 0, 0]], Fraction(1, 3))

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §2.2.
    """
    require_whole("n", n)
    require_within("beta", beta, *BETA_RANGE)
    partitions = all_partitions(n)
    return Law.of(
        partitions, np.array([ewens_probability(labels, beta) for labels in partitions[:, 0]])
    )


def expected_tables(n: int, beta: float) -> Floats:
    """Return the mean number of tables after 1, 2, … n customers: Σ β/(β + i)."""
    return np.cumsum(beta / (beta + np.arange(n)))


def tables_law(n: int, beta: float) -> Floats:
    """Return P(0 … n tables). Customer i opens one with chance β/(β + i), independently."""
    law = np.ones(1)
    for i in range(n):
        law = np.convolve(law, [i / (beta + i), beta / (beta + i)])
    return law


@cache
def all_tilings(rows: int, columns: int) -> Integers:
    """Return every tiling of an array, by following every move that the growth rule allows."""
    _require_small(rows * columns)
    allowed = np.array(growth_rule(0.5)) > 0
    found = np.zeros((1, rows, columns), np.int32)
    for i, j in list(np.ndindex(rows, columns))[1:]:
        left = found[:, i, j - 1]
        up = found[:, i - 1, j]
        case = np.broadcast_to(case_of(i, j, left, up, found[:, i - 1, j - 1]), len(found))
        branches = []
        for move, label in {LEFT: left, UP: up, NEW: found.max(axis=(1, 2)) + 1}.items():
            branch = found[allowed[case, move]]
            branch[:, i, j] = label[allowed[case, move]]
            branches.append(branch)
        found = np.concatenate(branches)
    return found


def tiling_law(rows: int, columns: int, p: Chance) -> Law:
    """List every tiling of a small array with its probability in the rectangular tiling process.

    Each is the product of local chances that `tiling_probability` gives.

    Args:
        rows: The array's height.
        columns: Its width. The array has at most 16 cells.
        p: The process's parameter, from 0 to 1.

    Returns:
        A law with the stacked `partitions` and their `probabilities`, exact if p is a Fraction.

    Example:
        >>> from posetile.engine import as_fraction, tiling_law
        >>> law = tiling_law(2, 2, as_fraction(0.5))
        >>> len(law.partitions), law.probabilities[0]
        (8, Fraction(1, 4))

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.1.
    """
    require_whole("rows", rows)
    require_whole("columns", columns)
    require_within("p", p, 0, 1)
    tilings = all_tilings(rows, columns)
    return Law.of(tilings, np.array(growth_rule(p)).ravel()[local_steps(tilings)].prod(axis=(1, 2)))


def irm_law(rows: int, columns: int, beta: Chance) -> Law:
    """Return the law of the IRM: the product of Ewens' laws for the rows and the columns."""
    down = restaurant_law(rows, beta)
    across = restaurant_law(columns, beta)
    labels = down.partitions[:, None, 0, :, None] * columns + across.partitions[None, :, 0, None, :]
    return Law.of(
        labels.reshape(-1, rows, columns),
        np.outer(down.probabilities, across.probabilities).ravel(),
    )


def stick_assignments(n: int, pieces: int, beta: Chance) -> tuple[Integers, NDArray[Any]]:
    """Return every way for n items to fall on a stick cut off at d pieces, and its probability.

    That is Π_{k<d} B(1 + n_k, β + n_{>k})/B(1, β), where each factor is a ratio of rising products.
    """
    ways = np.array(list(product(range(pieces), repeat=n)))

    def factor(here: int, later: int) -> Chance:
        return beta * math.factorial(here) / math.prod(beta + later + i for i in range(here + 1))

    one = 0 * beta + 1
    chances = [
        math.prod(
            (factor(int((way == k).sum()), int((way > k).sum())) for k in range(pieces - 1)),
            start=one,
        )
        for way in ways
    ]
    return ways, np.array(chances)


def cut_off_law(rows: int, columns: int, beta: Chance, p: Chance) -> Law:
    """Return the law of the tiling model (R1) with its sticks cut off at the array's size."""
    if rows**rows * columns**columns > 1_100:
        raise TooLargeError(
            "The cut-off model is enumerated up to 3×3 and 2×4. Use a smaller array."
        )
    latent = tiling_law(rows, columns, p)
    down, down_chance = stick_assignments(rows, rows, beta)
    across, across_chance = stick_assignments(columns, columns, beta)
    labels = latent.partitions[:, down[:, None, :, None], across[None, :, None, :]]
    weights = np.multiply.outer(latent.probabilities, np.outer(down_chance, across_chance))
    return Law.of(labels.reshape(-1, rows, columns), weights.ravel())


def two_cells_together(beta: Any, p: Any, pieces: int | None) -> Any:
    """Return the probability that two cells of a row share a block in the tiling model (R1).

    It is Σ E[s_i s_j] p^|i−j| over the lengths s of the stick's pieces, which for an infinite stick
    is 1/(1 + β(1 − p)).

    Args:
        beta: The stick's concentration: a float, a Fraction or an array.
        p: The tiling process's parameter, likewise.
        pieces: The number of pieces at which the stick is cut off; None for an infinite one.

    Returns:
        The probability, of the same type as β and p.

    Example:
        >>> from posetile.engine import as_fraction, two_cells_together
        >>> beta, p = as_fraction(1), as_fraction(0.5)
        >>> [str(two_cells_together(beta, p, pieces)) for pieces in (2, 3, None)]
        ['5/6', '53/72', '2/3']

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", Remark 4.1, with its
        closed forms corrected.
    """
    if pieces is None:
        return 1 / (1 + beta * (1 - p))
    require_whole("pieces", pieces)
    # Each pass puts one more piece in front. `both` is the probability so far, and `first` that of
    # one cell being in the block of the first piece.
    both = first = 0 * beta * p + 1
    for _ in range(pieces - 1):
        both = (2 + 2 * beta * p * first + beta * (beta + 1) * both) / ((beta + 1) * (beta + 2))
        first = (1 + beta * p * first) / (beta + 1)
    return both


@cache
def family(rows: int, columns: int, widest_kind: str, reordered: bool) -> Integers:
    """Return the tilings of a kind or a narrower one; if `reordered`, with lines in any order."""
    tilings = all_tilings(rows, columns)
    tilings = tilings[kinds_of(tilings) <= KINDS.index(widest_kind)]
    if reordered:
        _require_small(rows * columns, 12)
        orders = product(permutations(range(rows)), permutations(range(columns)))
        tilings = np.concatenate([tilings[:, down][:, :, across] for down, across in orders])
    return Law.of(tilings, np.zeros(len(tilings))).partitions


def as_fraction(value: float) -> Fraction:
    """Return a float as the decimal that it prints as, so that laws can be computed exactly.

    Args:
        value: A finite number.

    Returns:
        The fraction of its shortest decimal form, not of the binary number nearest to that.

    Example:
        >>> from posetile.engine import as_fraction
        >>> as_fraction(0.3)
        Fraction(3, 10)

    Source: Python's `fractions.Fraction`, given the number's text.
    """
    try:
        return Fraction(repr(float(value)))
    except (TypeError, ValueError):
        raise InputError(f"value is {value!r}. Give a finite number.") from None


def ordered_subsets(n: int) -> list[list[int]]:
    """Return every way to keep some of n lines, in some order; all of them, unmoved, first."""
    return [list(kept) for k in range(n, 0, -1) for kept in permutations(range(n), k)]
