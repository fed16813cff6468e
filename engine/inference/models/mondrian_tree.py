"""A Mondrian tree in arrays: its boxes, its density, and its links.

Node 0 stands above the root, as the parent of its one child. Its box is the unit square, and its
budget is λ.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, kernel, lean, subroutine

ABOVE_ROOT = 0
LEAF = -1  # in place of an axis

# The columns of `Tree.links`.
AXIS = 0  # 0 if the cut parts rows, 1 if columns
CHILD = 1  # two columns: the child before the cut, and the one after
PARENT = 3
RANK = 4  # how many of some sorted points lie before the cut; see `rank_cuts`
SPAN = 5  # four columns: the ranks of the box's top, bottom, left and right
N_LINKS = 9

# The columns of `Tree.reals`.
PLACE = 0  # of the cut, along its axis
BUDGET = 1  # what is left once the cut is made
BOX = 2  # four columns: top, bottom, left and right
N_REALS = 6


class Tree(NamedTuple):
    """A tree with room to grow. `links` and `reals` have a row for each node."""

    links: Integers
    reals: Floats
    nodes: Integers  # those in use, then the free ones
    size: Integers  # one entry: how many are in use
    subtree: Integers  # the nodes that `lay_out` last visited


def single_leaf(capacity: int, budget: float) -> Tree:
    """Return a tree whose root, node 1, is a leaf."""
    tree = Tree(
        links=np.full((capacity + 1, N_LINKS), LEAF),
        reals=np.zeros((capacity + 1, N_REALS)),
        nodes=np.arange(1, capacity + 1),
        size=np.array([1]),
        subtree=np.zeros(capacity, np.int64),
    )
    tree.reals[ABOVE_ROOT, BUDGET] = budget
    set_child(tree.links, ABOVE_ROOT, 0, 1)
    return tree


@inlined
def n_nodes(tree: Tree) -> int:
    return tree.size[0]


@lean
def lay_out(tree: Tree, top: int) -> tuple[float, int]:
    """Work out the boxes and spans of a subtree from its parent's, and list it in `tree.subtree`.

    Returns its log density −Σ length × budget, or −∞ if it is impossible, and its number of nodes.
    """
    links = tree.links
    reals = tree.reals
    tree.subtree[0] = top
    count = 1
    at = 0
    log_density = 0.0
    while at < count:
        node = tree.subtree[at]
        parent = links[node, PARENT]
        for edge in range(4):
            reals[node, BOX + edge] = reals[parent, BOX + edge]
            links[node, SPAN + edge] = links[parent, SPAN + edge]
        if parent != ABOVE_ROOT:
            edge = 2 * links[parent, AXIS] + (links[parent, CHILD] == node)
            reals[node, BOX + edge] = reals[parent, PLACE]
            links[node, SPAN + edge] = links[parent, RANK]
        axis = links[node, AXIS]
        if axis != LEAF:
            low = reals[node, BOX + 2 * axis]
            high = reals[node, BOX + 2 * axis + 1]
            inside = low < reals[node, PLACE] < high
            if not (inside and reals[node, BUDGET] < reals[parent, BUDGET]):
                return -math.inf, 0
            log_density -= cut_length(tree, node) * reals[node, BUDGET]
            tree.subtree[count] = links[node, CHILD]
            tree.subtree[count + 1] = links[node, CHILD + 1]
            count += 2
        at += 1
    return log_density, count


@inlined
def cut_length(tree: Tree, node: int) -> float:
    """Return the length of a node's cut: the side of its box across the cut's axis."""
    across = BOX + 2 * (1 - tree.links[node, AXIS])
    return tree.reals[node, across + 1] - tree.reals[node, across]


@lean
def rank_among(points: Floats, value: float) -> int:
    """Count the sorted points below a value. Numba's searchsorted cannot be called when lean."""
    low = 0
    high = len(points)
    while low < high:
        middle = (low + high) // 2
        low = middle + 1 if points[middle] < value else low
        high = high if points[middle] < value else middle
    return low


@subroutine
def rank_cuts(tree: Tree, axis: int, points: Floats, last: int) -> None:
    """Rank an axis's cuts among some sorted points, from 0 to `last`, and lay the tree out."""
    links = tree.links
    for node in tree.nodes[: n_nodes(tree)]:
        if links[node, AXIS] == axis:
            links[node, RANK] = rank_among(points, tree.reals[node, PLACE])
    links[ABOVE_ROOT, SPAN + 2 * axis] = 0
    links[ABOVE_ROOT, SPAN + 2 * axis + 1] = last
    tree.reals[ABOVE_ROOT, BOX + 2 * axis] = 0.0
    tree.reals[ABOVE_ROOT, BOX + 2 * axis + 1] = 1.0
    lay_out(tree, links[ABOVE_ROOT, CHILD])


@subroutine
def intervals(tree: Tree, axis: int, spots: Floats) -> tuple[Floats, Integers]:
    """Return the edges that the cuts make along an axis, and the interval of each spot.

    The cuts are left ranked among those edges.
    """
    edges: Floats = np.zeros(n_nodes(tree) + 2)
    count = 1
    for node in tree.nodes[: n_nodes(tree)]:
        if tree.links[node, AXIS] == axis:
            edges[count] = tree.reals[node, PLACE]
            count += 1
    edges[count] = 1.0
    edges, _ = sorted_with_order(edges[: count + 1])
    rank_cuts(tree, axis, edges, count)
    within = np.empty(len(spots), np.int64)
    for i in range(len(spots)):
        within[i] = max(rank_among(edges, spots[i]) - 1, 0)
    return edges, within


@subroutine
def sorted_with_order(values: Floats) -> tuple[Floats, Integers]:
    """Return the values sorted, and the order that sorts them."""
    order = np.argsort(values)
    return values[order], order


@subroutine
def leaves_of(tree: Tree) -> Integers:
    nodes = tree.nodes[: n_nodes(tree)]
    return np.array([node for node in nodes if tree.links[node, AXIS] == LEAF])


@kernel
def flatten(sides: tuple[Floats, Floats], tree: Tree) -> tuple[Integers, Integers, Integers]:
    """Return each row's interval, each column's, and the leaf at each pair of intervals."""
    row_edges, rows = intervals(tree, 0, sides[0])
    column_edges, columns = intervals(tree, 1, sides[1])
    tiling = np.empty((len(row_edges) - 1, len(column_edges) - 1), np.int32)
    for leaf in leaves_of(tree):
        top, bottom, left, right = tree.links[leaf, SPAN : SPAN + 4]
        tiling[top:bottom, left:right] = leaf
    return rows, columns, tiling


@lean
def set_child(links: Integers, parent: int, side: int, child: int) -> None:
    """Make a node the child before (0) or after (1) its new parent's cut."""
    links[parent, CHILD + side] = child
    links[child, PARENT] = parent


@lean
def replace_node(links: Integers, old: int, new: int) -> None:
    """Put `new` where `old` is under its parent."""
    parent = links[old, PARENT]
    set_child(links, parent, int(links[parent, CHILD] != old), new)
