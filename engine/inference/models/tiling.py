"""The exchangeable tiling model (Nakano's R1), with its sticks integrated out.

The state is each line's piece, and the tiling up to the last occupied piece; empty pieces count.
One side is worked on at a time, as rows, and the tiling is transposed in between. Each side's β has
an Exp(1) prior, and p a uniform one.
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import kernel, lean, subroutine
from ..acceptance import count_move, count_moves, new_counts
from ..arrangement import Arrangement
from ..blocks import add, line_statistics
from ..cells import Cells, Lines
from ..choices import accept, random_index
from ..hyperparameters import update_hyperparameters
from ..likelihoods.base import BlockPrior
from ..merging import coarsened
from ..sample import Sample
from .base import MAX_PIECES, BlockModel
from .tiling_layout import (
    NO_GAP,
    Layout,
    build_layout,
    log_stick_prior,
    n_strips,
    transposed_tiling,
)
from .tiling_moves import (
    LineWeights,
    Move,
    Side,
    insert_or_delete_empty_strip,
    isolate_or_absorb_line,
    move_strip,
    reassign_lines,
    split_or_merge_blocks,
    split_or_merge_strips,
)
from .tiling_prior import corner_log_weights, log_tiling_prior
from .tiling_strip import new_forward

# Proposals a side and sweep.
BIRTH_DEATHS = 12
SPLIT_MERGES = 8
PARAMETER_STEPS = 3
FREE_SLOTS = 2 * BIRTH_DEATHS + SPLIT_MERGES + 1  # for every strip that they can add, and a spare

P = 2  # the place of p in the parameters, after each axis's β


class TilingSampler:
    """Each line's piece, and the pieces' tiling. `parameters` holds the two β, and p."""

    inner_prior: BlockPrior | None = None

    def __init__(self, start: Sample, cells: Cells, rng: np.random.Generator) -> None:
        """Start from a grid with like groups side by side, so that their blocks can merge."""
        grid = coarsened(start, cells, MAX_PIECES).in_order().arrangement
        self.sides = (grid.rows.copy(), grid.columns.copy())
        self.tiling = np.ascontiguousarray(grid.tiling, np.int32)
        self.parameters = np.array([1.0, 1.0, 0.5])
        self.move_counts = new_counts(Move)

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        self.tiling = _sweep(
            prior,
            cells.lines,
            self.sides,
            self.tiling,
            self.parameters,
            self.move_counts,
            rng,
            sweeps,
            learn,
        )

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement(*self.sides, self.tiling).simplified()


MODEL = BlockModel(title="Tiling", starts_from="irm", new_sampler=TilingSampler, moves=Move, cost=8)


@kernel
def _sweep(
    prior: BlockPrior,
    lines: tuple[Lines, Lines],
    sides: tuple[Integers, Integers],
    tiling: Integers,
    parameters: Floats,
    counts: Integers,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> Integers:
    for turn in range(2 * sweeps):
        axis = turn % 2
        width = tiling.shape[1]
        by_line = line_statistics(prior, lines[axis], sides[1 - axis], width, True)
        side = Side(sides[axis], by_line, parameters[axis], corner_log_weights(parameters[P]))
        layout = build_layout(prior, by_line, side.pieces, tiling, FREE_SLOTS)
        forward = new_forward(width, prior.n_statistics)
        weights = LineWeights(
            log_likelihood=np.empty(len(layout.order)),
            probability=np.empty(len(layout.order)),
            block_gain=np.empty(width),
            block_end=np.zeros(width, np.int64),
            segment=forward.segment,
        )
        by_piece = _differences(by_line, width)

        reassign_lines(prior, layout, side, weights, counts, rng)
        for _ in range(BIRTH_DEATHS):
            isolate_or_absorb_line(prior, layout, side, forward, weights, counts, rng)
            insert_or_delete_empty_strip(prior, layout, side, forward, counts, rng)
        for _ in range(SPLIT_MERGES if len(side.pieces) > 1 else 0):
            split_or_merge_strips(prior, layout, side, by_piece, forward, counts, rng)
        height = n_strips(layout)
        for _ in range(height if height > 1 else 0):
            move_strip(prior, layout, side, forward, counts, rng)
        for _ in range((height - 1) * (1 + width // 3)):
            split_or_merge_blocks(prior, layout, side.corners, forward.segment, counts, rng)

        for _ in range(PARAMETER_STEPS * learn):
            parameters[axis] = _sample_beta(layout, parameters[axis], counts, rng)
        tiling, blocks = transposed_tiling(layout, side.pieces)
        for _ in range(PARAMETER_STEPS * learn):
            parameters[P] = _sample_p(tiling, parameters[P], counts, rng)
        if learn and axis == 1:
            accepted, proposed = update_hyperparameters(prior, blocks, rng)
            count_moves(counts, Move.HYPERPARAMETER, accepted, proposed)
    return tiling


@subroutine
def _differences(cumulative: Floats, width: int) -> Floats:
    """Turn strips of `width + 1` cumulative statistics into strips of `width` plain ones."""
    plain = np.zeros((len(cumulative) // (width + 1) * width, cumulative.shape[1]))
    for at in range(len(plain)):
        add(plain, at, cumulative, at + at // width + 1, 1.0)
        add(plain, at, cumulative, at + at // width, -1.0)
    return plain


@lean
def _sample_beta(layout: Layout, beta: float, counts: Integers, rng: np.random.Generator) -> float:
    """Return β after a Metropolis step on its logarithm."""
    step = 0.7 * rng.standard_normal()
    new = beta * math.exp(step)
    change = log_stick_prior(layout, new, NO_GAP) - log_stick_prior(layout, beta, NO_GAP)
    accepted = accept(rng, change + step - new + beta)
    count_move(counts, Move.BETA, accepted)
    return new if accepted else beta


@subroutine
def _sample_p(tiling: Integers, p: float, counts: Integers, rng: np.random.Generator) -> float:
    """Return p after a Metropolis step."""
    new = p + rng.standard_normal() * 0.3 ** (1 + random_index(rng, 2))
    accepted = 0 < new < 1 and accept(
        rng, log_tiling_prior(new, tiling) - log_tiling_prior(p, tiling)
    )
    count_move(counts, Move.P, accepted)
    return new if accepted else p
