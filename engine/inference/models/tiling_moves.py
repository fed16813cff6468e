"""The tiling sampler's moves on lines, strips and blocks. Each works on one side, as rows."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ..acceptance import count_move
from ..blocks import add, difference
from ..choices import accept, index_of, random_index, reweight, weighted_index
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal, log_marginal_with
from ..split_merge import propose_split_merge, random_pair
from .base import MAX_PIECES
from .tiling_layout import (
    BLOCKS,
    NO_GAP,
    Layout,
    add_line,
    add_to_blocks,
    add_to_slot,
    insert_spare,
    log_stick_prior,
    n_strips,
    remove_strip,
    spare_slot,
)
from .tiling_prior import log_transition
from .tiling_strip import Forward, sample_strip, sum_over_strips

BESIDE = 0.7  # the share of the splits that put the new strip beside the old one


class Move(Enum):
    REASSIGN_LINE = 0
    ISOLATE_LINE = 1
    ABSORB_LINE = 2
    INSERT_EMPTY_STRIP = 3
    DELETE_EMPTY_STRIP = 4
    SPLIT_STRIP = 5
    MERGE_STRIPS = 6
    MOVE_STRIP = 7
    SPLIT_BLOCK = 8
    MERGE_BLOCKS = 9
    BETA = 10
    P = 11
    HYPERPARAMETER = 12


class Side(NamedTuple):
    """The side that is being worked on, and what is fixed meanwhile."""

    pieces: Integers  # each line's slot
    by_line: Floats  # each line's statistics, cumulative over the other side's pieces
    beta: float
    corners: Floats  # their log weights


class LineWeights(NamedTuple):
    """Where one line might go."""

    log_likelihood: Floats  # [position] of joining that strip
    probability: Floats  # [position] of joining it, a priori
    block_gain: Floats  # scratch, [j]: the log likelihood of joining the block that starts at j
    block_end: Integers  # scratch, [j]: where that block ends
    segment: Floats  # scratch: one row of statistics


@lean
def _weigh_strips(
    prior: BlockPrior, layout: Layout, side: Side, i: int, weights: LineWeights
) -> None:
    """Fill `weights` for line i, which is in no strip.

    Its prior probability of piece k is E[s_k | the other lines] =
    (1 + n_k)/(1 + β + n_{≥k}) · Π_{l<k} (β + n_{>l})/(1 + β + n_{≥l}).
    """
    labels = layout.labels
    width = labels.shape[1]
    origin = i * (width + 1)
    later = len(side.pieces) - 1
    per_line = 1 / (side.beta + later)
    for k in range(n_strips(layout)):
        slot = layout.order[k]
        total = 0.0
        j = 0
        while j < width:
            block = labels[slot, j]
            if k == 0 or labels[layout.order[k - 1], j] != block:  # else its gain and end are known
                end = j + 1
                while end < width and labels[slot, end] == block:
                    end += 1
                difference(weights.segment, side.by_line, origin + j, origin + end)
                joined = log_marginal_with(prior, layout.blocks, block, weights.segment, 0, 1.0)
                weights.block_gain[j] = joined - layout.log_marginals[block]
                weights.block_end[j] = end
            total += weights.block_gain[j]
            j = weights.block_end[j]
        per_line *= (side.beta + later) / (side.beta + later + 1)
        weights.log_likelihood[k] = total
        weights.probability[k] = (layout.sizes[slot] + 1) * per_line
        later -= layout.sizes[slot]


@lean
def reassign_lines(
    prior: BlockPrior,
    layout: Layout,
    side: Side,
    weights: LineWeights,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Draw each line's strip given all the others."""
    height = n_strips(layout)
    last = layout.order[height - 1]
    for i in range(len(side.pieces)):
        old = side.pieces[i]
        if old == last and layout.sizes[last] == 1:  # the last piece must stay occupied
            continue
        add_line(prior, layout, old, side.by_line, i, -1)
        _weigh_strips(prior, layout, side, i, weights)
        reweight(weights.log_likelihood, weights.probability, height)
        new = layout.order[weighted_index(rng, weights.probability, height)]
        add_line(prior, layout, new, side.by_line, i, 1)
        side.pieces[i] = new
        count_move(counts, Move.REASSIGN_LINE, new != old)


@inlined
def _log_insertion(
    prior: BlockPrior, layout: Layout, side: Side, gap: int, forward: Forward
) -> float:
    """Return the log weight of the spare at `gap`: the stick's prior and the sum over walls."""
    stick = log_stick_prior(layout, side.beta, gap)
    return stick + sum_over_strips(prior, side.corners, layout, gap, forward)


@lean
def move_strip(
    prior: BlockPrior,
    layout: Layout,
    side: Side,
    forward: Forward,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to move a strip by one place, or to any. Either way, draw its walls afresh."""
    height = n_strips(layout)
    old = random_index(rng, height)
    if random_index(rng, 2):
        new = random_index(rng, height)
    else:
        new = (old + 2 * random_index(rng, 2) - 1) % height
    remove_strip(prior, layout, old)
    there = _log_insertion(prior, layout, side, new, forward)
    here = _log_insertion(prior, layout, side, old, forward)
    accepted = accept(rng, there - here)
    if new != old:
        count_move(counts, Move.MOVE_STRIP, accepted)
    if accepted:
        sum_over_strips(prior, side.corners, layout, new, forward)
    gap = new if accepted else old
    sample_strip(side.corners, layout, gap, forward, rng)
    insert_spare(prior, layout, gap)


@lean
def insert_or_delete_empty_strip(
    prior: BlockPrior,
    layout: Layout,
    side: Side,
    forward: Forward,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to insert an empty piece before the last, or to delete one."""
    deleting = random_index(rng, 2) == 1
    gap = random_index(rng, n_strips(layout) - deleting)
    if deleting:
        if layout.sizes[layout.order[gap]] > 0:
            return
        remove_strip(prior, layout, gap)
    elif n_strips(layout) == MAX_PIECES:
        return
    for_strip = _log_insertion(prior, layout, side, gap, forward)
    for_strip -= log_stick_prior(layout, side.beta, NO_GAP)
    accepted = accept(rng, -for_strip if deleting else for_strip)
    count_move(counts, Move.DELETE_EMPTY_STRIP if deleting else Move.INSERT_EMPTY_STRIP, accepted)
    if accepted != deleting:
        sample_strip(side.corners, layout, gap, forward, rng)
        insert_spare(prior, layout, gap)


@lean
def isolate_or_absorb_line(
    prior: BlockPrior,
    layout: Layout,
    side: Side,
    forward: Forward,
    weights: LineWeights,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to give a random line a strip of its own at a random gap, or to end the one it has."""
    pieces = side.pieces
    i = random_index(rng, len(pieces))
    alone = layout.sizes[pieces[i]] == 1
    gap = random_index(rng, n_strips(layout) + 1)
    if len(pieces) == 1 or (not alone and n_strips(layout) == MAX_PIECES):
        return
    if alone:
        gap = index_of(layout.order, pieces[i])
        remove_strip(prior, layout, gap)
    else:
        add_line(prior, layout, pieces[i], side.by_line, i, -1)
        add_to_slot(layout, spare_slot(layout), side.by_line, i, 1, 1)

    # Either way, the line is now alone in the spare.
    height = n_strips(layout)
    spare = spare_slot(layout)
    _weigh_strips(prior, layout, side, i, weights)
    for k in range(height):
        weights.probability[k] *= layout.sizes[layout.order[k]] > 0
    joining = reweight(weights.log_likelihood, weights.probability, height)
    joining += log_stick_prior(layout, side.beta, NO_GAP)
    for_own = _log_insertion(prior, layout, side, gap, forward) + math.log(height + 1) - joining
    accepted = accept(rng, -for_own if alone else for_own)
    count_move(counts, Move.ABSORB_LINE if alone else Move.ISOLATE_LINE, accepted)
    if accepted != alone:
        sample_strip(side.corners, layout, gap, forward, rng)
        insert_spare(prior, layout, gap)
        pieces[i] = spare
    else:
        add_to_slot(layout, spare, side.by_line, i, -1, 1)
        pieces[i] = layout.order[weighted_index(rng, weights.probability, height)]
        add_line(prior, layout, pieces[i], side.by_line, i, 1)


@subroutine
def split_or_merge_strips(
    prior: BlockPrior,
    layout: Layout,
    side: Side,
    by_piece: Floats,
    forward: Forward,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to move part of a strip's lines to a new strip, or to merge two strips.

    Without this, a group that has come to lie in two places would stay there. The new strip is
    mostly put beside the old one, since only there can the two go on sharing their blocks.
    """
    one, other = random_pair(rng, len(side.pieces))
    width = layout.labels.shape[1]
    proposal = propose_split_merge(prior, by_piece, side.pieces, width, one, other, rng)
    first = proposal.first
    n_movers = len(proposal.movers)
    splitting = first == proposal.second
    gap = random_index(rng, n_strips(layout) + 1)
    if rng.random() < BESIDE:
        gap = index_of(layout.order, first) + random_index(rng, 2)
    if splitting and n_strips(layout) == MAX_PIECES:
        return
    if splitting:
        for i in proposal.movers:
            add_line(prior, layout, first, side.by_line, i, -1)
            add_to_slot(layout, spare_slot(layout), side.by_line, i, 1, 1)
    else:
        gap = index_of(layout.order, proposal.second)
        remove_strip(prior, layout, gap)

    # Either way, the movers are now in the spare. Weigh them there, and then in the first strip.
    spare = spare_slot(layout)
    as_two = _log_insertion(prior, layout, side, gap, forward) + layout.log_marginals.sum()
    is_beside = 0 <= gap - index_of(layout.order, first) <= 1
    as_two -= math.log((1 - BESIDE) / (n_strips(layout) + 1) + is_beside * BESIDE / 2)
    add_to_blocks(prior, layout, first, layout.cumulative, spare, 1)
    add_to_slot(layout, first, layout.cumulative, spare, 1, n_movers)
    as_one = log_stick_prior(layout, side.beta, NO_GAP) + layout.log_marginals.sum()
    for_split = as_two - (as_one + proposal.log_proposal)
    accepted = accept(rng, for_split if splitting else -for_split)
    count_move(counts, Move.SPLIT_STRIP if splitting else Move.MERGE_STRIPS, accepted)

    ends_as_two = accepted == splitting
    if ends_as_two:
        add_to_blocks(prior, layout, first, layout.cumulative, spare, -1)
        add_to_slot(layout, first, layout.cumulative, spare, -1, n_movers)
        sample_strip(side.corners, layout, gap, forward, rng)
        insert_spare(prior, layout, gap)
    else:
        add_to_slot(layout, spare, layout.cumulative, spare, -1, n_movers)
    for i in proposal.movers:
        side.pieces[i] = spare if ends_as_two else first


@lean
def split_or_merge_blocks(
    prior: BlockPrior,
    layout: Layout,
    corners: Floats,
    part: Floats,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """At a random spot between two strips, try to cut the block, or to join two of equal width."""
    labels = layout.labels
    order = layout.order
    blocks = layout.blocks
    width = labels.shape[1]
    top = 1 + random_index(rng, n_strips(layout) - 1)
    upper = order[top - 1]
    lower = order[top]
    start = random_index(rng, width)
    end = start + 1
    above = labels[upper, start]
    below = labels[lower, start]
    while start > 0 and (labels[upper, start - 1] == above or labels[lower, start - 1] == below):
        start -= 1
    while end < width and (labels[upper, end] == above or labels[lower, end] == below):
        end += 1
    for j in (start, end - 1):
        if labels[upper, j] != above or labels[lower, j] != below:
            return

    # The part of the lower block from here down goes to a new block, or to the upper one.
    part[:] = 0.0
    bottom = top
    while bottom < n_strips(layout) and labels[order[bottom], start] == below:
        add(part, 0, layout.cumulative, order[bottom] * (width + 1) + end, 1.0)
        add(part, 0, layout.cumulative, order[bottom] * (width + 1) + start, -1.0)
        bottom += 1
    splitting = above == below
    target = layout.in_use[BLOCKS] if splitting else above
    log_ratio = (
        log_marginal_with(prior, blocks, below, part, 0, -1.0)
        - layout.log_marginals[below]
        + log_marginal_with(prior, blocks, target, part, 0, 1.0)
        - layout.log_marginals[target]
        - log_transition(corners, labels, upper, lower)
    )
    labels[lower, start:end] = target
    accepted = accept(rng, log_ratio + log_transition(corners, labels, upper, lower))
    count_move(counts, Move.SPLIT_BLOCK if splitting else Move.MERGE_BLOCKS, accepted)
    if not accepted:
        labels[lower, start:end] = below
        return
    for k in range(top, bottom):
        labels[order[k], start:end] = target
    add(blocks, below, part, 0, -1.0)
    add(blocks, target, part, 0, 1.0)
    layout.log_marginals[below] = log_marginal(prior, blocks, below)
    layout.log_marginals[target] = log_marginal(prior, blocks, target)
    layout.in_use[BLOCKS] += splitting
