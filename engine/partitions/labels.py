"""Partitions as arrays of labels: their canonical form, and how far two agree.

pandas is imported where it is used, since sampling does not need it.
"""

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
    _renumber(flat, np.full((flat.max() + 1, 2), -1, np.int32))
    return flat.reshape(batch.shape)


@kernel
def _renumber(flat: Integers, seen: Integers) -> None:
    for run in range(len(flat)):
        used = 0
        for i in range(flat.shape[1]):
            old = flat[run, i]
            if seen[old, 0] != run:
                seen[old, 0], seen[old, 1] = run, used
                used += 1
            flat[run, i] = seen[old, 1]


def as_labels(labels: ArrayLike) -> Integers:
    """Any two-dimensional array of labels, renumbered."""
    import pandas as pd

    try:
        array = np.asarray(labels)
    except ValueError:
        array = np.empty(0)
    if array.ndim != 2 or not array.size or pd.isna(array).any():
        raise InputError("The labels are not a full two-dimensional array. Give one label a cell.")
    return pd.factorize(array.ravel())[0].astype(np.int32).reshape(array.shape)


def adjusted_rand_index(one: Integers, other: Integers) -> float:
    """The adjusted Rand index of two partitions: 1 if they are equal, and 0 on average by
    chance."""

    def pairs(labels: Integers) -> float:
        sizes = np.unique(labels, return_counts=True)[1].astype(float)
        return float(sizes @ (sizes - 1)) / 2

    first, second, both = (
        pairs(one),
        pairs(other),
        pairs(one.astype(np.int64) * (other.max() + 1) + other),
    )
    by_chance = first * second / max(one.size * (one.size - 1) / 2, 1)
    room = (first + second) / 2 - by_chance
    return (both - by_chance) / room if room else 1.0
