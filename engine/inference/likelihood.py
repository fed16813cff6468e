"""Conjugate likelihoods of a block, with its parameter integrated out.

A block is a row of sufficient statistics: a count for each level (binary, categorical),
(n, Σx) for counts, or (n, Σx, Σx²) for real values. Every hyperparameter has an exponential
prior. Those that go into log Γ are multiples of 1/64, so that one table serves all their values.
"""

import math
from functools import cache

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats, Integers
from ..compiled import inlined, kernel, lean, subroutine
from .choices import accept, pick

BINARY, CATEGORICAL, COUNT, REAL = range(4)
STEPS, TABLE_SIZE = 64, 4_096
SMALLEST = 1e-8  # of a continuous hyperparameter; a constant matrix would drive a scale to 0

Index = int | np.uint64  # an unsigned one is not tested for being negative

# `hyper[0]` is what an empty block's score lacks, `hyper[1]` the sum of Dirichlet's α, and the
# rest are α, (shape, rate) of Gamma, or (shape, scale, κ) of the normal-inverse-gamma at mean 0.
Model = tuple[int, Floats, Floats, Floats]  # kind, log Γ table, hyper, prior means of hyper[2:]
Lines = tuple[Integers, Integers, Floats]  # each line's start, and its cells' places and values


@cache
def log_gamma_table() -> Floats:
    return gammaln(np.arange(STEPS)[:, None] / STEPS + np.arange(TABLE_SIZE))


def new_model(kind: int, prior_means: Floats) -> Model:
    start = np.maximum(np.round(np.minimum(prior_means, 1.0) * STEPS), 1) / STEPS
    model = (kind, log_gamma_table(), np.concatenate([[0.0, 0.0], start]), prior_means)
    settle(model)
    return model


@inlined
def _log_gamma(table: Floats, a: float, n: float) -> float:
    """log Γ(a + n) for a whole n. What depends on a alone can be hoisted out of loops."""
    steps = np.int64(a * STEPS)
    column = np.uint64(np.int64(n) + (steps >> 6))
    if column < TABLE_SIZE:
        return table[np.uint64(steps & (STEPS - 1)), column]
    x = a + n
    return (x - 0.5) * math.log(x) - x + 0.9189385332046727 + 1 / (12 * x)  # Stirling, to 1e-13


@inlined
def score(model: Model, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float) -> float:
    """The log marginal likelihood of `blocks[b] + sign * extra[e]`, less Σ log x! for counts."""
    kind, table, hyper, _ = model
    first, second = blocks[b, 0] + sign * extra[e, 0], blocks[b, 1] + sign * extra[e, 1]
    if kind <= CATEGORICAL:  # Π Γ(α_c + n_c) / Γ(Σα + n)
        total, n = (
            _log_gamma(table, hyper[2], first) + _log_gamma(table, hyper[3], second),
            first + second,
        )
        if kind == CATEGORICAL:
            for level in range(2, blocks.shape[1]):
                count = blocks[b, level] + sign * extra[e, level]
                total += _log_gamma(table, hyper[2 + level], count)
                n += count
        return hyper[0] + total - _log_gamma(table, hyper[1], n)
    if kind == COUNT:  # Γ(a + Σx) / (b + n)^(a + Σx)
        return (
            hyper[0]
            + _log_gamma(table, hyper[2], second)
            - (hyper[2] + second) * math.log(hyper[3] + first)
        )
    squares = max(blocks[b, 2] + sign * extra[e, 2] - second * second / (hyper[4] + first), 0.0)
    spread = (hyper[2] + first / 2) * math.log(
        hyper[3] + squares / 2
    )  # Γ(a + n/2) / b_n^(a + n/2) √κ_n
    return (
        hyper[0]
        + _log_gamma(table, hyper[2] + first % 2 / 2, first // 2)
        - spread
        - math.log(hyper[4] + first) / 2
        - first * 0.9189385332046727
    )


@inlined
def own_score(model: Model, blocks: Floats, b: Index) -> float:
    return score(model, blocks, b, blocks, b, 0.0)


@inlined
def add(blocks: Floats, b: Index, extra: Floats, e: Index, sign: float) -> None:
    for d in range(blocks.shape[1]):
        blocks[b, d] += sign * extra[e, d]


@inlined
def difference(out: Floats, running: Floats, low: int, high: int) -> None:
    """`out[0]` gets the statistics between two places of a running sum."""
    for d in range(out.shape[1]):
        out[0, d] = running[high, d] - running[low, d]


@inlined
def add_cell(kind: int, blocks: Floats, b: Index, value: float) -> None:
    if kind <= CATEGORICAL:
        blocks[b, np.uint32(value)] += 1.0
        return
    blocks[b, 0] += 1.0
    blocks[b, 1] += value
    if kind == REAL:
        blocks[b, 2] += np.float64(value) ** 2


@inlined
def width_of(model: Model) -> int:
    """Each family has as many statistics as hyperparameters."""
    return len(model[3])


@subroutine
def line_statistics(
    model: Model, lines: Lines, groups: Integers, n_groups: int, running: bool
) -> Floats:
    """Row i·G + g is line i within group g of the other side. If `running`, row i·(G + 1) + g
    is line i within all groups before g."""
    start, places, values = lines
    stride = n_groups + running
    found = np.zeros(((len(start) - 1) * stride, width_of(model)))
    for i in range(len(start) - 1):
        for at in range(np.uint64(start[i]), np.uint64(start[i + 1])):
            add_cell(
                model[0], found, np.uint64(i * stride + running + groups[places[at]]), values[at]
            )
        for g in range(n_groups * running):
            add(found, i * stride + g + 1, found, i * stride + g, 1.0)
    return found


@lean
def total_score(model: Model, blocks: Floats) -> float:
    total = 0.0
    for b in range(len(blocks)):
        total += own_score(model, blocks, b)
    return total


@subroutine
def settle(model: Model) -> None:
    """Bring `hyper[:2]` up to date."""
    hyper = model[2]
    hyper[0], hyper[1] = 0.0, hyper[2:].sum()
    hyper[0] = -own_score(model, np.zeros((1, width_of(model))), 0)


@subroutine
def update_hyper(model: Model, blocks: Floats, rng: np.random.Generator) -> None:
    """Metropolis steps on a few hyperparameters."""
    kind, _, hyper, means = model
    now = total_score(model, blocks)
    for _ in range(min(len(means), 6)):
        at = pick(rng, len(means))
        old = hyper[2 + at]
        if kind <= CATEGORICAL or at == 0:
            new = old + (1 + pick(rng, 4 ** pick(rng, 4))) * (2 * pick(rng, 2) - 1) / STEPS
            jacobian = 0.0
        else:
            jacobian = rng.standard_normal() * 0.25 ** pick(rng, 2)
            new = old * math.exp(jacobian)
        if new < SMALLEST:
            continue
        hyper[2 + at] = new
        settle(model)
        proposed = total_score(model, blocks)
        if accept(rng, proposed - now + jacobian - (new - old) / means[at]):
            now = proposed
        else:
            hyper[2 + at] = old
            settle(model)


@kernel
def block_statistics(
    model: Model, lines: Lines, rows: Integers, columns: Integers, tiling: Integers
) -> tuple[Floats, float]:
    """Each block's statistics, and their total score."""
    by_line = line_statistics(model, lines, columns, tiling.shape[1], False)
    blocks = np.zeros((tiling.max() + 1, width_of(model)))
    for i in range(len(rows)):
        for g in range(tiling.shape[1]):
            add(blocks, tiling[rows[i], g], by_line, i * tiling.shape[1] + g, 1.0)
    return blocks, total_score(model, blocks)


@kernel
def cell_scores(
    model: Model, blocks: Floats, labels: Integers, values: Floats, seen: bool
) -> Floats:
    """Log predictive probabilities. A `seen` cell is first taken out of its block."""
    scores, cell, sign = (
        np.empty(len(labels)),
        np.zeros((1, blocks.shape[1])),
        -1.0 if seen else 1.0,
    )
    for at in range(len(labels)):
        cell[:] = 0.0
        add_cell(model[0], cell, 0, values[at])
        scores[at] = sign * (
            score(model, blocks, labels[at], cell, 0, sign) - own_score(model, blocks, labels[at])
        )
        if model[0] == COUNT:
            scores[at] -= math.lgamma(values[at] + 1.0)
    return scores


def block_means(model: Model, blocks: Floats) -> Floats:
    """Posterior means: of each level's probability, or in one column of the rate or the mean."""
    kind, _, hyper, _ = model
    if kind <= CATEGORICAL:
        return (blocks + hyper[2:]) / (blocks.sum(axis=1, keepdims=True) + hyper[1])
    if kind == COUNT:
        return (blocks[:, 1:] + hyper[2]) / (blocks[:, :1] + hyper[3])
    return blocks[:, 1:2] / (blocks[:, :1] + hyper[4])
