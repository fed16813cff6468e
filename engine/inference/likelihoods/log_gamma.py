"""log Γ(a + n) from one table, for a whole n and an a that is a multiple of 1/64."""

import math
from functools import cache

import numpy as np
from scipy.special import gammaln

from ...arrays import Floats
from ...compiled import inlined

GRID_BITS = 6
GRID_STEPS = 1 << GRID_BITS
TABLE_SIZE = 4_096
HALF_LOG_2PI = 0.9189385332046727


@cache
def log_gamma_table() -> Floats:
    """Return log Γ(k/64 + n) at [k, n]."""
    return gammaln(np.arange(GRID_STEPS)[:, None] / GRID_STEPS + np.arange(TABLE_SIZE))


@inlined
def log_gamma(table: Floats, a: float, n: float) -> float:
    """Return log Γ(a + n). The two stay apart so that the work on `a` can leave inner loops."""
    steps = np.int64(a * GRID_STEPS)
    column = np.uint64(np.int64(n) + (steps >> GRID_BITS))
    if column < TABLE_SIZE:
        return table[np.uint64(steps & (GRID_STEPS - 1)), column]
    x = a + n
    return (x - 0.5) * math.log(x) - x + HALF_LOG_2PI + 1 / (12 * x)  # Stirling, to 1e-13


@inlined
def log_gamma_of_any(table: Floats, a: float, n: float) -> float:
    """Return log Γ(a + n), where n need not be whole."""
    return log_gamma(table, a, n) if n == np.int64(n) else math.lgamma(a + n)
