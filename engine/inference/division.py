"""Proposals to split a group of lines or merge two, by sequential allocation (Dahl 2003).

A strip is `width` consecutive rows of statistics, one for each group of the other side.
"""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, subroutine
from .choices import accept, pick
from .likelihood import BINARY, Model, add, score


@inlined
def strip_score(
    model: Model, blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float
) -> float:
    """Of group k's blocks, with `sign` times strip i of `extra`."""
    if model[0] == BINARY:  # as a constant, it lets the compiler drop the other likelihoods
        return _sum_scores((BINARY, model[1], model[2], model[3]), blocks, k, extra, i, width, sign)
    return _sum_scores(model, blocks, k, extra, i, width, sign)


@inlined
def _sum_scores(
    model: Model, blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float
) -> float:
    total = 0.0
    for g in range(width):
        total += score(
            model, blocks, np.uint64(k * width + g), extra, np.uint64(i * width + g), sign
        )
    return total


@inlined
def add_strip(blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float) -> None:
    for g in range(width):
        add(blocks, k * width + g, extra, i * width + g, sign)


@subroutine
def propose_division(
    model: Model, by_line: Floats, groups: Integers, width: int, rng: np.random.Generator
) -> tuple[int, int, Integers, int, float, float]:
    """Two random lines found two halves, and their fellows join one at a time by likelihood. If
    the two are in different groups, the same allocation is replayed with the answers given.

    Returns their groups; the lines of the second half, and the size of the first; the log chance
    of this allocation; and the log likelihood that two strips gain over one.
    """
    one = pick(rng, len(groups))
    other = (one + 1 + pick(rng, len(groups) - 1)) % len(groups)
    first, second = groups[one], groups[other]
    members, count = np.empty(len(groups), np.int64), 2
    members[0], members[1] = one, other
    for i in range(len(groups)):
        if (groups[i] == first or groups[i] == second) and i != one and i != other:
            at = 2 + pick(rng, count - 1)
            members[count] = members[at]
            members[at] = i
            count += 1

    halves, sizes, scores = (
        np.zeros((2 * width, by_line.shape[1])),
        np.zeros(2, np.int64),
        np.zeros(2),
    )
    movers, log_proposal = np.empty(count, np.int64), 0.0
    for at in range(count):
        i, half = members[at], at
        with_first = strip_score(model, halves, 0, by_line, i, width, 1.0)
        with_second = strip_score(model, halves, 1, by_line, i, width, 1.0)
        if at >= 2:
            odds = with_second - scores[1] - with_first + scores[0] + math.log(sizes[1] / sizes[0])
            log_first = -max(odds, 0.0) - math.log1p(math.exp(-abs(odds)))
            half = int(not accept(rng, log_first)) if first == second else int(groups[i] == second)
            log_proposal += log_first + half * odds
        add_strip(halves, half, by_line, i, width, 1.0)
        movers[sizes[1]], scores[half] = i, with_second if half else with_first
        sizes[half] += 1
    gain = scores[0] + scores[1] - strip_score(model, halves, 0, halves, 1, width, 1.0)
    return first, second, movers[: sizes[1]], sizes[0], log_proposal, gain
