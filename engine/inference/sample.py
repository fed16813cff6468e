"""One state of a chain, in a form that all models share."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats
from .arrangement import Arrangement
from .blocks import block_statistics
from .cells import Cells
from .hyperparameters import copy_prior
from .likelihoods.base import BlockPrior
from .likelihoods.dispatch import posterior_means

BLOCK_COST = 3.0  # nats; about what the Mondrian prior charges for a cut at a given place


@dataclass(frozen=True, eq=False)
class Sample:
    """A partition, the hyperparameters at that moment, and the blocks' statistics."""

    arrangement: Arrangement
    prior: BlockPrior
    blocks: Floats
    log_likelihood: float  # marginal, without the base measure

    @classmethod
    def of(cls, arrangement: Arrangement, cells: Cells, prior: BlockPrior) -> "Sample":
        """Count the cells into an arrangement's blocks."""
        tiling = np.ascontiguousarray(arrangement.tiling)
        blocks, log_likelihood = block_statistics(
            prior, cells.by_row, arrangement.rows, arrangement.columns, tiling
        )
        return cls(arrangement, copy_prior(prior), blocks, log_likelihood)

    @property
    def description_length(self) -> float:
        """The nats that it takes to describe the matrix, up to a constant.

        They pay for the cells given the blocks, the groups under Ewens' law at β = 1, and
        `BLOCK_COST` for each block's shape.
        """
        where = self.arrangement
        groups = sum(gammaln(np.bincount(side)).sum() for side in (where.rows, where.columns))
        return BLOCK_COST * where.n_blocks - self.log_likelihood - float(groups)

    def in_order(self) -> "Sample":
        """Put a grid's like groups side by side. Any other tiling has its order already."""
        where = self.arrangement
        if where.n_blocks < where.tiling.size:
            return self
        return replace(self, arrangement=where.seriated(self.means))

    @cached_property
    def means(self) -> Floats:
        """A row for each block: its levels' posterior probabilities, or its coded mean alone."""
        return posterior_means(self.prior, self.blocks)
