"""Partitions as arrays of labels: canonical form, kind, walls, boxes and colours.

pandas and SciPy are imported where they are used, since sampling needs neither.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Flags, Integers
from ..compiled import kernel
from ..errors import InputError

KINDS = ("grid", "hierarchical", "neither")  # each tiling gets the first that it is
PINWHEEL = np.array([[0, 0, 1], [2, 3, 1], [2, 4, 4]])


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


def walls_of(labels: Integers) -> tuple[Flags, Flags]:
    """Walls right of each cell but the last column's, and below each but the last row's."""
    return labels[..., 1:] != labels[..., :-1], labels[..., 1:, :] != labels[..., :-1, :]


def from_walls(right: Flags, below: Flags) -> Integers:
    """The regions that walls enclose."""
    from scipy import ndimage

    fine = np.zeros((2 * right.shape[0] - 1, 2 * below.shape[1] - 1), bool)
    fine[::2, ::2], fine[::2, 1::2], fine[1::2, ::2] = True, ~right, ~below
    return ndimage.label(fine)[0][::2, ::2] - 1


def is_tiling(labels: Integers) -> bool:
    """Whether each block is one rectangle: no wall turns a corner, and no label has two regions."""
    right, below = walls_of(labels)
    turns = (right[1:] != right[:-1]) & (below[:, 1:] != below[:, :-1])
    corners = 1 + right[0].sum() + below[:, 0].sum() + (right[1:] & below[:, 1:]).sum()
    return not turns.any() and int(corners) == int(labels.max()) + 1


def kinds_of(tilings: Integers) -> Integers:
    """Indices into KINDS. A hierarchical tiling comes apart by cuts from side to side."""
    right, below = walls_of(tilings)
    grid = (right == right[:, :1]).all(axis=(1, 2)) & (below == below[:, :, :1]).all(axis=(1, 2))
    return np.where(grid, 0, np.where(_come_apart(np.ascontiguousarray(tilings, np.int32)), 1, 2))


@kernel
def _come_apart(tilings: Integers) -> Flags:
    apart = np.ones(len(tilings), np.bool_)
    for at in range(len(tilings)):
        parts = [(0, tilings.shape[1], 0, tilings.shape[2])]
        while parts and apart[at]:
            top, bottom, left, right = parts.pop()
            part = tilings[at, top:bottom, left:right]
            across = [i for i in range(1, part.shape[0]) if (part[i] != part[i - 1]).all()]
            down = [j for j in range(1, part.shape[1]) if (part[:, j] != part[:, j - 1]).all()]
            if across:
                parts += [
                    (top, top + across[0], left, right),
                    (top + across[0], bottom, left, right),
                ]
            elif down:
                parts += [(top, bottom, left, left + down[0]), (top, bottom, left + down[0], right)]
            else:
                apart[at] = part[0, 0] == part[-1, -1]
    return apart


def boxes_of(tiling: Integers) -> Integers:
    """(top, bottom, left, right) of each block of a tiling labelled 0, 1, …; ends are exclusive."""
    from scipy import ndimage

    return np.array(
        [(r.start, r.stop, c.start, c.stop) for r, c in ndimage.find_objects(tiling + 1)]
    )


def colour_blocks(*arrangements: Integers, preferred: int = 7) -> list[int]:
    """A colour number for each label, different from its neighbours' in every arrangement."""
    n = max(int(labels.max()) for labels in arrangements) + 1
    sides = [pair for a in arrangements for pair in ((a[1:], a[:-1]), (a[:, 1:], a[:, :-1]))]
    keys = [(np.maximum(a, b).astype(np.int64) * n + np.minimum(a, b))[a != b] for a, b in sides]
    earlier: list[list[int]] = [[] for _ in range(n)]
    for key in np.unique(np.concatenate(keys)).tolist():
        earlier[key // n].append(key % n)
    colours: list[int] = []
    for block, neighbours in enumerate(earlier):
        taken = {colours[other] for other in neighbours}
        choices = [(block + k) % preferred for k in range(preferred)] + list(
            range(preferred, len(taken) + 1)
        )
        colours.append(next(colour for colour in choices if colour not in taken))
    return colours


def agreement(one: Integers, other: Integers) -> float:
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
