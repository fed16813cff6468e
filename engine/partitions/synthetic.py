"""Binary matrices with known blocks, for examples and tests."""

import numpy as np

from ..arrays import Floats, Integers


def noisy_matrix(labels: Integers, rng: np.random.Generator | int) -> Integers:
    """Draw a rate for each block from Beta(½, ½), and make each cell 1 at its block's rate."""
    generator = np.random.default_rng(rng)
    noise = generator.random(labels.shape)
    return (noise < generator.beta(0.5, 0.5, labels.max() + 1)[labels]).astype(np.int8)


def planted_matrix(
    pattern: Integers, rates: Floats, n: int, rng: np.random.Generator
) -> tuple[Integers, Integers, Integers]:
    """Draw a shuffled n×n matrix of coin tosses on a small pattern of blocks.

    Returns the matrix, the pattern's row for each of its rows, and the same for its columns.
    """
    rows, columns = (rng.permutation(np.arange(n) * k // n) for k in pattern.shape)
    values = rng.random((n, n)) < rates[pattern[np.ix_(rows, columns)]]
    return values.astype(np.int8), rows, columns
