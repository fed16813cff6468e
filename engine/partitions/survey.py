"""What many runs of one sampler of list partitions have in common."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .laws import Law
from .restaurant import sample_partition

RUNS, SMALL = 5_000, 4


@dataclass(frozen=True)
class Survey:
    tables: Floats  # the share of runs with 0, 1, … n tables
    growth: Floats  # the mean number of tables after 1, 2, … n customers
    first_few: Law  # of the first `SMALL` customers


def survey_partitions(n: int, beta: float, method: str, pieces: int | None, seed: int) -> Survey:
    rng = np.random.default_rng([seed, len(method), pieces or 0])  # each sampler has its own draws
    labels = sample_partition(max(n, SMALL), beta, method, rng, pieces=pieces, size=RUNS)
    tables = np.maximum.accumulate(labels[:, :n], axis=1) + 1
    return Survey(
        np.bincount(tables[:, -1], minlength=n + 1) / RUNS,
        tables.mean(axis=0),
        Law.simulated(labels[:, None, :SMALL]),
    )
