"""One strip of a tiling, summed over or drawn exactly, given all the others.

A strip that goes in between an upper and a lower one is a run of segments. Each segment passes a
block through, extends the upper or the lower block, or is a new block. The prior is a product over
corners, so the sum over all such strips, likelihood included, is a forward pass from left to right,
and drawing one is the backward pass.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ..blocks import difference
from ..choices import reweight, weighted_index
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal_with
from .tiling_layout import BLOCKS, Layout, n_strips, spare_slot
from .tiling_prior import BORDER, corner, log_transition, wall_before

# A segment's kind is 1·(wall above it) + 2·(wall below it).
N_KINDS = 4
THROUGH, FROM_BELOW, FROM_ABOVE, NEW_BLOCK = range(N_KINDS)
NO_SLOT = -1


class Forward(NamedTuple):
    """The forward pass's tables. A weight is the log of a sum over all strips up to some column."""

    ending: Floats  # [end, kind]: the weight, if a segment of that kind ends there
    starts: Integers  # [end, kind]: where it starts; for a new block, the earliest that it can
    new_block: Floats  # [end, start − earliest]: the terms of `ending[end, NEW_BLOCK]`
    open_weight: Floats  # [kind]: the weight with the segment under way, before its likelihood
    open_start: Integers  # [kind]: where that segment started
    open_new_block: Floats  # [start]: like `open_weight`, for each new block under way
    segment: Floats  # scratch: one row of statistics
    logs: Floats  # scratch
    weights: Floats  # scratch


@subroutine
def new_forward(width: int, n_statistics: int) -> Forward:
    """Return tables for strips of `width` columns."""
    return Forward(
        ending=np.empty((width + 1, N_KINDS)),
        starts=np.zeros((width + 1, N_KINDS), np.int64),
        new_block=np.empty((width + 1, width)),
        open_weight=np.empty(N_KINDS),
        open_start=np.zeros(N_KINDS, np.int64),
        open_new_block=np.empty(width),
        segment=np.empty((1, n_statistics)),
        logs=np.empty(N_KINDS),
        weights=np.empty(width + N_KINDS),
    )


@inlined
def _neighbours(layout: Layout, gap: int) -> tuple[int, int]:
    """Return the slots above and below a gap; at either end, the one neighbour and `NO_SLOT`.

    The law is the same upside down, so a strip on top may count as one below the first.
    """
    lower = layout.order[gap] if 0 < gap < n_strips(layout) else NO_SLOT
    return layout.order[max(gap - 1, 0)], lower


@inlined
def _corners_at(
    corners: Floats,
    labels: Integers,
    upper: int,
    lower: int,
    j: int,
    before: int,
    wall: int,
    after: int,
) -> float:
    """Return the log weight of the strip's two corners left of column j.

    `before` and `after` are the kinds of segment on each side, and `wall` is 1 if they are two.
    """
    total = corners[corner(wall_before(labels, upper, j), before & 1, wall, after & 1)]
    if lower != NO_SLOT:
        total += corners[corner(wall, before >> 1, wall_before(labels, lower, j), after >> 1)]
    return total


@lean
def _log_sum_exp(logs: Floats, weights: Floats, n: int) -> float:
    """Return log Σ exp(logs[:n]), and leave the terms, up to a constant, in `weights`."""
    weights[:n] = 1.0
    return reweight(logs, weights, n)


@lean
def sum_over_strips(
    prior: BlockPrior, corners: Floats, layout: Layout, gap: int, forward: Forward
) -> float:
    """Return log Σ prior × likelihood over the ways to insert the spare at `gap`.

    The sum is relative to the tiling without the spare.
    """
    labels = layout.labels
    cumulative = layout.cumulative
    ending = forward.ending
    width = labels.shape[1]
    upper, lower = _neighbours(layout, gap)
    origin = spare_slot(layout) * (width + 1)
    earliest = 0  # no new block can reach back across one that passes through
    ending[:] = -np.inf
    for j in range(width):
        end = j + 1
        through = lower != NO_SLOT and labels[upper, j] == labels[lower, j]
        if through:
            earliest = end
        for kind in range(N_KINDS):
            if through != (kind == THROUGH) or (kind == FROM_BELOW and lower == NO_SLOT):
                continue
            source = lower if kind == FROM_BELOW else upper
            can_begin = kind == NEW_BLOCK or j == 0 or wall_before(labels, source, j) == 1
            going_on = _corners_at(corners, labels, upper, lower, j, kind, 0, kind) if j else 0.0
            beginning = corners[BORDER + (kind & 1)]
            if lower != NO_SLOT:
                beginning += corners[BORDER + (kind >> 1)]
            if j and can_begin:
                for before in range(N_KINDS):
                    joint = _corners_at(corners, labels, upper, lower, j, before, 1, kind)
                    forward.logs[before] = ending[j, before] + joint
                beginning = _log_sum_exp(forward.logs, forward.weights, N_KINDS)

            if kind == NEW_BLOCK:
                under_way = forward.open_new_block
                for start in range(earliest, end):
                    under_way[start] = beginning if start == j else under_way[start] + going_on
                    likelihood = log_marginal_with(
                        prior, cumulative, origin + end, cumulative, origin + start, -1.0
                    )
                    forward.new_block[end, start - earliest] = under_way[start] + likelihood
                terms = forward.new_block[end]
                ending[end, kind] = _log_sum_exp(terms, forward.weights, end - earliest)
                forward.starts[end, kind] = earliest
                continue

            if can_begin:
                forward.open_weight[kind] = beginning
                forward.open_start[kind] = j
            else:
                forward.open_weight[kind] += going_on
            if end == width or wall_before(labels, source, end):
                start = forward.open_start[kind]
                block = labels[source, j]
                difference(forward.segment, cumulative, origin + start, origin + end)
                grown = log_marginal_with(prior, layout.blocks, block, forward.segment, 0, 1.0)
                ending[end, kind] = forward.open_weight[kind] + grown - layout.log_marginals[block]
                forward.starts[end, kind] = start
    without = log_transition(corners, labels, upper, lower) if lower != NO_SLOT else 0.0
    return _log_sum_exp(ending[width], forward.weights, N_KINDS) - without


@lean
def sample_strip(
    corners: Floats, layout: Layout, gap: int, forward: Forward, rng: np.random.Generator
) -> None:
    """Draw the spare's labels, from the tables that `sum_over_strips` has just filled."""
    labels = layout.labels
    upper, lower = _neighbours(layout, gap)
    width = labels.shape[1]
    end = width
    kind = THROUGH  # of the segment to the right; not read until there is one
    while end > 0:
        for before in range(N_KINDS):
            forward.logs[before] = forward.ending[end, before]
            if end < width:
                joint = _corners_at(corners, labels, upper, lower, end, before, 1, kind)
                forward.logs[before] += joint
        _log_sum_exp(forward.logs, forward.weights, N_KINDS)
        kind = weighted_index(rng, forward.weights, N_KINDS)
        start = forward.starts[end, kind]
        label = labels[lower if kind == FROM_BELOW else upper, end - 1]
        if kind == NEW_BLOCK:
            _log_sum_exp(forward.new_block[end], forward.weights, end - start)
            start += weighted_index(rng, forward.weights, end - start)
            label = layout.in_use[BLOCKS]
            layout.in_use[BLOCKS] += 1
        labels[spare_slot(layout), start:end] = label
        end = start
