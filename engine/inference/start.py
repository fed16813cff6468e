"""A search for good partitions, from which the chains start.

Groups merge far more readily than they split, so it begins with too many, sweeps and merges. It
then halves every group and does so again, for as long as that leads to a much better partition.
"""

import math
import threading

import numpy as np

from ..arrays import Floats, Integers
from .arrangement import Arrangement
from .cells import Cells
from .embedding import k_means, spectral_points
from .hyperparameters import copy_prior, new_prior
from .merging import merge_order, merged
from .models import MODELS
from .models.base import MAX_GROUPS
from .sample import Sample

FIRST_GROUPS = 24
FIRST_GROUPS_OF_A_NETWORK = 64
SWEEPS = 3  # between merges
MAX_MERGE_ROUNDS = 4
MAX_HALVINGS = 6
LEAST_GAP = 20.0  # nats


class Starts:
    """Each chain's first sample. All are searched for when the first is asked for.

    Each chain has a search of its own. One that ends far below the best takes the best one's
    result, since no sampler would climb that far, and the posterior has no mass there.
    """

    def __init__(self, cells: Cells, n_chains: int, rng: np.random.Generator) -> None:
        self._arguments = cells, n_chains, rng
        self._lock = threading.Lock()
        self._samples: list[Sample] = []

    def of_chain(self, number: int) -> Sample:
        with self._lock:
            self._samples = self._samples or _search_for_all(*self._arguments)
        return self._samples[number]


def _search_for_all(cells: Cells, n_chains: int, rng: np.random.Generator) -> list[Sample]:
    points = [spectral_points(cells, axis, rng) for axis in range(2 - cells.one_partition)]
    found = [_search(cells, points, rng) for _ in range(n_chains)]
    best = max(found, key=lambda sample: sample.log_posterior)
    return [best if _is_far_better(best, sample) else sample for sample in found]


def _is_far_better(one: Sample, other: Sample) -> bool:
    """Return whether two samples differ by more than samples of one mode do, which is about √n."""
    n_lines = sum(len(groups) for groups in one.sides)
    return one.log_posterior > other.log_posterior + LEAST_GAP + 2 * math.sqrt(n_lines)


def _search(cells: Cells, points: list[Floats], rng: np.random.Generator) -> Sample:
    most = FIRST_GROUPS_OF_A_NETWORK if cells.one_partition else FIRST_GROUPS
    sides = [
        k_means(side, min(most, math.ceil(1.5 * math.sqrt(len(side)))), rng) for side in points
    ]
    first = Sample.of(Arrangement.grid(sides[0], sides[-1]), cells, new_prior(cells))
    best = _swept_and_merged(first, cells, rng)
    for _ in range(MAX_HALVINGS):
        sides = [_halved(*side) for side in zip(best.sides, points, strict=True)]
        finer = best.rearranged(Arrangement.grid(sides[0], sides[-1]), cells)
        earlier = best
        best = max(best, _swept_and_merged(finer, cells, rng), key=lambda s: s.log_posterior)
        grew = best.arrangement.n_blocks > 1.5 * earlier.arrangement.n_blocks
        if not (grew and _is_far_better(best, earlier)):
            break
    return best


def _halved(groups: Integers, points: Floats) -> Integers:
    """Split each group in two by its lines' points, the largest first, while there is room."""
    halves = groups.copy()
    sizes = np.bincount(groups)
    for k in np.argsort(-sizes, kind="stable")[: MAX_GROUPS - len(sizes)]:
        members = np.flatnonzero(groups == k)
        centred = points[members] - points[members].mean(axis=0)
        widest = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        halves[members[centred @ widest > 0]] = len(sizes) + k
    return np.unique(halves, return_inverse=True)[1]


def _swept_and_merged(sample: Sample, cells: Cells, rng: np.random.Generator) -> Sample:
    """Alternate sweeps with every merge that raises the posterior, until there is none."""
    for _ in range(MAX_MERGE_ROUNDS):
        prior = copy_prior(sample.prior)
        sampler = MODELS["irm"].new_sampler(sample, cells, rng)
        sampler.sweep(cells, prior, rng, SWEEPS, learn=True)
        sample = swept = Sample.of(sampler.arrangement, cells, prior, sampler.inner_prior)
        for axis in range(len(sample.sides)):
            pairs = merge_order(sample, cells, axis, while_better=True)
            if pairs:
                merges = [pairs if side == axis else [] for side in range(len(sample.sides))]
                sample = merged(sample, cells, merges)
        if sample is swept:
            break
    return sample
