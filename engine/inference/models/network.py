"""The infinite relational model of one network: a single Chinese restaurant for its nodes.

There is no diagonal, an undirected pair counts once, and the blocks within groups have
hyperparameters of their own.
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import kernel, lean, subroutine
from ..acceptance import count_move, count_moves, new_counts
from ..arrangement import Arrangement
from ..cells import Cells, Lines
from ..choices import accept, index_of, random_index, reweight, weighted_index
from ..hyperparameters import copy_prior, update_hyperparameters
from ..likelihoods.base import BlockPrior
from ..sample import Sample
from ..split_merge import log_sigmoid, log_split_odds, random_pair, shuffled_members
from .base import MAX_GROUPS
from .given_rates import drawn_weights, facing, reassign_given
from .network_blocks import (
    Network,
    blocks_in_use,
    build_network,
    load_strip,
    log_merge_gain,
    log_predictives,
    put_in,
    take_out,
)
from .restaurant import Move, close_gaps, sample_concentration

ALPHA_MEAN = 1.0  # of the concentration's exponential prior
MANY_NODES = 300  # with more, nodes move given the blocks' rates
SPLIT_MERGES_A_GROUP = 6  # of the start; most are merges, and are refused at a glance
FEW_SPLIT_MERGES = 8  # in a network of many nodes
BIRTH_DEATHS = 48  # proposals a collapsed sweep, in a network of many nodes
HYPER_UPDATES = 5
FREE_GROUPS = 2
MANY_CELLS = 100_000  # with more, the rates are so well known that one draw serves several sweeps


class NetworkSampler:
    """Each node's group. `parameters` holds α."""

    def __init__(self, start: Sample, cells: Cells, rng: np.random.Generator) -> None:
        self.groups = start.arrangement.rows.copy()
        self.inner_prior: BlockPrior | None = copy_prior(start.inner_prior or start.prior)
        self.parameters = np.ones(1)
        self.move_counts = new_counts(Move)
        self.given_rates = len(self.groups) > MANY_NODES
        many = SPLIT_MERGES_A_GROUP * len(start.arrangement.tiling)
        self.n_split_merges = FEW_SPLIT_MERGES if self.given_rates else many

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        assert self.inner_prior
        groups = self.groups
        counts = self.move_counts
        axes = (0,) if cells.undirected else (0, 1)
        for at in range(sweeps if self.given_rates else 0):
            if at == 0 or len(cells.listed.values) < MANY_CELLS:
                sample = Sample.of(self.arrangement, cells, prior, self.inner_prior)
                weights = facing(drawn_weights(sample, cells.undirected, rng), axes)
            reassign_given(prior, cells.lines, weights, groups, groups, True, counts, rng)
        for _ in range(1 if self.given_rates else sweeps):
            _sweep(
                prior,
                self.inner_prior,
                cells.lines,
                len(axes),
                groups,
                self.parameters,
                counts,
                rng,
                self.n_split_merges,
                self.given_rates,
                learn,
            )

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.grid(self.groups, self.groups)


@kernel
def _sweep(
    prior: BlockPrior,
    inner: BlockPrior,
    lines: tuple[Lines, Lines],
    n_directions: int,
    groups: Integers,
    alphas: Floats,
    counts: Integers,
    rng: np.random.Generator,
    n_split_merges: int,
    births_only: bool,
    learn: bool,
) -> None:
    """Try splits and merges; then move every node, or with `births_only` a few in or out of groups
    of their own."""
    n_steps = n_split_merges + (BIRTH_DEATHS if births_only else len(groups))
    n_groups = groups.max() + 1
    step = 0
    while True:  # once, unless the free groups run out
        capacity = min(n_groups + FREE_GROUPS, MAX_GROUPS)
        network = build_network(prior, inner, lines, n_directions, groups, capacity)
        logs = np.zeros(capacity)
        weights = np.zeros(capacity)
        while step < n_steps and (index_of(network.sizes, 0) >= 0 or capacity == MAX_GROUPS):
            if step < n_split_merges:
                _split_or_merge(prior, inner, lines, network, alphas[0], counts, rng)
            else:
                node = -1 if births_only else step - n_split_merges
                _reassign(prior, inner, lines, network, node, alphas[0], logs, weights, counts, rng)
            step += 1
        n_groups = close_gaps(groups, network.sizes)
        if step == n_steps:
            break
    for turn in range(2 * learn):
        blocks = blocks_in_use(network, turn == 1)
        for _ in range(HYPER_UPDATES):
            accepted, proposed = update_hyperparameters(inner if turn else prior, blocks, rng)
            count_moves(counts, Move.HYPERPARAMETER, accepted, proposed)
        alphas[0] = sample_concentration(alphas[0], ALPHA_MEAN, n_groups, len(groups), counts, rng)


@lean
def _reassign(
    prior: BlockPrior,
    inner: BlockPrior,
    lines: tuple[Lines, Lines],
    network: Network,
    node: int,
    alpha: float,
    logs: Floats,
    weights: Floats,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Draw a node's group given all the others: by size, or α for a new one, times likelihood.

    If `node` is −1, try instead to give a random node a group of its own, or to end a random group
    if it has one node. Among n nodes, Gibbs steps would find such a group only once in n.
    """
    sizes = network.sizes
    n_groups = 0
    for k in range(len(sizes)):
        weights[k] = sizes[k] > 0
        n_groups += sizes[k] > 0
    i = node
    if node < 0:
        ending = random_index(rng, 2) == 1
        if ending:
            i = index_of(network.groups, weighted_index(rng, weights, len(sizes)))
        else:
            i = random_index(rng, len(network.groups))
        if ending != (sizes[network.groups[i]] == 1):
            return
    old = network.groups[i]
    take_out(prior, inner, lines, network, i)
    alone = sizes[old] == 0
    free = old if alone else index_of(sizes, 0)
    for k in range(len(sizes)):
        weights[k] = sizes[k] + (k == free)
    log_predictives(prior, inner, network, weights, logs)
    for_own = -math.inf
    if free >= 0:
        for_own = math.log(alpha) + logs[free]
        weights[free] = 0.0
    for_own -= reweight(logs, weights, len(sizes))
    if node < 0:
        for_own += math.log(len(network.groups) / (n_groups + 1 - alone))
        own = accept(rng, -for_own if alone else for_own) != alone
    else:
        own = accept(rng, log_sigmoid(for_own))
    new = free if own else weighted_index(rng, weights, len(sizes))
    if node < 0 and not own and not alone:
        new = old
    put_in(prior, inner, lines, network, i, new)
    count_move(counts, Move.REASSIGN_LINE, new != old)


@subroutine
def _split_or_merge(
    prior: BlockPrior,
    inner: BlockPrior,
    lines: tuple[Lines, Lines],
    network: Network,
    alpha: float,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Try to split the group of two random nodes, or to merge their groups, as in `split_merge`."""
    groups = network.groups
    sizes = network.sizes
    one, other = random_pair(rng, len(groups))
    first = groups[one]
    splitting = first == groups[other]
    second = index_of(sizes, 0) if splitting else groups[other]
    if second < 0:
        return
    threshold = -rng.standard_exponential()
    if not splitting:
        # The chance of the allocation back only lowers the ratio, so it is seldom needed.
        for_merge = log_merge_gain(prior, inner, network, first, second)
        if for_merge - log_split_odds(alpha, sizes[first], sizes[second]) < threshold:
            count_move(counts, Move.MERGE_GROUPS, False)
            return

    members = shuffled_members(groups, one, other, rng)
    in_second = np.zeros(len(members), np.bool_)
    for at in range(len(members)):
        in_second[at] = groups[members[at]] == second or at == 1
        take_out(prior, inner, lines, network, members[at])
    halves = np.zeros(len(sizes))
    halves[first] = halves[second] = 1.0
    logs = np.zeros(len(sizes))
    log_proposal = 0.0
    for at in range(len(members)):
        load_strip(prior, lines, network, members[at])
        if at >= 2:
            log_predictives(prior, inner, network, halves, logs)
            log_odds = math.log(sizes[second] / sizes[first]) + logs[second] - logs[first]
            if splitting:
                in_second[at] = accept(rng, log_sigmoid(log_odds))
            log_proposal += log_sigmoid(log_odds if in_second[at] else -log_odds)
        put_in(prior, inner, lines, network, members[at], second if in_second[at] else first)

    for_split = log_split_odds(alpha, sizes[first], sizes[second]) - log_proposal
    for_split -= log_merge_gain(prior, inner, network, first, second)
    accepted = (for_split if splitting else -for_split) >= threshold
    count_move(counts, Move.SPLIT_GROUP if splitting else Move.MERGE_GROUPS, accepted)
    for at in range(len(members) if accepted != splitting else 0):
        if in_second[at]:
            take_out(prior, inner, lines, network, members[at])
            put_in(prior, inner, lines, network, members[at], first)
