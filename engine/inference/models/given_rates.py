"""Gibbs steps on lines given the blocks' parameters, for matrices with many lines.

With the parameters integrated out, weighing a line takes K² log-gamma functions. With them drawn,
it takes K products for each group in which the line has an entry. Drawing the parameters, moving
the lines and forgetting the parameters leaves the same posterior invariant. No group is made or
emptied here; the collapsed moves do that.
"""

import math

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined, kernel
from ..acceptance import count_moves
from ..blocks import add_listed, group_totals
from ..cells import Lines
from ..choices import reweight, weighted_index
from ..likelihoods.base import BlockPrior
from ..likelihoods.dispatch import draw_weights
from ..sample import Sample
from .restaurant import Move, group_sizes


def drawn_weights(sample: Sample, undirected: bool, rng: np.random.Generator) -> Floats:
    """Draw a grid's parameters, as the weight of statistic d of block (k, g) at [k, g, d]."""
    tiling = sample.arrangement.tiling
    if undirected:
        tiling = np.minimum(tiling, tiling.T)
    return sample.by_prior(lambda prior, blocks: draw_weights(prior, blocks, rng))[tiling]


def facing(weights: Floats, axes: tuple[int, ...]) -> Floats:
    """Lay drawn weights out as [direction, group across, statistic, own group], for some axes."""
    return np.array([weights.transpose(1 - axis, 2, axis) for axis in axes], order="C")


@inlined
def _add_multiple(scores: Floats, factor: float, weights: Floats, c: int, g: int, d: int) -> None:
    for k in range(len(scores)):
        scores[k] += factor * weights[c, g, d, k]


@inlined
def _draw_group(scores: Floats, sizes: Floats, n_lines: int, rng: np.random.Generator) -> int:
    """Draw k in proportion to sizes[k] · exp(scores[k]).

    Most lines are clear cases. The runner-up's score bounds the best group's probability from
    below, and a draw within that bound needs no other exponential.
    """
    best = 0
    runner_up = -np.inf
    for k in range(1, len(scores)):
        runner_up = max(runner_up, min(scores[k], scores[best]))
        best = k if scores[k] > scores[best] else best
    uniform = rng.random()
    if uniform * (sizes[best] + n_lines * math.exp(runner_up - scores[best])) < sizes[best]:
        return best
    reweight(scores, sizes, len(scores))
    if uniform * sizes.sum() <= sizes[best]:
        return best
    sizes[best] = 0.0
    return weighted_index(rng, sizes, len(sizes))


@kernel
def reassign_given(
    prior: BlockPrior,
    lines: tuple[Lines, Lines],
    weights: Floats,
    groups: Integers,
    across: Integers,
    one_partition: bool,
    counts: Integers,
    rng: np.random.Generator,
) -> None:
    """Draw each line's group in proportion to its size times the line's likelihood.

    `lines` has the cells in each direction of `weights`: two for a directed network, and otherwise
    one. `across` has the groups of the other side, and with `one_partition` is `groups` itself.
    """
    n_directions, width, n_statistics, n_groups = weights.shape
    sizes = group_sizes(groups, n_groups)
    of_zeros = np.zeros((n_directions, n_groups))  # the score of a line of zeros with weight 1
    for c in range(n_directions):
        totals = group_totals(lines[c].weights_across, across, width)
        for g in range(width):
            _add_multiple(of_zeros[c], totals[g], weights, c, g, 0)
    strip = np.zeros((width, n_statistics))
    scores = np.empty(n_groups)
    chances = np.empty(n_groups)
    n_moved = 0
    for i in range(len(groups)):
        old = groups[i]
        if sizes[old] == 1:
            continue
        sizes[old] -= 1
        for k in range(n_groups):
            scores[k] = 0.0
            chances[k] = sizes[k]
        for c in range(n_directions):
            own = lines[0].weights_across[i] if c else lines[0].weights[i]
            for k in range(n_groups):
                scores[k] += own * of_zeros[c, k]
            if c:
                add_listed(prior, strip, 0, lines[1], i, across)
            else:
                add_listed(prior, strip, 0, lines[0], i, across)
            for g in range(width):
                for d in range(n_statistics):
                    if strip[g, d] != 0:
                        _add_multiple(scores, strip[g, d], weights, c, g, d)
                        strip[g, d] = 0.0
        new = _draw_group(scores, chances, len(groups), rng)
        sizes[new] += 1
        groups[i] = new
        n_moved += new != old
        for c in range(n_directions if one_partition and new != old else 0):
            weight = lines[c].weights_across[i]
            _add_multiple(of_zeros[c], weight, weights, c, new, 0)
            _add_multiple(of_zeros[c], -weight, weights, c, old, 0)
    count_moves(counts, Move.REASSIGN_LINE, n_moved, len(groups))
