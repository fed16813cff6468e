"""One Markov chain of any model, advanced a round of sweeps at a time."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from ..arrays import Integers
from ..compiled import always_compiled
from .acceptance import new_counts
from .cells import Cells
from .hyperparameters import copy_prior
from .models import MODELS, stages_of
from .sample import Sample

SWEEPS_PER_ROUND = 4  # a round gives one sample
WARM_UP_ROUNDS = 10  # of each model that comes before the chain's own
MAX_KEPT = 64
MAX_KEPT_LINES = 2_000_000  # over a chain's samples, of which a large matrix keeps fewer


class TracePoint(NamedTuple):
    """What convergence is judged by."""

    log_likelihood: float
    n_blocks: int


class History(NamedTuple):
    """What a chain has done since its warm-up. It is never changed, so any thread may read it."""

    trace: list[TracePoint]  # a point for each round
    kept: dict[int, Sample]  # by round: evenly spaced samples from the second half
    move_counts: Integers


class Chain:
    """A chain that warms up on the models that its own starts from, and then keeps a history."""

    def __init__(
        self, cells: Cells, model: str, start: Callable[[], Sample], rng: np.random.Generator
    ) -> None:
        self.history = History([], {}, new_counts(MODELS[model].moves))
        self.latest: Sample | None = None
        self.rounds = 0
        self._warm_up = warm_up_rounds(model)
        self._spacing = 1
        self._rounds = _run_rounds(cells, model, start, rng)
        self._max_kept = min(max(MAX_KEPT_LINES // sum(cells.shape), 8), MAX_KEPT)

    @property
    def trace(self) -> list[TracePoint]:
        return self.history.trace

    def advance(self) -> None:
        """Run one round."""
        with always_compiled():
            sample, move_counts = next(self._rounds)
        self.latest = sample
        self.rounds += 1
        if self.rounds > self._warm_up:
            point = TracePoint(sample.log_likelihood, sample.arrangement.n_blocks)
            self.history = History([*self.trace, point], self._thinned(sample), move_counts)

    def _thinned(self, newest: Sample) -> dict[int, Sample]:
        """Return the samples to keep, now that there is one more."""
        at = len(self.trace)
        if len(self.history.kept) >= self._max_kept:
            self._spacing *= 2
        samples = self.history.kept | {at: newest}
        burn_in = (at + 1) // 2
        return {k: s for k, s in samples.items() if k >= burn_in and k % self._spacing == 0}


def warm_up_rounds(model: str) -> int:
    """Return how many rounds a chain runs before it reaches its own model."""
    return WARM_UP_ROUNDS * (len(stages_of(model)) - 1)


def _run_rounds(
    cells: Cells, model: str, start: Callable[[], Sample], rng: np.random.Generator
) -> Iterator[tuple[Sample, Integers]]:
    """Yield each round's sample, and the counts of the current sampler's moves so far."""
    sample = start()
    prior = copy_prior(sample.prior)
    for stage in stages_of(model):
        sampler = MODELS[stage].new_sampler(sample, cells, rng)
        for _ in count() if stage == model else range(WARM_UP_ROUNDS):
            sampler.sweep(cells, prior, rng, SWEEPS_PER_ROUND, learn=True)
            sample = Sample.of(sampler.arrangement, cells, prior, sampler.inner_prior)
            yield sample, sampler.move_counts.copy()
