"""The sampler's moves, each of which leaves the posterior unchanged.

Gibbs sampling is algorithm 3 of Neal, "Markov chain sampling methods for Dirichlet process mixture
models" (2000). Splits and merges are Dahl's sequentially allocated ones (2003). Each move is given
the uniform random numbers that it needs.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import kernel, lean
from .prior import Prior
from .tables import (
    BOTH,
    EMPTY,
    FIRST,
    SECOND,
    SPARE,
    Tables,
    absorb,
    add,
    clear,
    log_predictive,
    log_predictive_of_member,
    log_weight,
    refresh,
)

NEGLIGIBLE = -40.0  # a log ratio of weights that double precision cannot tell from −∞


@lean
def _free_table(tables: Tables) -> int:
    """Return the first table of size 0, or −1 if all are taken."""
    for k in range(len(tables.sizes) - SPARE):
        if tables.sizes[k] == 0:
            return k
    return -1


@kernel
def reseat(
    tables: Tables,
    prior: Prior,
    beta: float,
    points: Floats,
    labels: Integers,
    order: Integers,
    uniforms: Floats,
    log_likelihoods: Floats,
    weights: Floats,
    likeliest: Integers,
) -> None:
    """Take each point of `order` from its table, and seat it by size × likelihood.

    A new table has β for its size. The last point's numbers stay in `log_likelihoods` and
    `weights`, with the new table's at the end, and `likeliest` gets each point's best old table.
    """
    new = len(weights) - 1
    empty = len(tables.sizes) + EMPTY
    free = _free_table(tables)
    end = new
    while tables.sizes[end - 1] == 0:
        end -= 1
    for turn in range(len(order)):
        i = order[turn]
        point, own = points[i], labels[i]
        alone = tables.sizes[own] == 1
        top = log_likelihoods[new] = log_predictive(tables, empty, point, prior)
        for k in range(end):
            if tables.sizes[k] == (k == own):
                log_likelihoods[k] = -np.inf
            elif k == own:
                log_likelihoods[k] = log_predictive_of_member(tables, k, point, prior)
            else:
                log_likelihoods[k] = log_predictive(tables, k, point, prior)
            top = max(top, log_likelihoods[k])
        total = weights[new] = beta * math.exp(log_likelihoods[new] - top) * (alone or free >= 0)
        best = own
        for k in range(end):
            ratio = log_likelihoods[k] - top
            weights[k] = (
                (tables.sizes[k] - (k == own)) * math.exp(ratio) if ratio > NEGLIGIBLE else 0
            )
            total += weights[k]
        chosen = own if alone or free < 0 else free
        rest = uniforms[turn] * total
        for k in range(end):
            if 0 <= rest < weights[k]:
                chosen = k
            rest -= weights[k]
            if weights[k] > weights[best]:
                best = k
        likeliest[i] = own if alone and weights[new] > weights[best] else best
        if chosen != own:
            labels[i] = chosen
            for k, sign in ((own, -1), (chosen, 1)):
                add(tables, k, point, sign)
                refresh(tables, k, prior)
            free = _free_table(tables)
            end = max(end, chosen + 1)


@kernel
def split_or_merge(
    tables: Tables,
    prior: Prior,
    beta: float,
    points: Floats,
    labels: Integers,
    i: int,
    j: int,
    order: Integers,
    uniforms: Floats,
    proposed: Integers,
) -> bool:
    """Propose to split the table of points i and j, or to merge their two. Say if that happened.

    A split starts two tables with i and j, and seats the others there in the random `order`. A
    merge needs the probability that such a split would undo it.
    """
    total = len(tables.sizes)
    first, second, both = total + FIRST, total + SECOND, total + BOTH
    a, b = labels[i], labels[j]
    split = a == b
    threshold = math.log(1 - uniforms[i])
    clear(tables, both)
    absorb(tables, both, a)
    if split:
        b = _free_table(tables)
        if b < 0:
            return False
    absorb(tables, both, b)
    refresh(tables, both, prior)
    merged = log_weight(tables, both, beta)
    bound = 0.0 if split else merged - log_weight(tables, a, beta) - log_weight(tables, b, beta)
    for k, anchor in ((first, i), (second, j)):
        clear(tables, k)
        add(tables, k, points[anchor], 1)
        refresh(tables, k, prior)
    log_proposal = 0.0
    for m in order:
        if not split and bound + log_proposal < threshold:
            return False  # the probability of the way back only falls from here
        if m in (i, j) or (labels[m] != a and labels[m] != b):
            continue
        log_ratio = log_predictive(tables, second, points[m], prior)
        log_ratio -= log_predictive(tables, first, points[m], prior)
        odds = tables.sizes[second] / tables.sizes[first] * math.exp(min(log_ratio, 700.0))
        stays = uniforms[m] * (1 + odds) < 1 if split else labels[m] == a
        log_proposal += math.log(max(1.0 if stays else odds, 1e-300) / (1 + odds))
        proposed[m] = a if stays else b
        add(tables, first if stays else second, points[m], 1)
        refresh(tables, first if stays else second, prior)
    apart = log_weight(tables, first, beta) + log_weight(tables, second, beta)
    if (apart - merged - log_proposal) * (1 if split else -1) < threshold:
        return False
    proposed[i], proposed[j] = a, b
    for m in range(len(labels)):
        if labels[m] == a or labels[m] == b:
            labels[m] = proposed[m] if split else a
    clear(tables, a)
    clear(tables, b)
    absorb(tables, a, first)
    absorb(tables, b if split else a, second)
    refresh(tables, a, prior)
    refresh(tables, b, prior)
    return True


@kernel
def move_within_rounding(
    tables: Tables,
    prior: Prior,
    points: Floats,
    labels: Integers,
    proposals: Floats,
    uniforms: Floats,
) -> None:
    """Offer each point another value that rounds to the same, and accept it by Metropolis' rule."""
    for i in range(len(points)):
        k = labels[i]
        add(tables, k, points[i], -1)
        refresh(tables, k, prior)
        gain = log_predictive(tables, k, proposals[i], prior)
        if math.log(1 - uniforms[i]) < gain - log_predictive(tables, k, points[i], prior):
            for j in range(points.shape[1]):
                points[i, j] = proposals[i, j]
        add(tables, k, points[i], 1)
