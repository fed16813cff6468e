"""The Mondrian process, with each line at a spot on the unit square's side.

Let s be the budget that is left when a cut is made. A tree's density is then
exp(−2λ − Σ length × s), where each s is below its parent's and the root's is below λ.
λ has an exponential prior.
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import kernel, lean, subroutine
from ...partitions.labels import as_labels
from ..acceptance import count_move, count_moves, new_counts
from ..arrangement import Arrangement
from ..blocks import add, difference, line_statistics
from ..cells import Cells, Lines
from ..choices import reweight, weighted_index
from ..hyperparameters import update_hyperparameters
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal, log_marginal_with
from ..sample import Sample
from .base import BlockModel
from .mondrian_moves import Move, Side, move_cuts, stretch_intervals
from .mondrian_start import best_cuts
from .mondrian_tree import (
    ABOVE_ROOT,
    AXIS,
    BUDGET,
    CHILD,
    LEAF,
    PARENT,
    PLACE,
    SPAN,
    Tree,
    cut_length,
    flatten,
    intervals,
    leaves_of,
    n_nodes,
    rank_cuts,
    set_child,
    single_leaf,
    sorted_with_order,
)

MAX_NODES = 4_001  # the prior is conditioned on this
BUDGET_MEAN = 2.0

FIRST, END, FIRST_ACROSS, END_ACROSS = range(4)  # a leaf's intervals, along the axis and across it


class MondrianSampler:
    """Each line's spot, and the tree of cuts. `parameters` holds λ."""

    inner_prior: BlockPrior | None = None

    def __init__(self, start: Sample, cells: Cells, rng: np.random.Generator) -> None:
        """Space the lines evenly in the order of their pieces, and make the best cuts there are."""
        self.sides = (
            _even_spots(start.arrangement.rows, rng),
            _even_spots(start.arrangement.columns, rng),
        )
        cuts = best_cuts(start, cells)
        self.tree = single_leaf(MAX_NODES, budget=math.sqrt(len(cuts) + 1))
        links = self.tree.links
        reals = self.tree.reals
        for k, (node, axis, lines_before) in enumerate(cuts):
            links[node, AXIS] = axis
            set_child(links, node, 0, 2 * k + 2)
            set_child(links, node, 1, 2 * k + 3)
            reals[node, PLACE] = (lines_before + rng.uniform(-0.4, 0.4)) / len(self.sides[axis])
            reals[node, BUDGET] = 0.85 * reals[links[node, PARENT], BUDGET]
        self.tree.size[0] += 2 * len(cuts)
        self.move_counts = new_counts(Move)

    @property
    def parameters(self) -> Floats:
        return self.tree.reals[ABOVE_ROOT, BUDGET : BUDGET + 1]

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        _sweep(prior, cells.lines, self.sides, self.tree, self.move_counts, rng, sweeps, learn)

    @property
    def arrangement(self) -> Arrangement:
        rows, columns, tiling = flatten(self.sides, self.tree)
        return Arrangement(rows, columns, as_labels(tiling)).simplified()


MODEL = BlockModel(
    title="Mondrian", starts_from="tiling", new_sampler=MondrianSampler, moves=Move, cost=6
)


def _even_spots(pieces: Integers, rng: np.random.Generator) -> Floats:
    """Return evenly spaced spots in the order of the pieces, and at random within each."""
    ranks = np.argsort(np.lexsort((rng.random(len(pieces)), pieces)))
    return (ranks + 0.5) / len(ranks)


@kernel
def _sweep(
    prior: BlockPrior,
    lines: tuple[Lines, Lines],
    sides: tuple[Floats, Floats],
    tree: Tree,
    counts: Integers,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> None:
    for turn in range(2 * sweeps):
        axis = turn % 2
        spots = sides[axis]
        edges_across, groups = intervals(tree, 1 - axis, sides[1 - axis])
        stride = len(edges_across)
        by_line = line_statistics(prior, lines[axis], groups, stride - 1, True)
        blocks = _reassign_lines(prior, tree, axis, spots, by_line, stride, counts, rng)
        if learn and axis == 1:
            accepted, proposed = update_hyperparameters(prior, blocks, rng)
            count_moves(counts, Move.HYPERPARAMETER, accepted, proposed)

        side = _sorted_side(axis, spots, by_line, stride)
        rank_cuts(tree, axis, side.spots, len(spots))
        move_cuts(prior, tree, side, 100 + len(spots) + len(groups), counts, rng)
        _sample_budgets(tree, rng, learn)


@subroutine
def _sorted_side(axis: int, spots: Floats, by_line: Floats, stride: int) -> Side:
    """Sort the lines by their spots, and sum their statistics in that order."""
    sorted_spots, order = sorted_with_order(spots)
    sums = np.zeros((len(by_line) + stride, by_line.shape[1]))
    for rank in range(len(order)):
        for j in range(stride):
            add(sums, (rank + 1) * stride + j, sums, rank * stride + j, 1.0)
            add(sums, (rank + 1) * stride + j, by_line, order[rank] * stride + j, 1.0)
    return Side(axis, sorted_spots, sums, np.empty((1, by_line.shape[1])))


@subroutine
def _reassign_lines(
    prior: BlockPrior,
    tree: Tree,
    axis: int,
    spots: Floats,
    by_line: Floats,
    stride: int,
    counts: Integers,
    rng: np.random.Generator,
) -> Floats:
    """Draw each line's interval by length × likelihood, and a spot in it. Return the blocks."""
    edges, within = intervals(tree, axis, spots)
    stretch_intervals(tree, axis, edges, within, counts, rng)
    n_intervals = len(edges) - 1
    leaves = leaves_of(tree)
    spans = np.empty((len(leaves), 4), np.int64)
    for b in range(len(leaves)):
        for edge in range(4):
            spans[b, edge] = tree.links[leaves[b], SPAN + (edge + 2 * axis) % 4]
    blocks = np.zeros((len(leaves), prior.n_statistics))
    log_marginals = np.zeros(len(leaves))
    for i in range(len(spots)):
        _move_line(prior, blocks, log_marginals, spans, by_line, i * stride, -1, within[i])

    part = np.empty((1, prior.n_statistics))
    log_predictive = np.empty(n_intervals + 1)  # first as differences between neighbours
    weights = np.empty(n_intervals)
    for i in range(len(spots)):
        origin = i * stride
        old = within[i]
        log_predictive[:] = 0.0
        for b in range(len(leaves)):
            difference(
                part, by_line, origin + spans[b, FIRST_ACROSS], origin + spans[b, END_ACROSS]
            )
            sign = -1.0 if spans[b, FIRST] <= old < spans[b, END] else 1.0
            gain = sign * (log_marginal_with(prior, blocks, b, part, 0, sign) - log_marginals[b])
            log_predictive[spans[b, FIRST]] += gain
            log_predictive[spans[b, END]] -= gain
        for k in range(n_intervals):
            log_predictive[k + 1] += log_predictive[k]
            weights[k] = edges[k + 1] - edges[k]
        reweight(log_predictive, weights, n_intervals)
        new = weighted_index(rng, weights, n_intervals)
        spots[i] = edges[new + 1] - rng.random() * (edges[new + 1] - edges[new])
        count_move(counts, Move.REASSIGN_LINE, new != old)
        if new != old:
            _move_line(prior, blocks, log_marginals, spans, by_line, origin, old, new)
    return blocks


@lean
def _move_line(
    prior: BlockPrior,
    blocks: Floats,
    log_marginals: Floats,
    spans: Integers,
    by_line: Floats,
    origin: int,
    old: int,
    new: int,
) -> None:
    """Move a line's statistics from the blocks on one interval, or −1 for none, to another's."""
    for b in range(len(spans)):
        enters = spans[b, FIRST] <= new < spans[b, END]
        leaves = spans[b, FIRST] <= old < spans[b, END]
        if enters != leaves:
            sign = 1.0 if enters else -1.0
            add(blocks, b, by_line, origin + spans[b, END_ACROSS], sign)
            add(blocks, b, by_line, origin + spans[b, FIRST_ACROSS], -sign)
            log_marginals[b] = log_marginal(prior, blocks, b)


@lean
def _sample_budgets(tree: Tree, rng: np.random.Generator, learn: bool) -> None:
    """Draw each s from its truncated exponential; and if `learn`, λ and then a scale for all."""
    links = tree.links
    reals = tree.reals
    nodes = tree.nodes[: n_nodes(tree)]
    cost = 0.0
    for node in nodes:
        if links[node, AXIS] != LEAF:
            low = max(reals[links[node, CHILD], BUDGET], reals[links[node, CHILD + 1], BUDGET])
            wait = reals[links[node, PARENT], BUDGET] - low
            length = cut_length(tree, node)
            extra = -math.log1p(rng.random() * math.expm1(-length * wait)) / length
            reals[node, BUDGET] = low + extra
            cost += length * reals[node, BUDGET]
    if learn:
        rate = 2 + 1 / BUDGET_MEAN
        budget = reals[links[ABOVE_ROOT, CHILD], BUDGET] + rng.standard_exponential() / rate
        scale = rng.standard_gamma(len(nodes) // 2 + 1.0) / (cost + rate * budget)
        reals[ABOVE_ROOT, BUDGET] = budget * scale
        for node in nodes:
            reals[node, BUDGET] *= scale
