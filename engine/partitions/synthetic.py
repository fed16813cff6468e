"""Binary matrices with known blocks, for examples and tests."""

import numpy as np

from ..arrays import Floats, Integers


def noisy_matrix(labels: Integers, rng: np.random.Generator | int) -> Integers:
    """Each block gets a rate from Beta(½, ½), and each cell is 1 at its block's rate."""
    generator = np.random.default_rng(rng)
    noise = generator.random(labels.shape)
    return (noise < generator.beta(0.5, 0.5, labels.max() + 1)[labels]).astype(np.int8)


def planted_matrix(
    pattern: Integers, rates: Floats, n: int, rng: np.random.Generator
) -> tuple[Integers, Integers, Integers]:
    """A shuffled n×n matrix of coin tosses on a small pattern of blocks, and the pattern's row for
    each row, and its column for each column."""
    rows, columns = (rng.permutation(np.arange(n) * k // n) for k in pattern.shape)
    return (
        (rng.random((n, n)) < rates[pattern[np.ix_(rows, columns)]]).astype(np.int8),
        rows,
        columns,
    )
