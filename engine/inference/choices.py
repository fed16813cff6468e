"""The random choices that Markov chain moves are made of."""

import math

import numpy as np

from ..arrays import Floats, Integers
from ..compiled import inlined, lean

NEGLIGIBLE = 36  # nats below the largest weight, where a weight is lost to rounding


@inlined
def random_index(rng: np.random.Generator, n: int) -> int:
    """Return one of 0 … n − 1, uniformly."""
    return int(rng.random() * n)


@inlined
def accept(rng: np.random.Generator, log_ratio: float) -> bool:
    """Return True with probability min(1, exp(log_ratio)): the Metropolis–Hastings test."""
    return log_ratio >= 0 or rng.random() < math.exp(log_ratio)


@lean
def reweight(logs: Floats, weights: Floats, n: int) -> float:
    """Multiply the first n weights by exp(logs), up to a constant; return log Σ weight·exp(log)."""
    top = -np.inf
    for k in range(n):
        if weights[k] > 0:
            top = max(top, logs[k])
    total = 0.0
    for k in range(n):
        matters = weights[k] > 0 and logs[k] > top - NEGLIGIBLE
        weights[k] = weights[k] * math.exp(logs[k] - top) if matters else 0.0
        total += weights[k]
    return top + math.log(total) if total > 0 else -np.inf


@lean
def weighted_index(rng: np.random.Generator, weights: Floats, n: int) -> int:
    """Return one of 0 … n − 1, in proportion to its weight."""
    remaining = rng.random() * weights[:n].sum()
    chosen = 0
    for k in range(n):
        if weights[k] > 0:
            remaining -= weights[k]
            chosen = k
            if remaining < 0:
                break
    return chosen


@lean
def index_of(values: Integers, wanted: int) -> int:
    """Return the first place of a value, or −1."""
    for at in range(len(values)):
        if values[at] == wanted:
            return at
    return -1
