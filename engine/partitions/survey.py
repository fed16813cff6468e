"""What many runs of one sampler of list partitions have in common."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats
from ..english import counted
from ..errors import require_whole
from ..summary import Summarised
from .laws import Law
from .restaurant import sample_partition

if TYPE_CHECKING:
    import pandas as pd

RUNS = 5_000
SMALL = 4  # customers, whose whole law is estimated


@dataclass(frozen=True)
class Survey(Summarised):
    """Averages over `RUNS` partitions."""

    tables: Floats  # the share of runs with 0, 1, … n tables
    growth: Floats  # the mean number of tables after 1, 2, … n customers
    first_few: Law  # of the first `SMALL` customers

    @property
    def table(self) -> "pd.DataFrame":
        """Each number of tables that occurred, with its share of the runs."""
        import pandas as pd  # only here, so that sampling loads no pandas

        seen = np.flatnonzero(self.tables)
        return pd.DataFrame({"tables": seen, "share": self.tables[seen]})

    def describe(self) -> list[str]:
        """Say how many tables the customers fill on average."""
        return [
            f"In {RUNS:,} simulated runs with {counted(len(self.growth), 'customer')}, the mean"
            f" number of tables is {self.growth[-1]:.4g}."
        ]


def survey_partitions(n: int, beta: float, method: str, pieces: int | None, seed: int) -> Survey:
    """Summarise 5,000 draws of `sample_partition`, to set beside the exact law.

    Under Ewens' law the mean number of tables after n customers is Σ_{i<n} β/(β + i).

    Args:
        n: The number of customers.
        beta: As for `sample_partition`.
        method: As for `sample_partition`.
        pieces: As for `sample_partition`; None for an infinite stick.
        seed: The same seed gives the same survey.

    Returns:
        The share of draws with each number of `tables`, the `growth` of their mean number, and the
        law of the `first_few` customers.

    Example:
        >>> from posetile.engine import survey_partitions
        >>> survey = survey_partitions(3, 1.0, "restaurant", None, seed=0)
        >>> survey.growth.round(1).tolist()  # 1, 1 + 1/2, 1 + 1/2 + 1/3
        [1.0, 1.5, 1.8]

    Source:
        Nakano, "Some Pitfalls in Infinite Relational Data Analysis", §2.2.
    """
    require_whole("n", n)
    require_whole("seed", seed, 0)
    rng = np.random.default_rng([seed, len(method), pieces or 0])  # each sampler has its own draws
    labels = sample_partition(max(n, SMALL), beta, method, rng, pieces=pieces, size=RUNS)
    tables = np.maximum.accumulate(labels[:, :n], axis=1) + 1
    return Survey(
        np.bincount(tables[:, -1], minlength=n + 1) / RUNS,
        tables.mean(axis=0),
        Law.simulated(labels[:, None, :SMALL]),
    )
