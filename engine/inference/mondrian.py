"""The Mondrian process, with each line at a point of the unit square's side.

Let s be the budget that is left when a cut is made. A tree's density is then
exp(−2λ − Σ length × s), where each s is below its parent's and the root's is below λ. The moves:
lines change place; cuts slide; a leaf is sliced off any subtree, or removed; parallel cuts swap
rank; and the s are redrawn. λ has an exponential prior.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, lean, subroutine
from ..partitions.labels import as_labels
from .arrangement import Arrangement
from .cells import Cells
from .choices import accept, draw, pick, place_of, reweigh
from .guillotine import best_cuts
from .likelihood import (
    Lines,
    Model,
    add,
    difference,
    line_statistics,
    own_score,
    score,
    update_hyper,
)
from .tree import (
    AXIS,
    BOX,
    CHILD,
    LEAF,
    LEFT_OVER,
    MARK,
    PARENT,
    PLACE,
    SPAN,
    Tree,
    adopt,
    cut_length,
    flatten,
    hang,
    in_order,
    intervals,
    lay_out,
    leaves_of,
    mark_cuts,
    rank_among,
)

MAX_NODES = 4_001  # the prior is conditioned on this
BUDGET_MEAN = 2.0


class MondrianSampler:
    def __init__(
        self, start: Arrangement, cells: Cells, model: Model, rng: np.random.Generator
    ) -> None:
        """Lines are evenly spaced in the order of their pieces, and cut as well as they can be."""
        ranks = [
            np.argsort(np.lexsort((rng.random(len(side)), side)))
            for side in (start.rows, start.columns)
        ]
        self.sides = ((ranks[0] + 0.5) / len(ranks[0]), (ranks[1] + 0.5) / len(ranks[1]))
        links, numbers = np.full((MAX_NODES + 1, 9), LEAF), np.zeros((MAX_NODES + 1, 6))
        cuts = best_cuts(start, cells, model)
        numbers[0, LEFT_OVER], links[0, CHILD], links[1, PARENT] = math.sqrt(len(cuts) + 1), 1, 0
        for k, (node, axis, before) in enumerate(cuts):
            children = [2 * k + 2, 2 * k + 3]
            links[node, AXIS], links[node, CHILD : CHILD + 2], links[children, PARENT] = (
                axis,
                children,
                node,
            )
            numbers[node, PLACE] = (before + rng.uniform(-0.4, 0.4)) / len(ranks[axis])
            numbers[node, LEFT_OVER] = 0.85 * numbers[links[node, PARENT], LEFT_OVER]
        self.tree: Tree = (
            links,
            numbers,
            np.arange(1, MAX_NODES + 1),
            np.array([2 * len(cuts) + 1]),
            np.zeros(MAX_NODES, np.int64),
        )

    @property
    def settings(self) -> Floats:
        """A view of λ."""
        return self.tree[1][0, LEFT_OVER : LEFT_OVER + 1]

    def sweep(
        self, cells: Cells, model: Model, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        _sweep(model, cells.lines, self.sides, self.tree, rng, sweeps, learn)

    @property
    def arrangement(self) -> Arrangement:
        rows, columns, tiling = flatten(self.sides, self.tree)
        return Arrangement(rows, columns, as_labels(tiling)).simplified()


@kernel
def _sweep(
    model: Model,
    lines: tuple[Lines, Lines],
    sides: tuple[Floats, Floats],
    tree: Tree,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> None:
    for turn in range(2 * sweeps):
        axis = turn % 2
        spots = sides[axis]
        across, groups = intervals(tree, 1 - axis, sides[1 - axis])
        by_line = line_statistics(model, lines[axis], groups, len(across) - 1, True)
        blocks = _move_lines(model, tree, axis, spots, by_line, len(across), rng)
        if learn and axis:
            update_hyper(model, blocks, rng)

        points, sums = _running(spots, by_line, len(across))
        mark_cuts(tree, axis, points, len(points))
        part = np.empty((1, by_line.shape[1]))
        for _ in range(10 + len(spots) + len(groups)):
            _grow_or_prune(model, tree, axis, points, sums, part, rng)
        for _ in range(2 * tree[3][0]):
            _slide(model, tree, axis, points, sums, part, rng)
        _retime(tree, rng, learn)


@subroutine
def _running(spots: Floats, by_line: Floats, stride: int) -> tuple[Floats, Floats]:
    """The spots in order, and statistics summed up to each of them and each cut across."""
    points, order = in_order(spots)
    sums = np.zeros((len(by_line) + stride, by_line.shape[1]))
    for rank in range(len(order)):
        for j in range(stride):
            add(sums, (rank + 1) * stride + j, sums, rank * stride + j, 1.0)
            add(sums, (rank + 1) * stride + j, by_line, order[rank] * stride + j, 1.0)
    return points, sums


@subroutine
def _move_lines(
    model: Model,
    tree: Tree,
    axis: int,
    spots: Floats,
    by_line: Floats,
    stride: int,
    rng: np.random.Generator,
) -> Floats:
    """Each line draws an interval by length × likelihood, then a spot in it. Returns the blocks."""
    edges, within = intervals(tree, axis, spots)
    leaves, n = leaves_of(tree), len(edges) - 1
    spans = np.empty((len(leaves), 4), np.int64)
    for b in range(len(leaves)):
        for edge in range(4):
            spans[b, edge] = tree[0][leaves[b], SPAN + (edge + 2 * axis) % 4]
    blocks, scores, part = (
        np.zeros((len(leaves), by_line.shape[1])),
        np.zeros(len(leaves)),
        np.empty((1, by_line.shape[1])),
    )
    gains, weights = np.empty(n + 1), np.empty(n)
    for i in range(len(spots)):
        _shift_line(model, blocks, scores, spans, by_line, i * stride, -1, within[i])
    for i in range(len(spots)):
        gains[:] = 0.0
        for b in range(len(leaves)):
            difference(part, by_line, i * stride + spans[b, 2], i * stride + spans[b, 3])
            sign = -1.0 if spans[b, 0] <= within[i] < spans[b, 1] else 1.0
            gain = sign * (score(model, blocks, b, part, 0, sign) - scores[b])
            gains[spans[b, 0]] += gain
            gains[spans[b, 1]] -= gain
        for k in range(n):
            gains[k + 1] += gains[k]
            weights[k] = edges[k + 1] - edges[k]
        reweigh(gains, weights, n)
        new = draw(rng, weights, n)
        spots[i] = edges[new + 1] - rng.random() * (edges[new + 1] - edges[new])
        if new != within[i]:
            _shift_line(model, blocks, scores, spans, by_line, i * stride, within[i], new)
    return blocks


@lean
def _shift_line(
    model: Model,
    blocks: Floats,
    scores: Floats,
    spans: Integers,
    by_line: Floats,
    origin: int,
    old: int,
    new: int,
) -> None:
    for b in range(len(spans)):
        sign = 1.0 * (spans[b, 0] <= new < spans[b, 1]) - 1.0 * (spans[b, 0] <= old < spans[b, 1])
        if sign:
            add(blocks, b, by_line, origin + spans[b, 3], sign)
            add(blocks, b, by_line, origin + spans[b, 2], -sign)
            scores[b] = own_score(model, blocks, b)


@lean
def _weigh(model: Model, tree: Tree, top: int, axis: int, sums: Floats, part: Floats) -> float:
    """A subtree's log density and log likelihood."""
    links = tree[0]
    total, count = lay_out(tree, top)
    own, other = SPAN + 2 * axis, SPAN + 2 * (1 - axis)
    stride = links[0, other + 1] + 1
    for node in tree[4][:count]:
        if links[node, AXIS] == LEAF:
            low, high = links[node, own] * stride, links[node, own + 1] * stride
            difference(part, sums, high + links[node, other], high + links[node, other + 1])
            add(part, 0, sums, low + links[node, other], 1.0)
            total += score(model, part, 0, sums, low + links[node, other + 1], -1.0)
    return total


@lean
def _grow_or_prune(
    model: Model,
    tree: Tree,
    axis: int,
    points: Floats,
    sums: Floats,
    part: Floats,
    rng: np.random.Generator,
) -> None:
    """A new cut goes in above a random node, with a leaf on one side; or such a cut goes."""
    links, numbers, order, used, _ = tree
    node, side, growing = order[pick(rng, used[0])], pick(rng, 2), pick(rng, 2) == 1
    if growing:
        if used[0] + 2 > len(order):
            return
        kept, cut, leaf = node, order[used[0]], order[used[0] + 1]
    else:
        if links[node, AXIS] != axis or links[links[node, CHILD + side], AXIS] != LEAF:
            return
        kept, cut, leaf = links[node, CHILD + 1 - side], node, links[node, CHILD + side]
    before = _weigh(model, tree, node, axis, sums, part)
    low, length = (
        numbers[node, BOX + 2 * axis],
        numbers[node, BOX + 2 * axis + 1] - numbers[node, BOX + 2 * axis],
    )
    wait = numbers[links[node, PARENT], LEFT_OVER] - numbers[kept, LEFT_OVER]
    smaller = used[0] if growing else used[0] - 2
    proposal = math.log(length * wait * smaller / (smaller + 2))
    if growing:
        links[cut, AXIS], links[leaf, AXIS], numbers[leaf, LEFT_OVER] = axis, LEAF, 0.0
        numbers[cut, PLACE], numbers[cut, LEFT_OVER] = (
            low + rng.random() * length,
            numbers[kept, LEFT_OVER] + rng.random() * wait,
        )
        links[cut, MARK] = rank_among(points, numbers[cut, PLACE])
        adopt(links, cut, side, leaf)
    with_cut = not growing
    for attempt in range(2):  # the second undoes the first
        with_cut = not with_cut
        if with_cut:
            hang(links, cut, kept)
            adopt(links, cut, 1 - side, kept)
        else:
            hang(links, kept, cut)
        after = _weigh(model, tree, cut if with_cut else kept, axis, sums, part)
        if attempt or accept(rng, after - before + (proposal if growing else -proposal)):
            break
    if growing and with_cut:
        used[0] += 2
    elif not (growing or with_cut):
        for gone in (leaf, cut):
            used[0] -= 1
            at = place_of(order, gone)
            order[at], order[used[0]] = order[used[0]], gone


@lean
def _slide(
    model: Model,
    tree: Tree,
    axis: int,
    points: Floats,
    sums: Floats,
    part: Floats,
    rng: np.random.Generator,
) -> None:
    """Move a random cut, or swap its rank with a parallel child, which leaves the boxes alone."""
    links, numbers, order, used, _ = tree
    node, side = order[pick(rng, used[0])], pick(rng, 2)
    if links[node, AXIS] != axis:
        return
    child = links[node, CHILD + side]
    if pick(rng, 4) == 0:
        outer = links[node, CHILD + 1 - side]
        if links[child, AXIS] == axis and numbers[outer, LEFT_OVER] < numbers[child, LEFT_OVER]:
            hang(links, child, node)
            adopt(links, node, side, links[child, CHILD + 1 - side])
            adopt(links, child, 1 - side, node)
            numbers[node, LEFT_OVER], numbers[child, LEFT_OVER] = (
                numbers[child, LEFT_OVER],
                numbers[node, LEFT_OVER],
            )
            lay_out(tree, child)
        return
    before, place, mark = (
        _weigh(model, tree, node, axis, sums, part),
        numbers[node, PLACE],
        links[node, MARK],
    )
    numbers[node, PLACE] += rng.standard_normal() * len(points) ** -rng.random() / 2
    links[node, MARK] = rank_among(points, numbers[node, PLACE])
    if not accept(rng, _weigh(model, tree, node, axis, sums, part) - before):
        numbers[node, PLACE], links[node, MARK] = place, mark
        lay_out(tree, node)


@lean
def _retime(tree: Tree, rng: np.random.Generator, learn: bool) -> None:
    """Each s from its truncated exponential; then λ, and a scale for all, from their
    conditionals."""
    links, numbers, order, used, _ = tree
    cost = 0.0
    for node in order[: used[0]]:
        if links[node, AXIS] != LEAF:
            low = max(
                numbers[links[node, CHILD], LEFT_OVER], numbers[links[node, CHILD + 1], LEFT_OVER]
            )
            length, wait = cut_length(tree, node), numbers[links[node, PARENT], LEFT_OVER] - low
            numbers[node, LEFT_OVER] = (
                low - math.log1p(rng.random() * math.expm1(-length * wait)) / length
            )
            cost += length * numbers[node, LEFT_OVER]
    if learn:
        rate = 2 + 1 / BUDGET_MEAN
        numbers[0, LEFT_OVER] = (
            numbers[links[0, CHILD], LEFT_OVER] + rng.standard_exponential() / rate
        )
        scale = rng.standard_gamma(used[0] // 2 + 1.0) / (cost + rate * numbers[0, LEFT_OVER])
        numbers[0, LEFT_OVER] *= scale
        for node in order[: used[0]]:
            numbers[node, LEFT_OVER] *= scale
