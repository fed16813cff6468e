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

MAX_GROUPS = 200  # on each side; the priors are conditioned on this


class Sampler(Protocol):
    """The state of one chain, and the moves that change it."""

    move_counts: Integers  # see `acceptance`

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
        starts_from: The model that a chain warms up on first; None to start from a rough grid.
        new_sampler: `(start, cells, rng)` gives a sampler, from the last sample of that model.
        moves: The moves that the sampler counts, numbered from 0.
    """

    title: str
    starts_from: str | None
    new_sampler: Callable[[Sample, Cells, np.random.Generator], Sampler]
    moves: type[Enum]
