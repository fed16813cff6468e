"""The geometry of an array's blocks: walls, boxes, kinds of tiling, and colours.

SciPy is imported where it is used, since sampling does not need it.
"""

import numpy as np

from ..arrays import Flags, Integers
from ..compiled import kernel

KINDS = ("grid", "hierarchical", "neither")  # each tiling gets the first that it is
PINWHEEL = np.array([[0, 0, 1], [2, 3, 1], [2, 4, 4]])


def walls_of(labels: Integers) -> tuple[Flags, Flags]:
    """Return which cells have a wall to their right, and which below; the border is left out."""
    return labels[..., 1:] != labels[..., :-1], labels[..., 1:, :] != labels[..., :-1, :]


def from_walls(right: Flags, below: Flags) -> Integers:
    """Label the regions that walls enclose."""
    from scipy import ndimage

    fine = np.zeros((2 * right.shape[0] - 1, 2 * below.shape[1] - 1), bool)
    fine[::2, ::2] = True
    fine[::2, 1::2] = ~right
    fine[1::2, ::2] = ~below
    return ndimage.label(fine)[0][::2, ::2] - 1


def is_tiling(labels: Integers) -> bool:
    """Return whether each block is one rectangle: no wall bends, and no label has two regions."""
    right, below = walls_of(labels)
    turns = (right[1:] != right[:-1]) & (below[:, 1:] != below[:, :-1])
    corners = 1 + right[0].sum() + below[:, 0].sum() + (right[1:] & below[:, 1:]).sum()
    return not turns.any() and int(corners) == int(labels.max()) + 1


def kinds_of(tilings: Integers) -> Integers:
    """Return the kind of each of a stack of tilings, as an index into `KINDS`."""
    right, below = walls_of(tilings)
    grid = (right == right[:, :1]).all(axis=(1, 2)) & (below == below[:, :, :1]).all(axis=(1, 2))
    return np.where(
        grid, 0, np.where(_are_hierarchical(np.ascontiguousarray(tilings, np.int32)), 1, 2)
    )


@kernel
def _are_hierarchical(tilings: Integers) -> Flags:
    """Return for each tiling whether cuts from side to side take it apart into its blocks."""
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
    """Return each block's (top, bottom, left, right), ends excluded, for labels 0, 1, …."""
    from scipy import ndimage

    return np.array(
        [(r.start, r.stop, c.start, c.stop) for r, c in ndimage.find_objects(tiling + 1)]
    )


def colour_blocks(*arrangements: Integers, preferred: int = 7) -> list[int]:
    """Return a colour number for each label, unlike its neighbours' in every arrangement."""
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
