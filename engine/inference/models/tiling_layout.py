"""A tiling laid out for editing, strip by strip, with its blocks' statistics kept up to date.

A strip is one row of the tiling: a piece of the stick, and the lines that fall on it. It is stored
in a slot, which keeps its place in memory while the strips are reordered. The first slot that is
not in use is the spare, in which a move builds the strip that it may insert.
"""

import math
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ..blocks import add
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal

STRIPS, BLOCKS = range(2)  # places in `Layout.in_use`
NO_GAP = -1


class Layout(NamedTuple):
    """The tiling sampler's state while it works on one side."""

    labels: Integers  # [slot, j] is the block in column j
    order: Integers  # the slots from top to bottom, then the free ones
    sizes: Integers  # the lines in each slot
    cumulative: Floats  # row slot·(width + 1) + j: the slot's statistics left of column j
    blocks: Floats  # each block's statistics
    log_marginals: Floats  # of each block
    in_use: Integers  # how many strips there are, and how many block numbers are taken


@inlined
def n_strips(layout: Layout) -> int:
    return layout.in_use[STRIPS]


@inlined
def spare_slot(layout: Layout) -> int:
    return layout.order[layout.in_use[STRIPS]]


@subroutine
def build_layout(
    prior: BlockPrior, by_line: Floats, pieces: Integers, tiling: Integers, n_free: int
) -> Layout:
    """Lay a tiling out, with some free slots. From here on, `pieces` names each line's slot."""
    height, width = tiling.shape
    n_slots = height + n_free
    max_blocks = 4 * n_slots * (width + 1)
    layout = Layout(
        labels=np.zeros((n_slots, width), np.int32),
        order=np.arange(n_slots),
        sizes=np.zeros(n_slots, np.int64),
        cumulative=np.zeros((n_slots * (width + 1), prior.n_statistics)),
        blocks=np.zeros((max_blocks, prior.n_statistics)),
        log_marginals=np.zeros(max_blocks),
        in_use=np.array([height, tiling.max() + 1]),
    )
    for slot in range(height):
        for j in range(width):
            layout.labels[slot, j] = tiling[slot, j]
    for i in range(len(pieces)):
        add_to_slot(layout, pieces[i], by_line, i, 1, 1)
    for slot in range(height):
        add_to_blocks(prior, layout, slot, layout.cumulative, slot, 1)
    return layout


@subroutine
def transposed_tiling(layout: Layout, pieces: Integers) -> tuple[Integers, Floats]:
    """Return the tiling, transposed and renumbered, and its blocks' statistics.

    `pieces` goes back from naming slots to naming positions.
    """
    width = layout.labels.shape[1]
    tiling = np.empty((width, n_strips(layout)), np.int32)
    blocks = np.zeros((layout.in_use[BLOCKS], layout.blocks.shape[1]))
    number = np.full(len(blocks), -1)
    position = np.zeros(len(layout.order), np.int64)
    n_blocks = 0
    for k in range(n_strips(layout)):
        slot = layout.order[k]
        position[slot] = k
        for j in range(width):
            block = layout.labels[slot, j]
            if number[block] < 0:
                add(blocks, n_blocks, layout.blocks, block, 1.0)
                number[block] = n_blocks
                n_blocks += 1
            tiling[j, k] = number[block]
    for i in range(len(pieces)):
        pieces[i] = position[pieces[i]]
    return tiling, blocks[:n_blocks]


@lean
def add_to_slot(layout: Layout, slot: int, source: Floats, i: int, sign: int, n_lines: int) -> None:
    """Add `sign` × strip i of some cumulative statistics to a slot, but not to its blocks."""
    stride = layout.labels.shape[1] + 1
    for j in range(stride):
        add(layout.cumulative, slot * stride + j, source, i * stride + j, float(sign))
    layout.sizes[slot] += sign * n_lines


@lean
def add_to_blocks(
    prior: BlockPrior, layout: Layout, slot: int, source: Floats, i: int, sign: int
) -> None:
    """Add `sign` × strip i of some cumulative statistics to the blocks that cross a slot."""
    width = layout.labels.shape[1]
    start = 0
    for j in range(1, width + 1):
        block = layout.labels[slot, start]
        if j == width or layout.labels[slot, j] != block:
            add(layout.blocks, block, source, i * (width + 1) + j, float(sign))
            add(layout.blocks, block, source, i * (width + 1) + start, -float(sign))
            layout.log_marginals[block] = log_marginal(prior, layout.blocks, block)
            start = j


@inlined
def add_line(
    prior: BlockPrior, layout: Layout, slot: int, by_line: Floats, i: int, sign: int
) -> None:
    """Put line i into a strip and its blocks, or with a `sign` of −1 take it out."""
    add_to_slot(layout, slot, by_line, i, sign, 1)
    add_to_blocks(prior, layout, slot, by_line, i, sign)


@lean
def remove_strip(prior: BlockPrior, layout: Layout, position: int) -> None:
    """Take a strip out of the tiling. It becomes the spare, and keeps its labels and lines."""
    order = layout.order
    slot = order[position]
    add_to_blocks(prior, layout, slot, layout.cumulative, slot, -1)
    layout.in_use[STRIPS] -= 1
    for k in range(position, n_strips(layout)):
        order[k] = order[k + 1]
    order[n_strips(layout)] = slot


@lean
def insert_spare(prior: BlockPrior, layout: Layout, gap: int) -> None:
    """Put the spare into the tiling, with `gap` strips above it."""
    order = layout.order
    slot = spare_slot(layout)
    add_to_blocks(prior, layout, slot, layout.cumulative, slot, 1)
    for k in range(n_strips(layout), gap, -1):
        order[k] = order[k - 1]
    order[gap] = slot
    layout.in_use[STRIPS] += 1


@lean
def log_stick_prior(layout: Layout, beta: float, gap: int) -> float:
    """Return the log probability that the lines fall on their pieces, the stick integrated out.

    That is Π B(1 + n_k, β + n_{>k}) / B(1, β) = β^K Π n_k! / (β + n_{≥k}) · Γ(β) / Γ(β + n), or 0
    if the last piece is empty. The spare counts as inserted at `gap`, unless that is `NO_GAP`.
    """
    total = 0.0
    later = 0
    for k in range(n_strips(layout) - (gap == NO_GAP), -1, -1):
        if k == gap:
            size = layout.sizes[spare_slot(layout)]
        else:
            size = layout.sizes[layout.order[k if gap == NO_GAP or k < gap else k - 1]]
        later += size
        if later == 0:
            return -math.inf
        total += math.lgamma(size + 1.0) - math.log1p(later / beta)
    return total + math.lgamma(beta) - math.lgamma(beta + later)
