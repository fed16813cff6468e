"""Proposals to split a group of lines or merge two, by sequential allocation (Dahl 2003)."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, subroutine
from .blocks import add_strip
from .choices import accept, random_index
from .likelihoods.base import BlockPrior
from .likelihoods.dispatch import strip_log_marginal


class SplitMerge(NamedTuple):
    """Some lines in two halves: a split if `first == second`, and otherwise a merge."""

    first: int  # the group that the first half is in now
    second: int
    n_staying: int  # the size of the first half
    movers: Integers  # the lines of the second half
    log_proposal: float  # of allocating the lines to the halves in this way
    log_gain: float  # the log marginal likelihood of two strips, less that of one


@inlined
def random_pair(rng: np.random.Generator, n: int) -> tuple[int, int]:
    """Return two different lines of n, uniformly."""
    one = random_index(rng, n)
    return one, (one + 1 + random_index(rng, n - 1)) % n


@inlined
def log_split_odds(alpha: float, a: int, b: int) -> float:
    """Return the restaurant's log odds of groups of a and b lines: α Γ(a) Γ(b) / Γ(a + b)."""
    return math.log(alpha) + math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


@inlined
def log_sigmoid(log_odds: float) -> float:
    """Return log 1/(1 + exp(−log_odds))."""
    return min(log_odds, 0.0) - math.log1p(math.exp(-abs(log_odds)))


@subroutine
def propose_split_merge(
    prior: BlockPrior,
    by_line: Floats,
    groups: Integers,
    width: int,
    one: int,
    other: int,
    rng: np.random.Generator,
) -> SplitMerge:
    """Propose to split the group of two lines, or to merge their groups if they differ.

    Each of the two starts a half, and the other members join one at a time, in proportion to size ×
    predictive likelihood. For a merge, the allocation that would undo it is replayed.
    `by_line` has a strip of `width` statistics for each line.
    """
    first = groups[one]
    second = groups[other]
    members = shuffled_members(groups, one, other, rng)

    halves = np.zeros((2 * width, prior.n_statistics))
    sizes = np.zeros(2, np.int64)
    log_marginals = np.zeros(2)
    movers = np.empty(len(members), np.int64)
    log_proposal = 0.0
    for at in range(len(members)):
        i = members[at]
        with_first = strip_log_marginal(prior, halves, 0, by_line, i, width, 1.0)
        with_second = strip_log_marginal(prior, halves, 1, by_line, i, width, 1.0)
        if at < 2:
            half = at
        else:
            log_odds = with_second - log_marginals[1] - with_first + log_marginals[0]
            log_odds += math.log(sizes[1] / sizes[0])
            log_first = log_sigmoid(-log_odds)
            half = int(not accept(rng, log_first)) if first == second else int(groups[i] == second)
            log_proposal += log_first + half * log_odds
        add_strip(halves, half, by_line, i, width, 1.0)
        if half:
            movers[sizes[1]] = i
        log_marginals[half] = with_second if half else with_first
        sizes[half] += 1
    merged = strip_log_marginal(prior, halves, 0, halves, 1, width, 1.0)
    log_gain = log_marginals[0] + log_marginals[1] - merged
    return SplitMerge(first, second, sizes[0], movers[: sizes[1]], log_proposal, log_gain)


@subroutine
def shuffled_members(groups: Integers, one: int, other: int, rng: np.random.Generator) -> Integers:
    """Return two lines, then the other lines of their groups in random order."""
    members = np.empty(len(groups), np.int64)
    members[0] = one
    members[1] = other
    count = 2
    for i in range(len(groups)):
        if (groups[i] == groups[one] or groups[i] == groups[other]) and i != one and i != other:
            at = 2 + random_index(rng, count - 1)
            members[count] = members[at]
            members[at] = i
            count += 1
    return members[:count]
