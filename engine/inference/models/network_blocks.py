"""The blocks of a network with one partition, kept up to date as nodes come and go.

A node's cells run in one direction, or in a directed network in two: out, and in. A node that is
taken out is in the group `capacity`, which no block counts.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, lean, subroutine
from ..blocks import add, add_listed, grid_statistics
from ..cells import Lines
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import log_marginal, log_marginal_with, strip_log_marginal
from .restaurant import group_sizes


class Network(NamedTuple):
    """The network sampler's state. There is room for `len(sizes)` groups, some of them empty.

    Each group has a strip of blocks, so a block between two groups is in the strips of both.
    """

    groups: Integers
    sizes: Integers
    totals: Floats  # [direction, group]: the sum of the nodes' weights, as seen from another node
    blocks: Floats  # see `block_at`; those of a group with itself stay empty
    log_marginals: Floats
    within: Floats  # [group]: the block on the diagonal
    within_log_marginals: Floats
    strip: Floats  # one node's statistics, laid out as a group's; then a row of scratch
    n_directions: int


@inlined
def block_at(network: Network, k: int, g: int, direction: int) -> int:
    """Return the row of the block from group k to g, or in direction 1 from g to k."""
    return (k * network.n_directions + direction) * (len(network.sizes) + 1) + g


@inlined
def _strip_width(network: Network) -> int:
    return network.n_directions * (len(network.sizes) + 1)


@lean
def _log_marginal(
    prior: BlockPrior, blocks: Floats, b: int, extra: Floats, e: int, sign: float
) -> float:
    """Call `log_marginal_with`, so that its code is compiled once for all callers."""
    return log_marginal_with(prior, blocks, b, extra, e, sign)


@subroutine
def build_network(
    prior: BlockPrior,
    inner: BlockPrior,
    lines: tuple[Lines, Lines],
    n_directions: int,
    groups: Integers,
    capacity: int,
) -> Network:
    """Count the cells into blocks, with room for `capacity` groups."""
    n_blocks = capacity * n_directions * (capacity + 1)
    network = Network(
        groups=groups,
        sizes=group_sizes(groups, capacity),
        totals=np.zeros((2, capacity)),
        blocks=np.zeros((n_blocks, prior.n_statistics)),
        log_marginals=np.zeros(n_blocks),
        within=np.zeros((capacity, prior.n_statistics)),
        within_log_marginals=np.zeros(capacity),
        strip=np.zeros((n_directions * (capacity + 1) + 1, prior.n_statistics)),
        n_directions=n_directions,
    )
    for i in range(len(groups)):
        network.totals[0, groups[i]] += lines[0].weights_across[i]
        network.totals[1, groups[i]] += lines[1].weights_across[i]
    grid = grid_statistics(prior, lines[0], groups, groups, capacity, capacity)
    for k in range(capacity):
        add(network.within, k, grid, k * capacity + k, n_directions / 2)  # or each pair is in twice
        network.within_log_marginals[k] = _log_marginal(inner, network.within, k, grid, 0, 0.0)
        for g in range(capacity):
            for c in range(n_directions if g != k else 0):
                b = block_at(network, k, g, c)
                add(network.blocks, b, grid, g * capacity + k if c else k * capacity + g, 1.0)
                network.log_marginals[b] = _log_marginal(prior, network.blocks, b, grid, 0, 0.0)
    return network


@lean
def load_strip(prior: BlockPrior, lines: tuple[Lines, Lines], network: Network, i: int) -> None:
    """Fill the strip with the statistics of node i, which must have been taken out."""
    strip = network.strip
    capacity = len(network.sizes)
    strip[:] = 0.0
    for c in range(network.n_directions):
        origin = c * (capacity + 1)
        add_listed(prior, strip, origin, lines[c], i, network.groups)
        strip[origin + capacity] = 0.0
        weight = lines[c].weights[i]
        for g in range(capacity):
            strip[origin + g, 0] += weight * network.totals[c, g]


@inlined
def _gather_within(network: Network, k: int) -> int:
    """Sum the node's statistics with group k, in all directions, in the scratch row. Return it."""
    strip = network.strip
    scratch = len(strip) - 1
    for d in range(strip.shape[1]):
        strip[scratch, d] = strip[k, d]
    if network.n_directions == 2:
        add(strip, scratch, strip, len(network.sizes) + 1 + k, 1.0)
    return scratch


@lean
def _add_strip(prior: BlockPrior, inner: BlockPrior, network: Network, k: int, sign: float) -> None:
    blocks = network.blocks
    for c in range(network.n_directions):
        for g in range(len(network.sizes)):
            if network.sizes[g] and g != k:
                b = block_at(network, k, g, c)
                mirror = block_at(network, g, k, network.n_directions - 1 - c)
                add(blocks, b, network.strip, block_at(network, 0, g, c), sign)
                add(blocks, mirror, network.strip, block_at(network, 0, g, c), sign)
                network.log_marginals[b] = log_marginal(prior, blocks, b)
                network.log_marginals[mirror] = network.log_marginals[b]
    within = network.within
    add(within, k, network.strip, _gather_within(network, k), sign)
    network.within_log_marginals[k] = _log_marginal(inner, within, k, within, k, 0.0)


@lean
def take_out(
    prior: BlockPrior, inner: BlockPrior, lines: tuple[Lines, Lines], network: Network, i: int
) -> None:
    """Take node i out of its group, and leave its statistics in the strip."""
    k = network.groups[i]
    network.groups[i] = len(network.sizes)
    network.sizes[k] -= 1
    network.totals[0, k] -= lines[0].weights_across[i]
    network.totals[1, k] -= lines[1].weights_across[i]
    load_strip(prior, lines, network, i)
    _add_strip(prior, inner, network, k, -1.0)


@lean
def put_in(
    prior: BlockPrior,
    inner: BlockPrior,
    lines: tuple[Lines, Lines],
    network: Network,
    i: int,
    k: int,
) -> None:
    """Put node i, whose statistics are in the strip, into group k."""
    _add_strip(prior, inner, network, k, 1.0)
    network.groups[i] = k
    network.sizes[k] += 1
    network.totals[0, k] += lines[0].weights_across[i]
    network.totals[1, k] += lines[1].weights_across[i]


@inlined
def _log_predictive(prior: BlockPrior, inner: BlockPrior, network: Network, k: int) -> float:
    """Return the log likelihood that the node in the strip would add by joining group k."""
    strip = network.strip
    width = _strip_width(network)
    total = strip_log_marginal(prior, network.blocks, k, strip, 0, width, 1.0)
    for b in range(np.uint64(k * width), np.uint64((k + 1) * width)):
        total -= network.log_marginals[b]
    for c in range(network.n_directions):  # these cells go to the diagonal instead
        total -= log_marginal(prior, strip, block_at(network, 0, k, c))
    total += log_marginal_with(inner, network.within, k, strip, _gather_within(network, k), 1.0)
    return total - network.within_log_marginals[k]


@lean
def log_predictives(
    prior: BlockPrior, inner: BlockPrior, network: Network, weights: Floats, logs: Floats
) -> None:
    """Fill `logs` with `_log_predictive`, for each group that has a weight."""
    for k in range(len(weights)):
        logs[k] = _log_predictive(prior, inner, network, k) if weights[k] else 0.0


@lean
def log_merge_gain(
    prior: BlockPrior, inner: BlockPrior, network: Network, first: int, second: int
) -> float:
    """Return the log likelihood that merging two groups would add. The strip is overwritten."""
    blocks = network.blocks
    logs = network.log_marginals
    network.strip[0] = 0.0
    add(network.strip, 0, network.within, second, 1.0)
    total = -network.within_log_marginals[first] - network.within_log_marginals[second]
    for c in range(network.n_directions):
        between = block_at(network, first, second, c)
        add(network.strip, 0, blocks, between, 1.0)
        total -= logs[between]
        for g in range(len(network.sizes)):
            if network.sizes[g] and g != first and g != second:
                one = block_at(network, first, g, c)
                other = block_at(network, second, g, c)
                total += _log_marginal(prior, blocks, one, blocks, other, 1.0)
                total -= logs[one] + logs[other]
    return total + _log_marginal(inner, network.within, first, network.strip, 0, 1.0)


@subroutine
def blocks_in_use(network: Network, on_diagonal: bool) -> Floats:
    """Return the statistics of the blocks on the diagonal, or of the others, each once."""
    capacity = len(network.sizes)
    found = np.zeros((capacity * capacity, network.blocks.shape[1]))
    n_found = 0
    for k in range(capacity):
        for g in range(k if network.n_directions == 1 else 0, capacity):
            if network.sizes[k] and network.sizes[g] and (k == g) == on_diagonal:
                source = network.within if on_diagonal else network.blocks
                add(found, n_found, source, k if on_diagonal else block_at(network, k, g, 0), 1.0)
                n_found += 1
    return found[:n_found]
