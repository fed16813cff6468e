"""The random choices that Markov chain moves are made of."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, lean

MAX_GROUPS = 200  # on each side; the priors are conditioned on this


@inlined
def pick(rng: np.random.Generator, n: int) -> int:
    return int(rng.random() * n)


@inlined
def accept(rng: np.random.Generator, log_ratio: float) -> bool:
    return log_ratio >= 0 or rng.random() < math.exp(log_ratio)


@lean
def reweigh(logs: Floats, factors: Floats, n: int) -> float:
    """Multiplies `factors[:n]` by exp(logs), up to a constant; returns the log of their true
    sum."""
    top, total = -np.inf, 0.0
    for k in range(n):
        if factors[k] > 0:
            top = max(top, logs[k])
    for k in range(n):
        factors[k] = (
            factors[k] * math.exp(logs[k] - top) if factors[k] > 0 and logs[k] > top - 36 else 0.0
        )
        total += factors[k]
    return top + math.log(total) if total > 0 else -np.inf


@lean
def draw(rng: np.random.Generator, weights: Floats, n: int) -> int:
    left, chosen = rng.random() * weights[:n].sum(), 0
    for k in range(n):
        if weights[k] > 0:
            left, chosen = left - weights[k], k
            if left < 0:
                break
    return chosen


@lean
def place_of(values: Integers, wanted: int) -> int:
    for at in range(len(values)):
        if values[at] == wanted:
            return at
    return -1
