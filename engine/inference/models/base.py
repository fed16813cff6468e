"""What a block model must provide."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

import numpy as np

from ...arrays import Floats, Integers
from ..arrangement import Arrangement
from ..cells import Cells
from ..likelihoods.base import BlockPrior
from ..sample import Sample

# The priors are conditioned on these.
MAX_GROUPS = 1_000  # on each side, in the IRM
MAX_PIECES = 200  # in the tiling model


class Sampler(Protocol):
    """The state of one chain, and the moves that change it."""

    move_counts: Integers  # see `acceptance`
    inner_prior: BlockPrior | None  # of the diagonal blocks, if both sides have one partition

    @property
    def parameters(self) -> Floats:
        """The current parameters of the prior on partitions."""

    @property
    def arrangement(self) -> Arrangement:
        """The current partition."""

    def sweep(
        self, cells: Cells, prior: BlockPrior, rng: np.random.Generator, sweeps: int, learn: bool
    ) -> None:
        """Run sweeps that leave the posterior invariant.

        `parameters` and `prior.hyper` are sampled too if `learn`, and are otherwise held fixed.
        """


@dataclass(frozen=True, kw_only=True)
class BlockModel:
    """A prior on the partitions of a matrix, with its sampler.

    Attributes:
        title: Its name for readers.
        starts_from: The model that a chain warms up on first; None to start from a search.
        new_sampler: `(start, cells, rng)` gives a sampler, from the last sample of that model.
        moves: The moves that the sampler counts, numbered from 0.
        fits_networks: Whether it can give both sides one partition, and follows a sparse matrix's
            entries in time and memory.
        cost: The time of a sweep, as a multiple of the IRM's.
    """

    title: str
    starts_from: str | None
    new_sampler: Callable[[Sample, Cells, np.random.Generator], Sampler]
    moves: type[Enum]
    fits_networks: bool = False
    cost: float = 1.0
