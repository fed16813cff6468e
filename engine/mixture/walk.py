"""The beginning of a chain, recorded so that it can be watched."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Integers
from ..compiled import always_compiled
from ..errors import InputError
from .chain import Chain, Choice
from .fit import Mixture
from .points import Points
from .start import k_means

MOST_POINTS = 500
FIRST_TABLES = 8
SINGLE_STEPS = 30
SWEEPS = 70


@dataclass(frozen=True, eq=False)
class Walk:
    """Single Gibbs steps from too many tables, and then one step after each whole sweep.

    Attributes:
        rows: the row of the data that each point stands for. Of many points, a sample is taken.
        seatings: every point's table before each step.
        choices: the numbers that each step went by.
        single_steps: how many steps are followed by the next with no sweep between.
    """

    rows: Integers
    seatings: list[Integers]
    choices: list[Choice]
    single_steps: int

    @classmethod
    def of(cls, mixture: Mixture, seed: int) -> "Walk":
        """Record a new chain on a fit's points, with its β."""
        rng = np.random.default_rng(seed)
        points = mixture.points
        rows = points.row_of_point
        if len(rows) > MOST_POINTS:
            rows = rng.choice(rows, MOST_POINTS, replace=False)
            points = Points.of(points.frame.iloc[rows])
            rows = rows[points.row_of_point]
        if not points.values.size:
            raise InputError("Gibbs sampling needs at least two different points. Add some more.")
        seatings, choices = [], []
        with always_compiled():
            chain = Chain(points, mixture.beta, rng)
            tables = min(max(chain.n // 3, 2), FIRST_TABLES)
            chain.start_from(k_means(points.values, tables, rng))
            order = np.resize(rng.permutation(chain.n), SINGLE_STEPS + SWEEPS + 1)
            for step, point in enumerate(order):
                if step > SINGLE_STEPS:
                    chain.sweep()
                seatings.append(chain.labels.copy())
                choices.append(chain.step(int(point)))
        return cls(rows, seatings, choices, SINGLE_STEPS)

    @property
    def hardest_step(self) -> int:
        """The single step whose outcome was least certain."""
        tops = [choice.probabilities.max() for choice in self.choices[: self.single_steps]]
        return int(np.argmin(tops))
