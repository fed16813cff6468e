"""The infinite relational model: a Chinese restaurant for the rows, and one for the columns.

The sampler is collapsed Gibbs on lines, with splits and merges of groups. Each side's
concentration α has an exponential prior. One network has a sampler of its own, in `network`.
"""

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import kernel, subroutine
from ..acceptance import count_move, count_moves, new_counts
from ..arrangement import Arrangement
from ..blocks import add_strip, line_statistics
from ..cells import Cells, Lines
from ..choices import index_of, random_index, reweight, weighted_index
from ..hyperparameters import update_hyperparameters
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import strip_log_marginal
from ..sample import Sample
from ..split_merge import log_split_odds, propose_split_merge, random_pair
from .base import MAX_GROUPS, BlockModel, Sampler
from .given_rates import drawn_weights, facing, reassign_given
from .network import MANY_NODES, NetworkSampler
from .restaurant import Move, close_gaps, group_sizes, sample_concentration

ALPHA_MEAN = 2.0  # at 1, a matrix of many small groups gets too few, and predicts worse
SPLIT_MERGES = 4  # proposals a side and sweep; most merges are refused at a glance
MANY_LINES = 1_000  # with more on a side, and few cells in each, lines move given the blocks' rates
FEW_CELLS = 500
N_VISITED = 500  # of that many lines, by a collapsed sweep


class IrmSampler:
    """Each row's and column's group. `parameters` holds the two sides' α."""

    inner_prior: BlockPrior | None = None

    def __init__(self, start: Sample, cells: Cells, rng: np.random.Generator) -> None:
        self.sides = (start.arrangement.rows.copy(), start.arrangement.columns.copy())
        self.parameters = np.ones(2)
        self.move_counts = new_counts(Move)
        self.given_rates = moves_given_rates(cells)
        self.n_visited = N_VISITED if self.given_rates else max(cells.shape)

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        sides = self.sides
        counts = self.move_counts
        for _ in range(sweeps if self.given_rates else 0):
            weights = drawn_weights(Sample.of(self.arrangement, cells, prior), False, rng)
            for axis, lines in enumerate(cells.lines):
                along = facing(weights, (axis,))
                across = sides[1 - axis]
                reassign_given(
                    prior, (lines, lines), along, sides[axis], across, False, counts, rng
                )
        collapsed = 1 if self.given_rates else sweeps
        alphas = self.parameters
        _sweep(prior, cells.lines, sides, alphas, counts, rng, collapsed, self.n_visited, learn)

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.grid(*self.sides)


def moves_given_rates(cells: Cells) -> bool:
    """Return whether the lines are so many that most of their moves are made given the rates."""
    n_lines = max(cells.shape)
    if cells.one_partition:
        return n_lines > MANY_NODES
    return n_lines > MANY_LINES and len(cells.listed.values) < FEW_CELLS * n_lines


def _new_sampler(start: Sample, cells: Cells, rng: np.random.Generator) -> Sampler:
    return (NetworkSampler if cells.one_partition else IrmSampler)(start, cells, rng)


MODEL = BlockModel(
    title="IRM", starts_from=None, new_sampler=_new_sampler, moves=Move, fits_networks=True
)


@kernel
def _sweep(
    prior: BlockPrior,
    lines: tuple[Lines, Lines],
    sides: tuple[Integers, Integers],
    alphas: Floats,
    counts: Integers,
    rng: np.random.Generator,
    sweeps: int,
    n_visited: int,
    learn: bool,
) -> None:
    for turn in range(2 * sweeps):
        axis = turn % 2
        groups = sides[axis]
        alpha = alphas[axis]
        width = sides[1 - axis].max() + 1
        by_line = line_statistics(prior, lines[axis], sides[1 - axis], width, False)
        capacity = min(len(groups), MAX_GROUPS)
        sizes = group_sizes(groups, capacity)
        blocks = np.zeros((capacity * width, prior.n_statistics))
        for i in range(len(groups)):
            add_strip(blocks, groups[i], by_line, i, width, 1.0)
        for _ in range(SPLIT_MERGES if len(groups) > 1 else 0):
            _split_or_merge(prior, by_line, blocks, groups, sizes, alpha, counts, rng)
        every = (len(groups) + n_visited - 1) // n_visited
        _reassign_lines(prior, by_line, blocks, groups, sizes, alpha, every, counts, rng)
        n_groups = close_gaps(groups, sizes)
        if learn:
            alphas[axis] = sample_concentration(
                alpha, ALPHA_MEAN, n_groups, len(groups), counts, rng
            )
            in_use = _blocks_in_use(blocks, sizes, n_groups)
            accepted, proposed = update_hyperparameters(prior, in_use, rng)
            count_moves(counts, Move.HYPERPARAMETER, accepted, proposed)


@subroutine
def _reassign_lines(
    prior: BlockPrior,
    by_line: Floats,
    blocks: Floats,
    groups: Integers,
    sizes: Integers,
    alpha: float,
    every: int,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Draw the group of one line in `every`, given all the others.

    A group's probability is its size, or α for a new one, times the line's predictive likelihood.
    """
    capacity = len(sizes)
    width = len(blocks) // capacity
    n_used = groups.max() + 1
    log_marginals = np.zeros(capacity)
    for k in range(n_used):
        log_marginals[k] = strip_log_marginal(prior, blocks, k, blocks, k, width, 0.0)

    changed = np.empty(capacity)  # each group's log marginal if the line joins it, or leaves
    log_predictive = np.zeros(capacity)
    weights = np.empty(capacity)
    for i in range(random_index(rng, every), len(groups), every):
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
        stays_alone = sizes[old] + sizes[new] == 0
        count_move(counts, Move.REASSIGN_LINE, new != old and not stays_alone)
        if new != old:
            add_strip(blocks, old, by_line, i, width, -1.0)
            add_strip(blocks, new, by_line, i, width, 1.0)
            groups[i] = new
            log_marginals[old] = changed[old]
            log_marginals[new] = changed[new]
            n_used = max(n_used, new + 1)
        sizes[new] += 1


@subroutine
def _blocks_in_use(blocks: Floats, sizes: Integers, n_groups: int) -> Floats:
    """Return the blocks of the groups that are not empty."""
    width = len(blocks) // len(sizes)
    kept = np.zeros((n_groups * width, blocks.shape[1]))
    n_kept = 0
    for k in range(len(sizes)):
        if sizes[k]:
            add_strip(kept, n_kept, blocks, k, width, 1.0)
            n_kept += 1
    return kept


@subroutine
def _split_or_merge(
    prior: BlockPrior,
    by_line: Floats,
    blocks: Floats,
    groups: Integers,
    sizes: Integers,
    alpha: float,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to split the group of two random lines, or to merge their groups."""
    width = len(blocks) // len(sizes)
    one, other = random_pair(rng, len(groups))
    first = groups[one]
    second = groups[other]
    splitting = first == second
    target = index_of(sizes, 0) if splitting else first
    if target < 0:
        return
    threshold = -rng.standard_exponential()
    if not splitting:
        # The chance of the allocation back only lowers the ratio, so it is seldom needed.
        for_merge = -log_split_odds(alpha, sizes[first], sizes[second])
        for k, weight, sign in ((first, 1.0, 1.0), (first, 0.0, -1.0), (second, 0.0, -1.0)):
            for_merge += sign * strip_log_marginal(prior, blocks, k, blocks, second, width, weight)
        if for_merge < threshold:
            count_move(counts, Move.MERGE_GROUPS, False)
            return

    proposal = propose_split_merge(prior, by_line, groups, width, one, other, rng)
    for_split = log_split_odds(alpha, proposal.n_staying, len(proposal.movers))
    for_split += proposal.log_gain - proposal.log_proposal
    accepted = (for_split if splitting else -for_split) >= threshold
    count_move(counts, Move.SPLIT_GROUP if splitting else Move.MERGE_GROUPS, accepted)
    if accepted:
        for i in proposal.movers:
            add_strip(blocks, second, by_line, i, width, -1.0)
            add_strip(blocks, target, by_line, i, width, 1.0)
            groups[i] = target
        sizes[second] -= len(proposal.movers)
        sizes[target] += len(proposal.movers)
