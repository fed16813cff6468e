"""The infinite relational model: a Chinese restaurant for the rows, and one for the columns.

The sampler is collapsed Gibbs on lines, with splits and merges of groups. Each side's
concentration α has an Exp(1) prior.
"""

import math
from enum import Enum

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import kernel, subroutine
from ..acceptance import count_move, count_moves, new_counts
from ..arrangement import Arrangement
from ..blocks import add_strip, line_statistics
from ..cells import Cells, Lines
from ..choices import accept, reweight, weighted_index
from ..hyperparameters import update_hyperparameters
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import strip_log_marginal
from ..sample import Sample
from ..split_merge import propose_split_merge
from .base import MAX_GROUPS, BlockModel

SPLIT_MERGES = 2  # proposals a side and sweep


class Move(Enum):
    REASSIGN_LINE = 0
    SPLIT_GROUP = 1
    MERGE_GROUPS = 2
    CONCENTRATION = 3
    HYPERPARAMETER = 4


class IrmSampler:
    """Each row's and column's group. `parameters` holds the two sides' α."""

    def __init__(self, start: Sample, cells: Cells, rng: np.random.Generator) -> None:
        self.sides = (start.arrangement.rows.copy(), start.arrangement.columns.copy())
        self.parameters = np.ones(2)
        self.move_counts = new_counts(Move)

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        _sweep(
            prior, cells.lines, self.sides, self.parameters, self.move_counts, rng, sweeps, learn
        )

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.grid(*self.sides)


MODEL = BlockModel(title="IRM", starts_from=None, new_sampler=IrmSampler, moves=Move)


@kernel
def _sweep(
    prior: BlockPrior,
    lines: tuple[Lines, Lines],
    sides: tuple[Integers, Integers],
    alphas: Floats,
    counts: Integers,
    rng: np.random.Generator,
    sweeps: int,
    learn: bool,
) -> None:
    for turn in range(2 * sweeps):
        axis = turn % 2
        groups = sides[axis]
        width = sides[1 - axis].max() + 1
        by_line = line_statistics(prior, lines[axis], sides[1 - axis], width, False)
        for _ in range(SPLIT_MERGES if len(groups) > 1 else 0):
            _split_or_merge(prior, by_line, groups, width, alphas[axis], counts, rng)
        blocks = _reassign_lines(prior, by_line, groups, width, alphas[axis], counts, rng)
        if learn:
            n_groups = len(blocks) // width
            alphas[axis] = _sample_concentration(alphas[axis], n_groups, len(groups), counts, rng)
        if learn and axis == 1:
            accepted, proposed = update_hyperparameters(prior, blocks, rng)
            count_moves(counts, Move.HYPERPARAMETER, accepted, proposed)


@subroutine
def _reassign_lines(
    prior: BlockPrior,
    by_line: Floats,
    groups: Integers,
    width: int,
    alpha: float,
    counts: Integers,
    rng: np.random.Generator,
) -> Floats:
    """Draw each line's group given all the others, and return the blocks' statistics.

    A group's probability is its size, or α for a new one, times the line's predictive likelihood.
    """
    capacity = min(len(groups), MAX_GROUPS)
    n_used = groups.max() + 1
    blocks = np.zeros((capacity * width, prior.n_statistics))
    sizes = np.zeros(capacity, np.int64)
    for i in range(len(groups)):
        add_strip(blocks, groups[i], by_line, i, width, 1.0)
        sizes[groups[i]] += 1
    log_marginals = np.zeros(capacity)
    for k in range(n_used):
        log_marginals[k] = strip_log_marginal(prior, blocks, k, blocks, k, width, 0.0)

    changed = np.empty(capacity)  # each group's log marginal if the line joins it, or leaves
    log_predictive = np.zeros(capacity)
    weights = np.empty(capacity)
    n_moved = 0
    for i in range(len(groups)):
        old = groups[i]
        sizes[old] -= 1
        n_options = min(n_used + 1, capacity)
        offered_new = False
        for k in range(n_options):
            weights[k] = sizes[k] if sizes[k] or offered_new else alpha
            offered_new |= sizes[k] == 0
            if weights[k] > 0 or k == old:
                sign = -1.0 if k == old else 1.0
                changed[k] = strip_log_marginal(prior, blocks, k, by_line, i, width, sign)
                log_predictive[k] = sign * (changed[k] - log_marginals[k])
        reweight(log_predictive, weights, n_options)
        new = weighted_index(rng, weights, n_options)
        if new != old:
            n_moved += sizes[old] + sizes[new] > 0  # a line that stays alone has not moved
            add_strip(blocks, old, by_line, i, width, -1.0)
            add_strip(blocks, new, by_line, i, width, 1.0)
            groups[i] = new
            log_marginals[old] = changed[old]
            log_marginals[new] = changed[new]
            n_used = max(n_used, new + 1)
        sizes[new] += 1
    count_moves(counts, Move.REASSIGN_LINE, n_moved, len(groups))
    return _drop_empty_groups(blocks, sizes, groups, width)


@subroutine
def _drop_empty_groups(blocks: Floats, sizes: Integers, groups: Integers, width: int) -> Floats:
    """Renumber `groups` without gaps, and return the blocks of those that are left."""
    number = np.cumsum(sizes > 0) - 1
    kept = np.zeros((np.count_nonzero(sizes) * width, blocks.shape[1]))
    for k in range(len(sizes)):
        if sizes[k]:
            add_strip(kept, number[k], blocks, k, width, 1.0)
    for i in range(len(groups)):
        groups[i] = number[groups[i]]
    return kept


@subroutine
def _split_or_merge(
    prior: BlockPrior,
    by_line: Floats,
    groups: Integers,
    width: int,
    alpha: float,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try one split or merge. A split into a and b lines has prior odds α Γ(a) Γ(b) / Γ(a + b)."""
    proposal = propose_split_merge(prior, by_line, groups, width, rng)
    splitting = proposal.first == proposal.second
    taken = np.zeros(MAX_GROUPS + 1, np.bool_)
    for group in groups:
        taken[group] = True
    target = int(np.argmin(taken)) if splitting else proposal.first
    a = proposal.n_staying
    b = len(proposal.movers)
    log_prior_odds = math.log(alpha) + math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    for_split = log_prior_odds + proposal.log_gain - proposal.log_proposal
    accepted = target < MAX_GROUPS and accept(rng, for_split if splitting else -for_split)
    count_move(counts, Move.SPLIT_GROUP if splitting else Move.MERGE_GROUPS, accepted)
    if accepted:
        for i in proposal.movers:
            groups[i] = target


@subroutine
def _sample_concentration(
    alpha: float, k: int, n: int, counts: Integers, rng: np.random.Generator
) -> float:
    """Return α after a Metropolis step on its logarithm: p(α) ∝ e^{−α} α^K Γ(α) / Γ(α + n)."""
    step = 0.7 * rng.standard_normal()
    new = alpha * math.exp(step)
    gammas = math.lgamma(new) - math.lgamma(new + n) - math.lgamma(alpha) + math.lgamma(alpha + n)
    accepted = accept(rng, (k + 1) * step - new + alpha + gammas)
    count_move(counts, Move.CONCENTRATION, accepted)
    return new if accepted else alpha
