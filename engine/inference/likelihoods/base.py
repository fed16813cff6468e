"""What a likelihood must provide, and the prior that kernels carry around."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...compiled import inlined
from ...data.matrix import Matrix

MAX_LEVELS = 64

Index = int | np.uint64  # an unsigned one is not tested for being negative

LOG_NORMALISER, HYPER_SUM = range(2)  # places in `BlockPrior.derived`


class BlockPrior(NamedTuple):
    """The conjugate prior that all blocks share, at one chain's current hyperparameters."""

    likelihood: int  # its place in the registry
    n_statistics: int  # sufficient statistics of a block
    n_gridded: int  # see `Hyperprior`
    hyper: Floats  # the hyperparameters
    hyper_means: Floats  # of their exponential priors
    derived: Floats  # what makes an empty block's log marginal 0, and the sum of `hyper`
    log_gamma_table: Floats


class Hyperprior(NamedTuple):
    """Independent exponential priors on the hyperparameters.

    Moderate means make blocks differ a priori, so that noise is explained by one block.
    """

    means: list[float]
    n_gridded: int  # this many, from the first, stay on the grid that `log_gamma` needs


class Units(NamedTuple):
    """How coded cells stand for the data: as places in `levels`, or as (x − centre)/spread."""

    levels: tuple[float | str, ...] = ()
    centre: float = 0.0
    spread: float = 1.0


def unstandardise(means: Floats, units: Units) -> Floats:
    """Turn coded means into centre + spread × mean, in place."""
    means *= units.spread
    means += units.centre
    return means


@inlined
def no_base_measure(prior: BlockPrior, value: float) -> float:
    """Return log h(x) = 0, for a likelihood whose `log_marginal` leaves nothing out."""
    return 0.0


@dataclass(frozen=True, kw_only=True)
class Likelihood:
    """A conjugate likelihood of a block's cells, with the block's parameter integrated out.

    A block is a row of sufficient statistics, which add up over its cells. `add_cell`,
    `log_marginal` and `log_base_measure` run inside kernels, so they must be `@inlined`.

    Attributes:
        suits: `(matrix, distinct)` says whether to use it when the caller names no likelihood.
            `distinct` holds the values that occur, in order; all of them, if they are no more
            than `MAX_LEVELS`.
        encode: `(matrix, distinct)` gives the cells as float32, with NaN where they are missing,
            and their units. It raises `InputError` for a cell that cannot be.
        n_statistics: The length of a block's row; None for one count a level.
        hyperprior: `(observed, units)` gives the hyperprior, from the observed coded cells.
        add_cell: `(prior, blocks, b, value)` counts a coded cell into `blocks[b]`.
        log_marginal: `(prior, blocks, b, extra, e, sign)` gives log ∫ p(cells | θ) p(θ) dθ for the
            statistics `blocks[b] + sign * extra[e]`. It adds `prior.derived[LOG_NORMALISER]` in
            place of the terms that depend on the hyperparameters alone.
        log_base_measure: `(prior, value)` gives a cell's term that `log_marginal` leaves out,
            because no partition changes it.
        posterior_means: `(prior, blocks)` gives a row for each block: each level's probability,
            or the mean of a coded cell alone. The last column is the prediction.
        in_units: `(means, units)` turns such predictions into the data's units, in place.
        categorical: Whether values are only names. Numbers are then read as names too, and the
            prediction is the likeliest level.
    """

    suits: Callable[[Matrix, Floats], bool]
    encode: Callable[[Matrix, Floats], tuple[Floats, Units]]
    n_statistics: int | None
    hyperprior: Callable[[Floats, Units], Hyperprior]
    add_cell: Callable[[BlockPrior, Floats, Index, float], None]
    log_marginal: Callable[[BlockPrior, Floats, Index, Floats, Index, float], float]
    log_base_measure: Callable[[BlockPrior, float], float] = no_base_measure
    posterior_means: Callable[[BlockPrior, Floats], Floats]
    in_units: Callable[[Floats, Units], Floats] = unstandardise
    categorical: bool = False


def require_numbers(matrix: Matrix, likelihood: str) -> None:
    """Raise `InputError` if the matrix holds words."""
    if matrix.levels:
        raise matrix.refuse(
            ~np.isnan(matrix.values),
            f"which is no number, so it cannot be a {likelihood} value. Choose categorical.",
        )
