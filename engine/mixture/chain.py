"""One Markov chain on the partitions of some points."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers
from .moves import move_within_rounding, reseat, split_or_merge
from .points import Points
from .prior import CLOSENESS, KAPPA_STEP, KAPPAS, Hyperparameters, Prior, next_shape
from .tables import Tables, count_points, log_joint

MAX_TABLES = 100
PROPOSALS = 3  # splits or merges in a sweep
EM_STEPS = 4
ROUNDING_EVERY = 3  # sweeps


class Choice(NamedTuple):
    """One Gibbs step. The arrays have an entry for each of `tables`, and a last for a new one.

    `sizes` leave the point out, and end with β. `likelihoods` are densities in standard units.
    """

    point: int
    tables: Integers
    sizes: Floats
    likelihoods: Floats
    probabilities: Floats
    chosen: int


class Chain:
    """The state of the sampler: each point's table, the prior in use, and unrounded values."""

    def __init__(self, points: Points, beta: float, rng: np.random.Generator) -> None:
        self.beta = beta
        self.rng = rng
        self.n = len(points.values)
        self.hyperparameters = Hyperparameters(np.eye(len(points.steps)), 0, 0)
        self.prior = self.hyperparameters.prior(self.n)
        self._recorded = np.column_stack([np.ones(self.n), points.values])
        self._steps = np.append(0.0, points.steps)
        self.points = self._unrounded()
        self.labels = np.zeros(self.n, np.int64)
        self.likeliest = self.labels.copy()
        room = min(self.n, MAX_TABLES)
        self.tables = Tables.empty(room, len(self._steps))
        self._log_likelihoods, self._weights = np.zeros((2, room + 1))
        self._proposed = self.labels.copy()
        self._sweeps = 0

    @property
    def occupied(self) -> Integers:
        """The tables that seat a point."""
        return np.flatnonzero(self.tables.sizes[: len(self._weights) - 1])

    def start_from(self, labels: Integers) -> float:
        """Seat the points as given, under the prior that suits that best. Return the log joint."""
        self.labels[:] = labels
        count_points(self.tables, self.points, self.labels)
        moments, sizes = self._statistics
        sums = moments[:, 0, 1:]
        within = moments[:, 1:, 1:].sum(axis=0) - sums.T / sizes @ sums
        pooled = (within + 1e-9 * self.n * np.eye(len(within))) / max(self.n - len(sizes), 1)
        best = max(
            (Hyperparameters(pooled, len(CLOSENESS) - 1, kappa) for kappa in range(len(KAPPAS))),
            key=self._use,
        )
        candidates = [best]
        for closeness in (0, len(CLOSENESS) // 2, len(CLOSENESS) - 1):
            found = best._replace(closeness=closeness)
            for _ in range(EM_STEPS):
                found = found._replace(shape=next_shape(found.prior(self.n), moments, sizes, None))
            candidates.append(found)
        best = max(candidates, key=lambda found: self._use(found) + found.log_density())
        return self._use(best) + best.log_density()

    def sweep(self) -> None:
        """Update the prior, propose splits and merges, and then reseat every point once."""
        if self._steps.any() and self._sweeps % ROUNDING_EVERY == 0:
            proposals, uniforms = self._unrounded(), self.rng.random(self.n)
            move_within_rounding(
                self.tables, self.prior, self.points, self.labels, proposals, uniforms
            )
        self._sweeps += 1
        count_points(self.tables, self.points, self.labels)
        self.update_prior()
        order = self.rng.permutation(self.n)
        for _ in range(PROPOSALS):
            self.split_or_merge(order)
        self.reseat(np.arange(self.n))

    def update_prior(self) -> None:
        """Draw S by Gibbs sampling, then propose neighbours of ν and κ by Metropolis' rule.

        The last proposal scales S with κ, since small tables fix little but their ratio.
        """
        now = self.hyperparameters._replace(
            shape=next_shape(self.prior, *self._statistics, self.rng)
        )
        score = self._use(now) + now.log_density()
        first, second, third = (1 if u < 0.5 else -1 for u in self.rng.random(3))
        for closer, nearer, scale in (
            (first, 0, 1),
            (0, second, 1),
            (0, third, KAPPA_STEP**-third),
        ):
            other = Hyperparameters(scale * now.shape, now.closeness + closer, now.kappa + nearer)
            if 0 <= other.closeness < len(CLOSENESS) and 0 <= other.kappa < len(KAPPAS):
                proposed = self._use(other) + other.log_density()
                if proposed - score > -self.rng.exponential():
                    now, score = other, proposed
        self._use(now)

    def split_or_merge(self, order: Integers) -> bool:
        """Propose one split or merge, about two random points. Say if it was accepted."""
        i = int(self.rng.integers(self.n))
        j = (i + int(self.rng.integers(1, self.n))) % self.n
        return split_or_merge(*self._state, i, j, order, self.rng.random(self.n), self._proposed)

    def reseat(self, order: Integers) -> None:
        """Make a Gibbs step for each of some points."""
        uniforms = self.rng.random(len(order))
        reseat(*self._state, order, uniforms, self._log_likelihoods, self._weights, self.likeliest)

    def step(self, point: int) -> Choice:
        """Make one Gibbs step, and return the numbers that it went by."""
        others = np.bincount(np.delete(self.labels, point))
        tables = np.flatnonzero(others)
        self.reseat(np.array([point]))
        at = np.append(tables, -1)
        return Choice(
            point,
            tables,
            np.append(others[tables], self.beta),
            np.exp(self._log_likelihoods[at]),
            self._weights[at] / self._weights[at].sum(),
            int(self.labels[point]),
        )

    @property
    def _statistics(self) -> tuple[Floats, Integers]:
        """The occupied tables' moments and sizes."""
        occupied = self.occupied
        return self.tables.moments[occupied], self.tables.sizes[occupied]

    @property
    def _state(self) -> tuple[Tables, Prior, float, Floats, Integers]:
        return self.tables, self.prior, self.beta, self.points, self.labels

    def _use(self, hyperparameters: Hyperparameters) -> float:
        """Put a prior in use, and return the log joint of the points and the partition."""
        self.hyperparameters = hyperparameters
        self.prior = hyperparameters.prior(self.n)
        return log_joint(self.tables, self.prior, self.beta, self._weights)

    def _unrounded(self) -> Floats:
        """Draw for each point a value that rounds to the recorded one."""
        return self._recorded + self._steps * (self.rng.random(self._recorded.shape) - 0.5)
