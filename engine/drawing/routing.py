"""Lays a drawing out for print: no two elements overlap, and no edge crosses an element."""

import numpy as np

from ..arrays import Floats, Integers

# Lengths are in em.
LEAST_SIZE = (28.0, 17.0)
HEIGHT = 1.7  # of an element
CLEARANCE = 0.6  # between an edge and an element that it passes
SPACING = 2.5 * CLEARANCE  # between elements, so that an edge always gets through
LEVEL = HEIGHT + SPACING + 1.0  # the least rise of an edge
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def spread(points: Floats, widths: Floats, covers: Integers, levels: int) -> Floats:
    """Enlarge points of the unit square to centres of boxes that are `SPACING` apart.

    `covers` index the points, and are sorted by their upper ends in a linear extension.
    """
    y = points[:, 1] * max(LEAST_SIZE[1], LEVEL * levels)
    for lower, upper in covers.tolist():
        y[upper] = max(y[upper], y[lower] + HEIGHT + SPACING)
    abreast = np.abs(y[:, None] - y) < HEIGHT + SPACING - 1e-9
    x = points[:, 0] * (abreast @ (widths + SPACING)).max(initial=LEAST_SIZE[0])
    order = np.argsort(x, kind="stable")
    for rank, i in enumerate(order):
        left = order[:rank][abreast[i, order[:rank]]]
        x[i] = (x[left] + (widths[left] + widths[i]) / 2 + SPACING).max(initial=x[i])
    return np.column_stack([x, y])


def bends(centres: Floats, widths: Floats, lower: int, upper: int) -> Floats:
    """Return where the edge from the top of `lower` to the bottom of `upper` turns to avoid the
    others.
    """
    start = centres[lower] + (0, HEIGHT / 2)
    end = centres[upper] - (0, HEIGHT / 2)
    reach = np.column_stack([widths, np.full(len(widths), HEIGHT)]) / 2 + CLEARANCE
    reach[[lower, upper]] -= CLEARANCE

    # Follow the straight line, and go round each box that it meets by the nearer side.
    along = end - start
    across = np.array([-along[1], along[0]])
    enters, leaves = _crossings(start, end[None], centres, reach)[:, 0]
    path = [start]
    for i in sorted(np.flatnonzero(enters < leaves), key=enters.__getitem__):
        corners = centres[i] + CORNERS * reach[i]
        side = -1 if (centres[i] - start) @ across > 0 else 1
        passed = sorted(corners[side * (corners - start) @ across > 0], key=along.__matmul__)
        path += [start + enters[i] * along, *passed, start + leaves[i] * along]
    return _shortened(np.array([*path, end]), centres, reach)[1:-1]


def _shortened(path: Floats, centres: Floats, reach: Floats) -> Floats:
    """Shorten a path that meets no box, by going straight to the last point that is in sight."""
    near = ((centres + reach > path.min(axis=0)) & (centres - reach < path.max(axis=0))).all(axis=1)
    kept = [0]
    while (here := kept[-1]) < len(path) - 1:
        enters, leaves = _crossings(path[here], path[here + 1 :], centres[near], reach[near])
        in_sight = np.flatnonzero(~(enters < leaves).any(axis=1))
        kept.append(here + 1 + int(in_sight.max(initial=0)))
    return path[kept]


def _crossings(start: Floats, ends: Floats, centres: Floats, reach: Floats) -> Floats:
    """Return for each segment and box the shares of the way at which it enters and leaves the box.

    A segment that misses the box, or only touches it, does not enter before it leaves.
    """
    steps = (ends - start)[:, None]
    steps = np.where(steps == 0, 1e-12, steps)
    inside = reach - 1e-6
    first, second = (centres - inside - start) / steps, (centres + inside - start) / steps
    enters = np.minimum(first, second).max(axis=2).clip(min=0)
    leaves = np.maximum(first, second).min(axis=2).clip(max=1)
    return np.array([enters, leaves])
