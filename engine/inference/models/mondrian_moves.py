"""The Mondrian sampler's moves on the cuts along one axis."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ..acceptance import count_move
from ..blocks import add, difference
from ..choices import accept, index_of, random_index
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal_with
from .mondrian_tree import (
    ABOVE_ROOT,
    AXIS,
    BOX,
    BUDGET,
    CHILD,
    LEAF,
    PARENT,
    PLACE,
    RANK,
    SPAN,
    Tree,
    lay_out,
    n_nodes,
    rank_among,
    replace_node,
    set_child,
)
from .restaurant import group_sizes


class Move(Enum):
    REASSIGN_LINE = 0
    GROW = 1
    PRUNE = 2
    SLIDE_CUT = 3
    ROTATE_CUTS = 4
    STRETCH_INTERVALS = 5
    HYPERPARAMETER = 6


class Side(NamedTuple):
    """The axis whose cuts are being moved, with its lines held still."""

    axis: int
    spots: Floats  # sorted
    sums: Floats  # row r·stride + j: the statistics of the first r lines, up to edge j across
    part: Floats  # scratch: one row of statistics


@lean
def _log_posterior(prior: BlockPrior, tree: Tree, top: int, side: Side) -> float:
    """Lay a subtree out, and return its log density plus its leaves' log marginal likelihood."""
    links = tree.links
    total, count = lay_out(tree, top)
    along = SPAN + 2 * side.axis
    across = SPAN + 2 * (1 - side.axis)
    stride = links[ABOVE_ROOT, across + 1] + 1
    for node in tree.subtree[:count]:
        if links[node, AXIS] == LEAF:
            low = links[node, along] * stride
            high = links[node, along + 1] * stride
            left = links[node, across]
            right = links[node, across + 1]
            difference(side.part, side.sums, high + left, high + right)
            add(side.part, 0, side.sums, low + left, 1.0)
            total += log_marginal_with(prior, side.part, 0, side.sums, low + right, -1.0)
    return total


@lean
def move_cuts(
    prior: BlockPrior,
    tree: Tree,
    side: Side,
    n_grow_prunes: int,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try moves on the cuts along one axis, each at a random node and on a random child's side."""
    links = tree.links
    for _ in range(n_grow_prunes):
        node = tree.nodes[random_index(rng, n_nodes(tree))]
        which = random_index(rng, 2)
        if random_index(rng, 2):
            if n_nodes(tree) + 2 <= len(tree.nodes):
                count_move(counts, Move.GROW, _grow(prior, tree, side, node, which, rng))
        elif links[node, AXIS] == side.axis and links[links[node, CHILD + which], AXIS] == LEAF:
            count_move(counts, Move.PRUNE, _prune(prior, tree, side, node, which, rng))
    for _ in range(2 * n_nodes(tree)):
        node = tree.nodes[random_index(rng, n_nodes(tree))]
        which = random_index(rng, 2)
        if links[node, AXIS] != side.axis:
            continue
        if random_index(rng, 4):
            count_move(counts, Move.SLIDE_CUT, _slide(prior, tree, side, node, rng))
        elif links[links[node, CHILD + which], AXIS] == side.axis:
            count_move(counts, Move.ROTATE_CUTS, _rotate(tree, node, which))


@inlined
def _room_for_cut(tree: Tree, axis: int, top: int, kept: int) -> tuple[float, float]:
    """Return the ranges of the place and the budget of a cut in the box of `top`, above `kept`."""
    length = tree.reals[top, BOX + 2 * axis + 1] - tree.reals[top, BOX + 2 * axis]
    return length, tree.reals[tree.links[top, PARENT], BUDGET] - tree.reals[kept, BUDGET]


@inlined
def _insert_cut(links: Integers, cut: int, kept: int, leaf_side: int) -> None:
    """Put a cut that has a leaf on one side in the place of `kept`, which goes on the other."""
    replace_node(links, kept, cut)
    set_child(links, cut, 1 - leaf_side, kept)


@inlined
def _grow(
    prior: BlockPrior, tree: Tree, side: Side, kept: int, leaf_side: int, rng: np.random.Generator
) -> bool:
    """Try to slice a new leaf off a subtree, by a cut with a uniform place and budget."""
    links = tree.links
    reals = tree.reals
    size = n_nodes(tree)
    cut = tree.nodes[size]
    leaf = tree.nodes[size + 1]
    before = _log_posterior(prior, tree, kept, side)
    length, wait = _room_for_cut(tree, side.axis, kept, kept)
    links[leaf, AXIS] = LEAF
    reals[leaf, BUDGET] = 0.0
    links[cut, AXIS] = side.axis
    reals[cut, PLACE] = reals[kept, BOX + 2 * side.axis] + rng.random() * length
    reals[cut, BUDGET] = reals[kept, BUDGET] + rng.random() * wait
    links[cut, RANK] = rank_among(side.spots, reals[cut, PLACE])
    set_child(links, cut, leaf_side, leaf)
    _insert_cut(links, cut, kept, leaf_side)
    log_hastings = math.log(length * wait * size / (size + 2))
    if accept(rng, _log_posterior(prior, tree, cut, side) - before + log_hastings):
        tree.size[0] += 2
        return True
    replace_node(links, cut, kept)
    lay_out(tree, kept)
    return False


@inlined
def _prune(
    prior: BlockPrior, tree: Tree, side: Side, cut: int, leaf_side: int, rng: np.random.Generator
) -> bool:
    """Try to remove a cut and the leaf on one side of it: the reverse of `_grow`."""
    links = tree.links
    size = n_nodes(tree)
    leaf = links[cut, CHILD + leaf_side]
    kept = links[cut, CHILD + 1 - leaf_side]
    before = _log_posterior(prior, tree, cut, side)
    length, wait = _room_for_cut(tree, side.axis, cut, kept)
    replace_node(links, cut, kept)
    log_hastings = -math.log(length * wait * (size - 2) / size)
    if accept(rng, _log_posterior(prior, tree, kept, side) - before + log_hastings):
        for freed in (leaf, cut):
            tree.size[0] -= 1
            tree.nodes[index_of(tree.nodes, freed)] = tree.nodes[n_nodes(tree)]
            tree.nodes[n_nodes(tree)] = freed
        return True
    _insert_cut(links, cut, kept, leaf_side)
    lay_out(tree, cut)
    return False


@inlined
def _slide(prior: BlockPrior, tree: Tree, side: Side, cut: int, rng: np.random.Generator) -> bool:
    """Try to move a cut by a normal step, on a scale between half a line and half the square."""
    before = _log_posterior(prior, tree, cut, side)
    place = tree.reals[cut, PLACE]
    rank = tree.links[cut, RANK]
    tree.reals[cut, PLACE] += rng.standard_normal() * len(side.spots) ** -rng.random() / 2
    tree.links[cut, RANK] = rank_among(side.spots, tree.reals[cut, PLACE])
    if accept(rng, _log_posterior(prior, tree, cut, side) - before):
        return True
    tree.reals[cut, PLACE] = place
    tree.links[cut, RANK] = rank
    lay_out(tree, cut)
    return False


@inlined
def _rotate(tree: Tree, cut: int, which: int) -> bool:
    """Swap a cut with a parallel child, if the budgets allow. No leaf and no density changes."""
    links = tree.links
    reals = tree.reals
    child = links[cut, CHILD + which]
    sibling = links[cut, CHILD + 1 - which]
    if reals[sibling, BUDGET] >= reals[child, BUDGET]:
        return False
    replace_node(links, cut, child)
    set_child(links, cut, which, links[child, CHILD + 1 - which])
    set_child(links, child, 1 - which, cut)
    reals[cut, BUDGET], reals[child, BUDGET] = reals[child, BUDGET], reals[cut, BUDGET]
    lay_out(tree, child)
    return True


@subroutine
def stretch_intervals(
    tree: Tree,
    axis: int,
    edges: Floats,
    within: Integers,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to move each cut together with the lines beside it, whose spots must then be redrawn.

    A cut that slides alone is held between two lines. With the spots integrated out, its place
    between its neighbours is Beta(1 + lines before, 1 + lines after), times the tree's density.
    """
    sizes = group_sizes(within, len(edges) - 1)
    root = tree.links[ABOVE_ROOT, CHILD]
    current = lay_out(tree, root)[0]
    for cut in tree.nodes[: n_nodes(tree)]:
        if tree.links[cut, AXIS] == axis:
            k = tree.links[cut, RANK]
            before = rng.standard_gamma(sizes[k - 1] + 1.0)
            share = before / (before + rng.standard_gamma(sizes[k] + 1.0))
            tree.reals[cut, PLACE] = edges[k - 1] + share * (edges[k + 1] - edges[k - 1])
            proposed = lay_out(tree, root)[0]
            accepted = accept(rng, proposed - current)
            count_move(counts, Move.STRETCH_INTERVALS, accepted)
            if accepted:
                edges[k] = tree.reals[cut, PLACE]
                current = proposed
            tree.reals[cut, PLACE] = edges[k]
    lay_out(tree, root)
