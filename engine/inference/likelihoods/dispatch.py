"""The functions through which samplers use whichever likelihood their prior names.

They are put together from the registry. A sampler is thus compiled once for all likelihoods, and
knows none of them.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...arrays import Floats
from ...compiled import inlined
from . import LIKELIHOODS
from .base import BlockPrior, Index

# Likelihoods that differ only in how they code cells share one `log_marginal`, and all its code.
_FIRST_NAMES = {record.log_marginal: name for name, record in reversed(LIKELIHOODS.items())}
_NAMES = [name for name in LIKELIHOODS if name in _FIRST_NAMES.values()]
_RECORDS = [LIKELIHOODS[name] for name in _NAMES]
KERNELS = [record.log_marginal for record in _RECORDS]


def _switch(name: str, cases: Sequence[Callable[..., Any]], first: int = 0) -> Callable[..., Any]:
    """Return a subroutine `f(prior, ...)` that calls `cases[prior.likelihood]`.

    It is a chain of tests, because a call through a table could not be inlined.
    """
    this_case = cases[first]
    if first == len(cases) - 1:
        return this_case
    later_cases = _switch(name, cases, first + 1)

    def choose(prior: BlockPrior, *arguments: Any) -> Any:
        if prior.likelihood == first:
            return this_case(prior, *arguments)
        return later_cases(prior, *arguments)

    choose.__qualname__ = f"{name}_from_{first}"  # Numba names machine code by this
    return inlined(choose)


def _summed_over_strip(name: str) -> Callable[..., float]:
    """Return one likelihood's own loop over a strip, so that the choice is made outside it."""
    of_block = LIKELIHOODS[name].log_marginal

    def of_strip(
        prior: BlockPrior, blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float
    ) -> float:
        total = 0.0
        for g in range(width):
            b = np.uint64(k * width + g)
            total += of_block(prior, blocks, b, extra, np.uint64(i * width + g), sign)
        return total

    of_strip.__qualname__ = f"{name}_strip_log_marginal"
    return inlined(of_strip)


_add_cell = _switch("add_cell", [record.add_cell for record in _RECORDS])
_log_marginal = _switch("log_marginal", [record.log_marginal for record in _RECORDS])
_log_base_measure = _switch("log_base_measure", [record.log_base_measure for record in _RECORDS])
_strip_log_marginal = _switch("strip_log_marginal", list(map(_summed_over_strip, _NAMES)))


@inlined
def add_cell(prior: BlockPrior, blocks: Floats, b: Index, value: float) -> None:
    """Count a coded cell into the statistics `blocks[b]`."""
    _add_cell(prior, blocks, np.uint64(b), value)


@inlined
def log_marginal(prior: BlockPrior, blocks: Floats, b: Index) -> float:
    """Return the log marginal likelihood of `blocks[b]`, without its base measure."""
    return _log_marginal(prior, blocks, np.uint64(b), blocks, np.uint64(b), 0.0)


@inlined
def log_marginal_with(
    prior: BlockPrior, blocks: Floats, b: Index, extra: Floats, e: Index, sign: float
) -> float:
    """Return the log marginal likelihood of `blocks[b] + sign * extra[e]`."""
    return _log_marginal(prior, blocks, np.uint64(b), extra, np.uint64(e), sign)


@inlined
def strip_log_marginal(
    prior: BlockPrior, blocks: Floats, k: int, extra: Floats, i: int, width: int, sign: float
) -> float:
    """Return the log marginal likelihood of strip k of `blocks` plus `sign` × strip i of `extra`.

    A strip is `width` consecutive rows of statistics, one for each group of the other side.
    """
    return _strip_log_marginal(prior, blocks, k, extra, i, width, sign)


@inlined
def log_base_measure(prior: BlockPrior, value: float) -> float:
    """Return the term of a cell's log probability that `log_marginal` leaves out."""
    return _log_base_measure(prior, value)


def posterior_means(prior: BlockPrior, blocks: Floats) -> Floats:
    """Return a row for each block: its levels' probabilities, or its coded mean alone."""
    return _RECORDS[prior.likelihood].posterior_means(prior, blocks)


def draw_weights(prior: BlockPrior, blocks: Floats, rng: np.random.Generator) -> Floats:
    """Draw each block's parameter, as the weights of its statistics in the log likelihood."""
    return _RECORDS[prior.likelihood].draw_weights(prior, blocks, rng)
