"""Partitions as arrays of labels: their canonical form, and how far two agree.

pandas is imported where it is used, since sampling does not need it.
"""

from string import ascii_lowercase

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Integers
from ..compiled import kernel
from ..errors import InputError


def by_first_appearance(batch: Integers) -> Integers:
    """Renumber each partition of a batch 0, 1, … in reading order, so that equal ones are equal."""
    flat = np.array(batch, np.int32, order="C").reshape(len(batch), -1)
    if flat.max() > 4 * flat.size + 1_000:
        flat = np.unique(flat, return_inverse=True)[1].astype(np.int32).reshape(flat.shape)
    last_run, number = np.full((2, flat.max() + 1), -1, np.int32)
    _renumber(flat, last_run, number)
    return flat.reshape(batch.shape)


@kernel
def _renumber(flat: Integers, last_run: Integers, number: Integers) -> None:
    """Renumber each row in place, noting each old label's last row and its number there."""
    for run in range(len(flat)):
        used = 0
        for i in range(flat.shape[1]):
            old = flat[run, i]
            if last_run[old] != run:
                last_run[old] = run
                number[old] = used
                used += 1
            flat[run, i] = number[old]


def as_labels(labels: ArrayLike) -> Integers:
    """Renumber a two-dimensional array of labels of any kind 0, 1, … in reading order."""
    import pandas as pd

    try:
        array = np.asarray(labels)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 2 or not array.size or pd.isna(array).any():
        raise InputError("The labels are not a full two-dimensional array. Give one label a cell.")
    return pd.factorize(array.ravel())[0].astype(np.int32).reshape(array.shape)


def partition_text(labels: Integers) -> str:
    """Write canonical labels as `13|2` for a list, or as `aab/ccb`, row by row, for an array."""
    if len(labels) > 1:
        return "/".join("".join(ascii_lowercase[k] for k in row) for row in labels)
    comma = "," if labels.size > 9 else ""
    blocks = (np.flatnonzero(labels[0] == k) + 1 for k in range(labels.max() + 1))
    return "|".join(comma.join(map(str, block)) for block in blocks)


def adjusted_rand_index(one: ArrayLike, other: ArrayLike) -> float:
    """Return how far two partitions of the same items agree, corrected for chance.

    Of N pairs of items, let a be together in one partition, b in the other, and c in both. The
    index is (c − ab/N) / ((a + b)/2 − ab/N).

    Args:
        one: A label for each item, in an array of any shape.
        other: Other labels, in the same shape.

    Returns:
        1 if the partitions are equal, and 0 on average if they are independent.

    Example:
        >>> from posetile.engine import adjusted_rand_index
        >>> adjusted_rand_index([0, 0, 1, 1], ["b", "b", "a", "a"])
        1.0
        >>> round(adjusted_rand_index([0, 0, 1, 1], [0, 0, 1, 2]), 3)
        0.571

    Source:
        Hubert and Arabie, "Comparing partitions" (1985).
    """
    if np.shape(one) != np.shape(other):
        raise InputError(
            f"The labels have the shapes {np.shape(one)} and {np.shape(other)}. Give both"
            " partitions a label for each of the same items."
        )
    first = as_labels(np.reshape(one, (1, -1)))
    second = as_labels(np.reshape(other, (1, -1)))
    in_first = _pairs_together(first)
    in_second = _pairs_together(second)
    in_both = _pairs_together(first.astype(np.int64) * (second.max() + 1) + second)
    by_chance = in_first * in_second / max(first.size * (first.size - 1) / 2, 1)
    attainable = (in_first + in_second) / 2 - by_chance
    return (in_both - by_chance) / attainable if attainable else 1.0


def _pairs_together(labels: Integers) -> float:
    """Count the pairs of items with equal labels."""
    sizes = np.unique(labels, return_counts=True)[1].astype(float)
    return float(sizes @ (sizes - 1)) / 2
