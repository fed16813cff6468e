"""What the IRM's samplers for arrays and for networks share."""

import math
from enum import Enum

import numpy as np

from ...arrays import Integers
from ...compiled import subroutine
from ..acceptance import count_move
from ..choices import accept


class Move(Enum):
    REASSIGN_LINE = 0
    SPLIT_GROUP = 1
    MERGE_GROUPS = 2
    CONCENTRATION = 3
    HYPERPARAMETER = 4


@subroutine
def sample_concentration(
    alpha: float, mean: float, k: int, n: int, counts: Integers, rng: np.random.Generator
) -> float:
    """Return α after a Metropolis step on its logarithm.

    With K groups of n lines, p(α) ∝ exp(−α / mean) α^K Γ(α) / Γ(α + n).
    """
    step = 0.7 * rng.standard_normal()
    new = alpha * math.exp(step)
    gammas = math.lgamma(new) - math.lgamma(new + n) - math.lgamma(alpha) + math.lgamma(alpha + n)
    accepted = accept(rng, (k + 1) * step - (new - alpha) / mean + gammas)
    count_move(counts, Move.CONCENTRATION, accepted)
    return new if accepted else alpha


@subroutine
def group_sizes(groups: Integers, capacity: int) -> Integers:
    """Count the lines in each of `capacity` groups."""
    sizes = np.zeros(capacity, np.int64)
    for group in groups:
        sizes[group] += 1
    return sizes


@subroutine
def close_gaps(groups: Integers, sizes: Integers) -> int:
    """Renumber the groups that are not empty 0, 1, … in order, and return how many they are."""
    number = np.zeros(len(sizes), np.int64)
    n_groups = 0
    for k in range(len(sizes)):
        number[k] = n_groups
        n_groups += sizes[k] > 0
    for i in range(len(groups)):
        groups[i] = number[groups[i]]
    return n_groups
