"""Simulated binary data whose interactions are known."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import softmax


def simulate_interactions(
    names: Sequence[str], theta: Mapping[tuple[str, ...], float], n: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Draw a count table of n rows from p(x) ∝ exp Σ_{s ⊆ x} θ(s).

    Patterns not named have θ = 0.
    """
    cells = pd.DataFrame(np.indices((2,) * len(names)).reshape(len(names), -1).T, columns=names)
    log_p = np.zeros(len(cells))
    for pattern, value in theta.items():
        log_p += value * cells[list(pattern)].all(axis=1).to_numpy()
    return cells.assign(count=rng.multinomial(n, softmax(log_p)))
