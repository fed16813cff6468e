"""The rectangular tiling process.

A cell joins the block on its left (L), joins the block above (U), or starts one, with chances
that depend only on which of L, U and the diagonal neighbour D are together.
"""

import math
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Integers
from ..compiled import kernel, subroutine
from .checks import checked_shape, require_affordable, require_within
from .labels import as_labels
from .shapes import is_tiling
from .streams import BITS, draw_keys, uniform_integer

Chance = TypeVar("Chance", float, Fraction)

# The inner cases are 1·(D ≠ U) + 2·(D ≠ L).
TOGETHER, WALL_DOWN, WALL_ACROSS, ALL_APART, FIRST_ROW, FIRST_COLUMN, FIRST_CELL = range(7)
LEFT, UP, NEW = range(3)


@subroutine
def growth_rule(p: Any) -> Any:
    """Return the chances of (LEFT, UP, NEW) in each case; exact for a Fraction.

    With q = p/(p² − p + 1), these are the usual (p + q)/2, p(2 − p − q)/(2(1 − p)) and
    (1 − p)(1 − q), with the factor 1 − p cancelled so that p = 1 is no special case.
    """
    zero = 0 * p  # of the same type as p
    one = zero + 1
    base = p * p - p + 1
    half = (1 + (1 - p) / base) / 2
    follow = (p + p / base) / 2
    stop = (1 - p) * half
    return (
        (one, zero, zero),
        (zero, follow, stop),
        (follow, zero, stop),
        (p * half, p * half, (1 - p) ** 3 / base),
        (p, zero, 1 - p),
        (zero, p, 1 - p),
        (zero, zero, one),
    )


@subroutine
def case_of(i: int, j: int, left: Any, up: Any, diagonal: Any) -> Any:
    """Return the growth rule's case at cell (i, j), from its neighbours' labels."""
    if i == 0:
        return FIRST_CELL if j == 0 else FIRST_ROW
    return FIRST_COLUMN if j == 0 else 1 * (diagonal != up) + 2 * (diagonal != left)


def sample_tiling(
    rows: int,
    columns: int,
    p: float = 0.5,
    rng: np.random.Generator | int | None = None,
    *,
    size: int | None = None,
) -> Integers:
    """Draw a tiling of an array by rectangles, from the rectangular tiling process.

    It has (1 + (rows − 1)(1 − p))(1 + (columns − 1)(1 − p)) blocks on average.

    Args:
        rows: The array's height.
        columns: Its width.
        p: The probability that two neighbouring cells share a block, from 0 to 1.
        rng: A NumPy generator or a seed. With the same one, a larger sample extends a smaller.
        size: Draw so many tilings.

    Returns:
        Labels 0, 1, … in reading order, of shape (rows, columns) or (size, rows, columns).

    Example:
        >>> from posetile.engine import sample_tiling
        >>> sample_tiling(2, 3, p=0.0, rng=0).tolist()
        [[0, 1, 2], [3, 4, 5]]
        >>> sample_tiling(2, 3, p=0.5, rng=0, size=10).shape
        (10, 2, 3)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.1.
    """
    checked_shape(size, rows=rows, columns=columns)
    keys = draw_keys(rng, 1, size)[0]
    everywhere = (np.tile(np.arange(n, dtype=np.int32), (len(keys), 1)) for n in (rows, columns))
    labels = tiling_at(keys, p, *everywhere)
    return labels if size else labels[0]


def tiling_at(keys: Integers, p: float, rows: Integers, columns: Integers) -> Integers:
    """Return each run's infinite tiling at some rows and columns, which may repeat."""
    require_within("p", p, 0, 1)
    labels = np.empty(
        checked_shape(len(keys), rows=rows.shape[1], columns=columns.shape[1]), np.int32
    )
    require_affordable(
        (rows.max(axis=1) + 1.0) @ (columns.max(axis=1) + 1.0), "Use a smaller β or fewer runs."
    )
    order = np.argsort(rows, axis=1, kind="stable")
    line, walled = np.zeros((2, columns.max() + 2), np.int32)
    limits = np.ceil(np.cumsum(growth_rule(float(p)), axis=1) * 2.0**BITS).astype(np.int64)
    _grow(keys, limits, rows, order, columns, line, walled, labels)
    return labels


@kernel
def _grow(
    keys: Integers,
    limits: Integers,
    rows: Integers,
    order: Integers,
    columns: Integers,
    line: Integers,
    walled: Integers,
    labels: Integers,
) -> None:
    """Grow each run's tiling row by row, and copy the wanted cells into `labels`.

    Only one row is held at a time: its labels in `line`, and in `walled` whether each cell has a
    wall on its left. Walls give the case without comparing labels, which the compiler would turn
    into branches that are mispredicted half the time. `limits` holds the cumulative growth rule.
    """
    for run in range(len(keys)):
        key = keys[run]
        width = columns[run].max() + 1
        blocks = 0
        done = 0
        for i in range(rows[run].max() + 1):
            left = 0
            case = FIRST_COLUMN if i else FIRST_CELL
            for j in range(np.uint64(width)):
                u = uniform_integer(key, (i << 32) + np.int64(j))
                not_left = int(u >= limits[np.uint64(case), LEFT])
                new = int(u >= limits[np.uint64(case), UP])
                left += not_left * (line[j] - left) + new * (blocks - line[j])
                blocks += new
                line[j] = left
                walled[j] = not_left
                wall_above = new | ((1 - not_left) & (case >> 1))
                case = walled[j + np.uint64(1)] + 2 * wall_above if i else FIRST_ROW
            while done < rows.shape[1] and rows[run, order[run, done]] == i:
                row = order[run, done]
                for j in range(columns.shape[1]):
                    labels[run, row, j] = line[columns[run, j]]
                done += 1


def local_steps(tilings: Integers) -> Integers:
    """Return for each cell of a stack of tilings 3 × its case + its move."""
    steps = np.empty(tilings.shape, np.int8)
    _read_steps(np.ascontiguousarray(tilings, np.int32), steps)
    return steps


@subroutine
def step_at(tiling: Integers, i: int, j: int) -> int:
    """Return 3 × the case of cell (i, j) + its move."""
    left = tiling[i, j - 1]
    up = tiling[i - 1, j]
    move = LEFT if j and tiling[i, j] == left else UP if i and tiling[i, j] == up else NEW
    return 3 * case_of(i, j, left, up, tiling[i - 1, j - 1]) + move


@kernel
def _read_steps(tilings: Integers, steps: Integers) -> None:
    for run in range(len(tilings)):
        tiling = tilings[run]
        for i in range(tiling.shape[0]):
            for j in range(tiling.shape[1]):
                steps[run, i, j] = step_at(tiling, i, j)


def _factors(labels: ArrayLike, p: Chance) -> list[tuple[Chance, int]]:
    """Return each chance of the growth rule that a tiling takes, and how often."""
    require_within("p", p, 0, 1)
    tiling = as_labels(labels)
    chances = [chance for case in growth_rule(p) for chance in case]
    if not is_tiling(tiling):
        return [(0 * p, 1)]
    uses = np.bincount(local_steps(tiling[None]).ravel()).tolist()
    return [(chance, n) for chance, n in zip(chances, uses, strict=False) if n]


def tiling_probability(labels: ArrayLike, p: Chance = 0.5) -> Chance:  # type: ignore[assignment]
    """Return the probability of a tiling under the rectangular tiling process.

    It is the product, over the cells in reading order, of the chance that each joins the block on
    its left, joins the one above, or starts one.

    Args:
        labels: A two-dimensional array with a label of any kind for each cell.
        p: The process's parameter, from 0 to 1.

    Returns:
        The probability: exact if p is a Fraction, and 0 if some block is no rectangle.

    Example:
        >>> from posetile.engine import as_fraction, tiling_probability
        >>> tiling_probability([[0, 0, 1], [2, 3, 1], [2, 4, 4]], as_fraction(0.5))
        Fraction(625, 331776)

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.1.
    """
    return math.prod((chance**n for chance, n in _factors(labels, p)), start=0 * p + 1)


def tiling_log_probability(labels: ArrayLike, p: float = 0.5) -> float:
    """Return the natural logarithm of `tiling_probability`, as a sum over the cells.

    Args:
        labels: A two-dimensional array with a label of any kind for each cell.
        p: The process's parameter, from 0 to 1.

    Returns:
        A number that stays finite where the probability underflows; −∞ for an impossible tiling.

    Example:
        >>> from posetile.engine import tiling_log_probability
        >>> round(tiling_log_probability([[0, 0], [0, 0]], p=0.5), 4)  # log ¼
        -1.3863

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §3.1.
    """
    return sum(n * math.log(chance) if chance else -math.inf for chance, n in _factors(labels, p))


def expected_blocks(rows: int, columns: int, p: Chance) -> Chance:
    """Return the mean number of blocks, (1 + (m − 1)(1 − p))(1 + (n − 1)(1 − p))."""
    return (1 + (rows - 1) * (1 - p)) * (1 + (columns - 1) * (1 - p))
