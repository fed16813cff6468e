"""What a likelihood must provide, and the prior that kernels carry around."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers
from ...compiled import inlined
from ...data.matrix import Matrix
from ..dispersion import Dispersion
from ..listed import Listed
from ..offsets import Offsets, Sides

MAX_LEVELS = 64

Index = int | np.uint64  # an unsigned one is not tested for being negative

LOG_NORMALISER, HYPER_SUM = range(2)  # places in `BlockPrior.derived`


class BlockPrior(NamedTuple):
    """The conjugate prior that all blocks share, at one chain's current hyperparameters."""

    likelihood: int  # its place in `dispatch.KERNELS`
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
    """How coded cells stand for the data. Each likelihood uses the fields that it needs."""

    levels: tuple[float | str, ...] = ()  # the values of binary or categorical cells
    centre: float = 0.0
    spread: float = 1.0
    knots: Floats = np.empty(0)  # values in rising order, at which the code is known or changes
    codes: Floats = np.empty(0)
    dispersion: Dispersion = Dispersion()


class Coded(NamedTuple):
    """Cells as a likelihood takes them."""

    values: Floats
    exposures: Floats | None = None  # how many cells each counts as; None for one


def unstandardise(means: Floats, units: Units) -> Floats:
    """Turn coded means into centre + spread × mean."""
    return units.centre + units.spread * means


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
        check: `(matrix)` raises `InputError` for a cell that cannot be.
        fit_offsets: `(listed, sides)` estimates offsets; None if there can be none.
        units: `(matrix, listed, offsets)` learns how to code the cells.
        encode: `(values, i, j, offsets, units)` codes values of the cells (i, j).
        sparse: Whether a 0 is coded 0 and adds only its exposure to statistic 0, so that zeros need
            not be listed.
        n_statistics: `(units)` gives the length of a block's row.
        hyperprior: `(mean, units)` gives the hyperprior, from the mean of the coded cells.
        add_cell: `(prior, blocks, b, value)` counts a coded cell into `blocks[b]`.
        log_marginal: `(prior, blocks, b, extra, e, sign)` gives log ∫ p(cells | θ) p(θ) dθ for the
            statistics `blocks[b] + sign * extra[e]`. It adds `prior.derived[LOG_NORMALISER]` in
            place of the terms that depend on the hyperparameters alone.
        log_base_measure: `(prior, value)` gives a cell's term that `log_marginal` leaves out,
            because no partition changes it.
        posterior_means: `(prior, blocks)` gives a row for each block: each level's probability,
            or the mean of a coded cell alone. The last column is the prediction.
        draw_weights: `(prior, blocks, rng)` draws each block's parameter θ from its posterior, as
            the weights w for which log p(cells | θ) = w · statistics + a constant.
        in_units: `(means, units)` turns predictions into the data's units. None if the code loses
            the values; a block's prediction is then the mean of its values.
        categorical: Whether values are only names. Numbers are then read as names too, and the
            prediction is the likeliest level.
    """

    check: Callable[[Matrix], None]
    fit_offsets: Callable[[Listed, Sides], Offsets] | None = None
    units: Callable[[Matrix, Listed, Offsets], Units]
    encode: Callable[[Floats, Integers, Integers, Offsets, Units], Coded]
    sparse: bool = False
    n_statistics: Callable[[Units], int]
    hyperprior: Callable[[float, Units], Hyperprior]
    add_cell: Callable[[BlockPrior, Floats, Index, float], None]
    log_marginal: Callable[[BlockPrior, Floats, Index, Floats, Index, float], float]
    log_base_measure: Callable[[BlockPrior, float], float] = no_base_measure
    posterior_means: Callable[[BlockPrior, Floats], Floats]
    draw_weights: Callable[[BlockPrior, Floats, np.random.Generator], Floats]
    in_units: Callable[[Floats, Units], Floats] | None = unstandardise
    categorical: bool = False


def require_numbers(matrix: Matrix) -> None:
    """Raise `InputError` if the matrix holds words."""
    if matrix.levels:
        raise matrix.refuse(
            ~np.isnan(matrix.entries), "which is no number. Choose the categorical likelihood."
        )


def log_gamma_draws(shapes: Floats, rng: np.random.Generator) -> Floats:
    """Return the logarithms of Gamma(shape, 1) draws, which at a small shape would underflow."""
    return np.log(rng.standard_gamma(shapes + 1)) - rng.standard_exponential(shapes.shape) / shapes
