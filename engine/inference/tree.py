"""A Mondrian tree in arrays: its boxes, its density, and its links."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, lean, subroutine

LEAF = -1
# A node's integers. MARK is where its cut falls among the sorted lines or cuts, and SPAN starts
# the four marks of its box. Node 0 stands above the root, as its first child's parent.
AXIS, CHILD, PARENT, MARK, SPAN = 0, 1, 3, 4, 5
PLACE, LEFT_OVER, BOX = range(3)  # its numbers; BOX starts (top, bottom, left, right)

# Integers; numbers; the nodes in use, then the free ones; how many are in use; room for a list.
Tree = tuple[Integers, Floats, Integers, Integers, Integers]


@lean
def lay_out(tree: Tree, top: int) -> tuple[float, int]:
    """Hand boxes down from the parent of `top`. Returns the subtree's log density, −∞ if it is
    impossible, and how many nodes it has; `tree[4]` lists them."""
    links, numbers, _, _, found = tree
    found[0], count, at, total = top, 1, 0, 0.0
    while at < count:
        node = found[at]
        parent, axis = links[node, PARENT], links[node, AXIS]
        for edge in range(4):
            numbers[node, BOX + edge], links[node, SPAN + edge] = (
                numbers[parent, BOX + edge],
                links[parent, SPAN + edge],
            )
        if parent:
            edge = 2 * links[parent, AXIS] + (links[parent, CHILD] == node)
            numbers[node, BOX + edge], links[node, SPAN + edge] = (
                numbers[parent, PLACE],
                links[parent, MARK],
            )
        if axis != LEAF:
            inside = (
                numbers[node, BOX + 2 * axis]
                < numbers[node, PLACE]
                < numbers[node, BOX + 2 * axis + 1]
            )
            if not (inside and numbers[node, LEFT_OVER] < numbers[parent, LEFT_OVER]):
                return -math.inf, 0
            total -= cut_length(tree, node) * numbers[node, LEFT_OVER]
            found[count], found[count + 1] = links[node, CHILD], links[node, CHILD + 1]
            count += 2
        at += 1
    return total, count


@lean
def cut_length(tree: Tree, node: int) -> float:
    across = BOX + 2 * (1 - tree[0][node, AXIS])
    return tree[1][node, across + 1] - tree[1][node, across]


@lean
def rank_among(points: Floats, value: float) -> int:
    """How many sorted points lie below a value. Numba's searchsorted is not lean."""
    low, high = 0, len(points)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if points[middle] < value else (low, middle)
    return low


@subroutine
def mark_cuts(tree: Tree, axis: int, points: Floats, last: int) -> None:
    """Place each cut along an axis among some sorted points, and lay the whole tree out."""
    links, numbers, order, used, _ = tree
    for node in order[: used[0]]:
        if links[node, AXIS] == axis:
            links[node, MARK] = rank_among(points, numbers[node, PLACE])
    links[0, SPAN + 2 * axis], links[0, SPAN + 2 * axis + 1] = 0, last
    numbers[0, BOX + 2 * axis], numbers[0, BOX + 2 * axis + 1] = 0.0, 1.0
    lay_out(tree, links[0, CHILD])


@subroutine
def intervals(tree: Tree, axis: int, spots: Floats) -> tuple[Floats, Integers]:
    """The edges that the cuts make along an axis, and the interval of each line."""
    links, numbers, order, used, _ = tree
    edges, count = np.zeros(used[0] + 2), 1
    for node in order[: used[0]]:
        if links[node, AXIS] == axis:
            edges[count] = numbers[node, PLACE]
            count += 1
    edges[count] = 1.0
    edges = in_order(edges[: count + 1])[0]
    mark_cuts(tree, axis, edges, count)
    within = np.empty(len(spots), np.int64)
    for i in range(len(spots)):
        within[i] = max(rank_among(edges, spots[i]) - 1, 0)
    return edges, within


@subroutine
def in_order(values: Floats) -> tuple[Floats, Integers]:
    order = np.argsort(values)
    return values[order], order


@subroutine
def leaves_of(tree: Tree) -> Integers:
    nodes = tree[2][: tree[3][0]]
    return np.array([node for node in nodes if tree[0][node, AXIS] == LEAF])


@kernel
def flatten(sides: tuple[Floats, Floats], tree: Tree) -> tuple[Integers, Integers, Integers]:
    down, rows = intervals(tree, 0, sides[0])
    across, columns = intervals(tree, 1, sides[1])
    tiling = np.empty((len(down) - 1, len(across) - 1), np.int32)
    for leaf in leaves_of(tree):
        top, bottom, left, right = tree[0][leaf, SPAN : SPAN + 4]
        tiling[top:bottom, left:right] = leaf
    return rows, columns, tiling


@lean
def hang(links: Integers, new: int, old: int) -> None:
    """Put `new` where `old` is under its parent."""
    parent = links[old, PARENT]
    links[parent, CHILD + (links[parent, CHILD] != old)], links[new, PARENT] = new, parent


@lean
def adopt(links: Integers, parent: int, side: int, child: int) -> None:
    links[parent, CHILD + side], links[child, PARENT] = child, parent
