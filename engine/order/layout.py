"""Where a Hasse diagram's elements go, and which to show of a poset too large to show whole."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Integers
from .poset import Poset

SWEEPS, STARTS = 4, 3
MAX_COUNTED_EDGES = 250  # above this, counting crossings costs more than it gains


def layered_layout(levels: Integers, covers: Integers) -> Floats:
    """Place each element at (x, y) in the unit square, with y by level and few crossings.

    Sweeps up and down put each level in the order of its neighbours' mean positions
    (Sugiyama, Tagawa and Toda's barycentre rule). A small diagram keeps the best of several.
    """
    y = levels / levels.max() if levels.max() else np.zeros(len(levels))
    by_level = np.split(np.argsort(levels, kind="stable"), np.cumsum(np.bincount(levels))[:-1])
    upward = _neighbours(by_level, levels, covers[:, 1], covers[:, 0])
    downward = _neighbours(by_level, levels, covers[:, 0], covers[:, 1])[::-1]
    careful = len(covers) <= MAX_COUNTED_EDGES
    rng = np.random.default_rng(0)
    best, fewest = np.full(len(levels), 0.5), np.inf
    for start in range(STARTS if careful else 1):
        x = np.empty(len(levels))
        for members in by_level:
            x[rng.permutation(members) if start else members] = _spread(len(members))
        for sweep in range(SWEEPS + 1):
            for members, slots, others in (upward, downward)[sweep % 2]:
                degree = np.bincount(slots, minlength=len(members))
                pull = np.bincount(slots, x[others], len(members)) + 1e-6 * x[members]
                x[members[np.argsort(pull / (degree + 1e-6), kind="stable")]] = _spread(
                    len(members)
                )
            found = crossings(np.column_stack([x, y]), covers) if careful else -sweep
            if found < fewest:
                best, fewest = x.copy(), found
            if careful and not fewest:
                return np.column_stack([best, y])
    return np.column_stack([best, y])


def crossings(points: Floats, edges: Integers) -> int:
    """Count the pairs of straight edges that cross away from their ends."""
    start, end = (points[edges[:, i]] @ [1, 1j] for i in (0, 1))
    along = np.conj(end - start)[:, None]
    sides = (along * (start - start[:, None])).imag * (along * (end - start[:, None])).imag
    straddles = sides < -1e-12
    return int(np.count_nonzero(straddles & straddles.T)) // 2


def focus(poset: Poset, ranking: Iterable[int], ranks: Integers, width: int, most: int) -> Integers:
    """Choose the first of `ranking`, each with all that lies below it, while the picture has room.

    There is room for `most` elements, and for `width` that have the same `ranks` value.
    """
    shown, taken = {0}, Counter([int(ranks[0])])
    for x in ranking:
        below = poset.below(x)
        new = set(below.tolist()) - shown if len(below) <= most else set()
        if new and len(shown) + len(new) <= most:
            needed = Counter(ranks[list(new)].tolist())
            if all(taken[rank] + n <= width for rank, n in needed.items()):
                shown |= new
                taken += needed
    return np.array(sorted(shown))


def _spread(n: int) -> Floats:
    return (np.arange(n) + 0.5) / n


def _neighbours(
    by_level: list[Integers], levels: Integers, ends: Integers, others: Integers
) -> list[tuple[Integers, Integers, Integers]]:
    """Return each level of several elements, with its edges as (place in level, other end)."""
    order = np.argsort(levels[ends], kind="stable")
    parts = np.split(order, np.searchsorted(levels[ends][order], np.arange(1, len(by_level))))
    return [
        (members, np.searchsorted(members, ends[part]), others[part])
        for members, part in zip(by_level, parts, strict=True)
        if len(members) > 1
    ]
