"""The θ that two items show merely because both follow the row's size closely.

If item i has log odds α_i + a_i·z for a hidden z, such as how big a shop is, the sum Σ a_j x_j
holds all that a row says about z. The size counts each item as 1, so beside it item j still
shifts the log odds of i, by about b_i (a_j/ā − 1), where b_i is i's slope in size.
"""

from functools import cached_property

import numpy as np

from .regression import Regression
from .sample import Sample
from .strata import log_size
from .variables import Kind

N_REFERENCE = 40  # the commonest items give the mean loading and the spread around it
LARGEST_RATIO = 3.0


class Loadings:
    """Each item's slope in log size, shrunk towards the mean as far as slopes agree."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._slopes: dict[int, tuple[float, float, float]] = {}

    def applies(self, v: int) -> bool:
        """Return whether variable v is a yes/no item, the only kind that has a loading."""
        variable = self.sample.variables[v]
        return variable.kind is Kind.ITEM and variable.n_levels == 2

    def _slope(self, v: int) -> tuple[float, float, float]:
        """Return the slope, its variance, and by how much one more item raises log size in v's
        rows.
        """
        if v not in self._slopes:
            regression = Regression(self.sample, self.sample.size_as_slope, v, [])
            fit = regression.fit({})
            size = self.sample.sizes[Kind.ITEM][self.sample.variables[v].rows]
            weights = self.sample.weights[self.sample.variables[v].rows]
            rise = np.average(log_size(size + 0.5) - log_size(size - 0.5), weights=weights)
            self._slopes[v] = (fit.coefficients[0], fit.covariance[0, 0], rise)
        return self._slopes[v]

    @cached_property
    def _mean_and_spread(self) -> tuple[float, float]:
        """The mean over the items as they occur, and the variance between items beyond chance."""
        items = [v for v in range(len(self.sample.variables)) if self.applies(v)][:N_REFERENCE]
        slope, variance, _ = np.array([self._slope(v) for v in items]).T
        mean = np.average(slope, weights=1 / variance)
        excess = np.average((slope - mean) ** 2 - variance, weights=1 / variance)
        return float(mean), max(float(excess), 0.0)

    def _loading(self, v: int) -> float:
        (mean, spread), (slope, variance, _) = self._mean_and_spread, self._slope(v)
        return float(
            np.clip(mean + (slope - mean) * spread / (spread + variance), 0, LARGEST_RATIO * mean)
        )

    def theta(self, target: int, other: int) -> float:
        """Return the pair's θ in the target's regression if it had no link of its own."""
        if (
            not (self.applies(target) and self.applies(other))
            or (mean := self._mean_and_spread[0]) <= 0
        ):
            return 0.0
        return self._loading(target) * self._slope(target)[2] * (self._loading(other) / mean - 1)
