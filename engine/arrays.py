"""Array types, and the few operations on ragged arrays that several packages need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[Any]
Flags = NDArray[np.bool_]


def offsets_of(lengths: Integers) -> Integers:
    """Return where each of some consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Integers) -> Integers:
    """Return for each entry of a ragged array the number of its row."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def sums_by(groups: Integers, values: NDArray[Any], n_groups: int = 0) -> Floats:
    """Return the sum of the values in each group."""
    return np.bincount(groups, values, n_groups).astype(np.float64, copy=False)


def row_sums(offsets: Integers, values: NDArray[Any]) -> Integers:
    """Add up each row of a ragged array. Unsigned sums wrap around, which hashing relies on."""
    running = np.zeros(len(values) + 1, np.uint64 if values.dtype == np.uint64 else np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[offsets])


def cross_table(one: Integers, other: Integers) -> Integers:
    """Count the items in each pair of a group of one partition and a group of another."""
    shape = one.max() + 1, other.max() + 1
    return np.bincount(one * shape[1] + other, minlength=shape[0] * shape[1]).reshape(shape)
