"""One state of a chain, in a form that all models share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats, Integers
from .arrangement import Arrangement
from .blocks import block_statistics, log_marginals_of
from .cells import Cells
from .hyperparameters import copy_prior
from .likelihoods.base import BlockPrior
from .likelihoods.dispatch import posterior_means

BLOCK_COST = 3.0  # nats; about what the Mondrian prior charges for a cut at a given place


@dataclass(frozen=True, eq=False)
class Sample:
    """A partition, the hyperparameters at that moment, and the blocks' statistics.

    With one partition for both sides, the blocks on the diagonal have `inner_prior`. A block of an
    undirected network and its mirror then hold the same statistics, and count once.
    """

    arrangement: Arrangement
    prior: BlockPrior
    blocks: Floats
    log_likelihood: float  # marginal, without the base measure
    inner_prior: BlockPrior | None = None

    @classmethod
    def of(
        cls,
        arrangement: Arrangement,
        cells: Cells,
        prior: BlockPrior,
        inner_prior: BlockPrior | None = None,
    ) -> "Sample":
        """Count the cells into an arrangement's blocks."""
        tiling = np.ascontiguousarray(arrangement.tiling)
        blocks = block_statistics(
            prior, cells.by_row, arrangement.rows, arrangement.columns, tiling
        )
        logs = log_marginals_of(prior, blocks)
        if not cells.one_partition:
            return cls(arrangement, copy_prior(prior), blocks, float(logs.sum()))
        inner_prior = copy_prior(inner_prior or prior)
        repeats = 1 + cells.undirected
        inner = tiling.diagonal()
        blocks[inner] /= repeats
        logs[inner] = repeats * log_marginals_of(inner_prior, blocks[inner])
        return cls(arrangement, copy_prior(prior), blocks, logs.sum() / repeats, inner_prior)

    def rearranged(self, arrangement: Arrangement, cells: Cells) -> "Sample":
        """Return another partition under the same hyperparameters."""
        return Sample.of(arrangement, cells, self.prior, self.inner_prior)

    @property
    def sides(self) -> tuple[Integers, ...]:
        """The groups of the rows and of the columns; of a network, the groups of the nodes."""
        where = self.arrangement
        return (where.rows,) if self.inner_prior else (where.rows, where.columns)

    @property
    def log_prior(self) -> float:
        """The groups' log probability under Ewens' law at β = 1, up to a constant."""
        return float(sum(gammaln(np.bincount(side)).sum() for side in self.sides))

    @property
    def log_posterior(self) -> float:
        """The log likelihood plus `log_prior`."""
        return self.log_likelihood + self.log_prior

    @property
    def description_length(self) -> float:
        """The nats that it takes to describe the matrix, up to a constant.

        They pay for the cells given the blocks, the groups under Ewens' law at β = 1, and
        `BLOCK_COST` for each block's shape.
        """
        return BLOCK_COST * self.arrangement.n_blocks - self.log_posterior

    def in_order(self) -> "Sample":
        """Put a grid's like groups side by side. Any other tiling has its order already."""
        where = self.arrangement
        if where.n_blocks < where.tiling.size:
            return self
        return replace(self, arrangement=where.seriated(self.means, bool(self.inner_prior)))

    def by_prior(self, of_blocks: Callable[[BlockPrior, Floats], Floats]) -> Floats:
        """Return a row for each block, from a function of some blocks and their prior."""
        found = of_blocks(self.prior, self.blocks)
        if self.inner_prior:
            inner = self.arrangement.tiling.diagonal()
            found[inner] = of_blocks(self.inner_prior, self.blocks[inner])
        return found

    @cached_property
    def means(self) -> Floats:
        """A row for each block: its levels' posterior probabilities, or its coded mean alone."""
        return self.by_prior(posterior_means)
