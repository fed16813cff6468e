"""Laws on the partitions of a small array: exact by enumeration, or simulated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers
from ..errors import TooLargeError
from .labels import by_first_appearance
from .shapes import KINDS, kinds_of
from .tiling import LEFT, NEW, UP, Chance, case_of, growth_rule, local_steps

MAX_CELLS = 16


@dataclass(frozen=True, eq=False)
class Law:
    """Distinct partitions, stacked, with floats or Fractions. `runs` is 0 where they are exact."""

    partitions: Integers
    probabilities: NDArray[Any]
    runs: int = 0

    @classmethod
    def of(cls, partitions: Integers, weights: NDArray[Any], runs: int = 0) -> "Law":
        """Adds up the weights of equal partitions."""
        canonical = by_first_appearance(partitions)
        _, first, group = np.unique(_keys(canonical), return_index=True, return_inverse=True)
        totals = np.zeros(len(first), weights.dtype)
        np.add.at(totals, group, weights)
        return cls(canonical[first], totals, runs)

    @classmethod
    def simulated(cls, samples: Integers) -> "Law":
        return cls.of(samples, np.full(len(samples), 1 / len(samples)), len(samples))

    def seen_through(self, rows: Sequence[int], columns: Sequence[int]) -> "Law":
        """The law of these rows and columns in this order: deleting, reordering, or both."""
        return Law.of(self.partitions[:, rows][:, :, columns], self.probabilities, self.runs)

    def on(self, partitions: Integers) -> NDArray[Any]:
        """The probabilities of some canonical partitions."""
        own, wanted = _keys(self.partitions), _keys(partitions)
        at = np.minimum(np.searchsorted(own, wanted), len(own) - 1)
        return self.probabilities[at] * (own[at] == wanted)

    def errors(self, probabilities: Floats) -> Floats:
        """Standard errors of simulated shares."""
        return np.sqrt(probabilities * (1 - probabilities).clip(0) / (self.runs or np.inf))

    def joint_support(self, other: "Law") -> Integers:
        both = np.concatenate([self.partitions, other.partitions])
        return Law.of(both, np.zeros(len(both))).partitions

    def distance(self, other: "Law") -> Any:
        """Total variation, ½ Σ |p − q|."""
        support = self.joint_support(other)
        return abs(self.on(support) - other.on(support)).sum() / 2


def _keys(canonical: Integers) -> Integers:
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
    """Of a list of n items, as arrays of one row."""
    _require_small(n, 10)
    found = [(0,)]
    for _ in range(n - 1):
        found = [(*labels, table) for labels in found for table in range(max(labels) + 2)]  # type: ignore[misc]
    return np.array(found, np.int32)[:, None, :]


def ewens_probability(labels: Sequence[int], beta: Chance) -> Chance:
    """β^K Π(n_j − 1)! / (β(β + 1)…(β + n − 1))"""
    sizes = np.unique(labels, return_counts=True)[1].tolist()
    ways = math.prod(math.factorial(size - 1) for size in sizes)
    return beta ** len(sizes) * ways / math.prod(beta + i for i in range(len(labels)))


def restaurant_law(n: int, beta: Chance) -> Law:
    partitions = all_partitions(n)
    return Law.of(
        partitions, np.array([ewens_probability(labels, beta) for labels in partitions[:, 0]])
    )


def expected_tables(n: int, beta: float) -> Floats:
    """After 1, 2, … n customers: Σ β/(β + i)."""
    return np.cumsum(beta / (beta + np.arange(n)))


def tables_law(n: int, beta: float) -> Floats:
    """P(K = 0 … n). Customer i opens a table with chance β/(β + i), whatever the others did."""
    law = np.ones(1)
    for i in range(n):
        law = np.convolve(law, [i / (beta + i), beta / (beta + i)])
    return law


@cache
def all_tilings(rows: int, columns: int) -> Integers:
    """By following every move that the growth rule allows."""
    _require_small(rows * columns)
    allowed = np.array(growth_rule(0.5)) > 0
    found = np.zeros((1, rows, columns), np.int32)
    for i, j in list(np.ndindex(rows, columns))[1:]:
        left, up = found[:, i, j - 1], found[:, i - 1, j]
        case = np.broadcast_to(case_of(i, j, left, up, found[:, i - 1, j - 1]), len(found))
        branches = []
        for move, label in {LEFT: left, UP: up, NEW: found.max(axis=(1, 2)) + 1}.items():
            branch = found[allowed[case, move]]
            branch[:, i, j] = label[allowed[case, move]]
            branches.append(branch)
        found = np.concatenate(branches)
    return found


def tiling_law(rows: int, columns: int, p: Chance) -> Law:
    tilings = all_tilings(rows, columns)
    return Law.of(tilings, np.array(growth_rule(p)).ravel()[local_steps(tilings)].prod(axis=(1, 2)))


def irm_law(rows: int, columns: int, beta: Chance) -> Law:
    down, across = restaurant_law(rows, beta), restaurant_law(columns, beta)
    labels = down.partitions[:, None, 0, :, None] * columns + across.partitions[None, :, 0, None, :]
    return Law.of(
        labels.reshape(-1, rows, columns),
        np.outer(down.probabilities, across.probabilities).ravel(),
    )


def stick_assignments(n: int, pieces: int, beta: Chance) -> tuple[Integers, NDArray[Any]]:
    """Every way for n items to fall on a stick cut off at d pieces, and its probability:
    Π_{k<d} B(1 + n_k, β + n_{>k})/B(1, β), where each factor is a ratio of rising products."""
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
    """R1 with its sticks cut off at the array's size."""
    if rows**rows * columns**columns > 1_100:
        raise TooLargeError(
            "The cut-off model is enumerated up to 3×3 and 2×4. Use a smaller array."
        )
    latent = tiling_law(rows, columns, p)
    (down, down_chance), (across, across_chance) = (
        stick_assignments(n, n, beta) for n in (rows, columns)
    )
    labels = latent.partitions[:, down[:, None, :, None], across[None, :, None, :]]
    weights = np.multiply.outer(latent.probabilities, np.outer(down_chance, across_chance))
    return Law.of(labels.reshape(-1, rows, columns), weights.ravel())


def two_cells_together(beta: Any, p: Any, pieces: int | None) -> Any:
    """In one row of R1: Σ E[s_i s_j] p^|i−j|, which is 1/(1 + β(1 − p)) for an infinite stick.

    Each pass puts one more piece in front. `both` is the chance so far, and `first` the chance
    that one cell is in the block of the first piece.
    """
    if pieces is None:
        return 1 / (1 + beta * (1 - p))
    both = first = 0 * beta * p + 1
    for _ in range(pieces - 1):
        both = (2 + 2 * beta * p * first + beta * (beta + 1) * both) / ((beta + 1) * (beta + 2))
        first = (1 + beta * p * first) / (beta + 1)
    return both


@cache
def family(rows: int, columns: int, widest_kind: str, reordered: bool) -> Integers:
    """The tilings of a kind or a narrower one; if `reordered`, with rows and columns in any
    order."""
    tilings = all_tilings(rows, columns)
    tilings = tilings[kinds_of(tilings) <= KINDS.index(widest_kind)]
    if reordered:
        _require_small(rows * columns, 12)
        orders = product(permutations(range(rows)), permutations(range(columns)))
        tilings = np.concatenate([tilings[:, down][:, :, across] for down, across in orders])
    return Law.of(tilings, np.zeros(len(tilings))).partitions


def as_fraction(value: float) -> Fraction:
    """The decimal that a slider shows, not the binary number nearest to it."""
    return Fraction(repr(float(value)))


def ordered_subsets(n: int) -> list[list[int]]:
    """Every way to keep some of n lines, in some order; all of them, unmoved, first."""
    return [list(kept) for k in range(n, 0, -1) for kept in permutations(range(n), k)]
