"""A matrix as a list of cells, and whether it is one network."""

from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import ndtri

from ..arrays import Flags, Floats, Integers, owners, sums_by
from ..data.matrix import Matrix
from ..errors import InputError

SPARSE_SHARE = 0.25  # with at most this share of cells other than 0, zeros are not listed
MAX_SAMPLED = 20_000


class Form(Enum):
    """What the rows and columns of a matrix are to each other."""

    TWO_SIDED = "two-sided"
    DIRECTED = "directed"
    UNDIRECTED = "undirected"


@dataclass(frozen=True, eq=False)
class Listed:
    """Cells (i, j) with their values, in reading order.

    If the list is `sparse`, the other cells are 0, and a NaN lists a missing one. Otherwise the
    other cells are missing.
    """

    shape: tuple[int, int]
    i: Integers = field(repr=False)
    j: Integers = field(repr=False)
    values: Floats = field(repr=False)
    sparse: bool

    @classmethod
    def of(cls, matrix: Matrix, form: Form, allow_sparse: bool = True) -> "Listed":
        """List a matrix's cells. A network loses its diagonal."""
        few = np.count_nonzero(matrix.entries) <= SPARSE_SHARE * matrix.size
        is_sparse = bool(allow_sparse and few and not matrix.levels)
        cells = matrix.stored if is_sparse else matrix.values
        if form is Form.UNDIRECTED and not sparse.issparse(cells):
            upper = np.where(np.isnan(cells), cells.T, cells)
            cells = np.where(np.tri(len(upper), dtype=bool), upper.T, upper)
        if not is_sparse:
            return cls.of_array(cells, without_diagonal=form is not Form.TWO_SIDED)
        cells = sparse.csr_array(cells)
        if form is not Form.TWO_SIDED:
            cells = cells + sparse.diags_array(np.full(matrix.shape[0], np.nan))
        return cls(matrix.shape, owners(cells.indptr), cells.indices, cells.data, True)

    @classmethod
    def of_array(cls, values: Floats, without_diagonal: bool = False) -> "Listed":
        """List the cells of an array that are not NaN."""
        seen = ~np.isnan(values)
        if without_diagonal:
            np.fill_diagonal(seen, False)
        n_rows, n_columns = values.shape
        i = np.repeat(np.arange(n_rows, dtype=np.int32), seen.sum(axis=1))
        j = np.broadcast_to(np.arange(n_columns, dtype=np.int32), values.shape)[seen]
        return cls((n_rows, n_columns), i, j, values[seen], False)

    @cached_property
    def missing(self) -> Flags:
        return np.isnan(self.values)

    @cached_property
    def known(self) -> Floats:
        """The listed values that are not missing."""
        return self.values[~self.missing] if self.sparse else self.values

    @property
    def n_observed(self) -> int:
        if not self.sparse:
            return len(self.values)
        return self.shape[0] * self.shape[1] - int(self.missing.sum())

    def with_values(self, values: Floats) -> "Listed":
        """Return the same cells with other values. Missing ones stay missing."""
        return replace(self, values=np.where(self.missing, np.nan, values))

    def places(self, axis: int) -> Integers:
        """Return each cell's row (axis 0) or column (axis 1)."""
        return self.j if axis else self.i

    def sums(self, axis: int, values: Floats) -> Floats:
        """Return each row's or column's sum of some numbers, one for each listed cell."""
        return sums_by(self.places(axis), values, self.shape[axis])

    def observed_sums(self, axis: int, across: Floats) -> Floats:
        """Return for each line the sum of `across` over the places where it is observed."""
        weights = across[self.places(1 - axis)]
        if self.sparse:
            return np.maximum(across.sum() - self.sums(axis, weights * self.missing), 0.0)
        return self.sums(axis, weights)

    def to_array(self) -> Floats:
        """Return every cell, with NaN for the missing ones."""
        values = np.full(self.shape, 0.0 if self.sparse else np.nan)
        values[self.i, self.j] = self.values
        return values

    def without(self, hidden: Flags) -> "Listed":
        """Return the list with some more cells missing."""
        values = np.where(hidden, np.nan, self.to_array())
        if not self.sparse:
            return Listed.of_array(values)
        cells = sparse.csr_array(values)
        return Listed(self.shape, owners(cells.indptr), cells.indices, cells.data, True)


def sampled(values: NDArray[Any]) -> NDArray[Any]:
    """Return some values, or a fixed random `MAX_SAMPLED` of them."""
    if len(values) <= MAX_SAMPLED:
        return values
    return values[np.random.default_rng(0).integers(len(values), size=MAX_SAMPLED)]


def normal_scores(values: Floats) -> tuple[Floats, Floats]:
    """Return the distinct values of a sample, and Φ⁻¹ of the share of the sample below each.

    Half of a value's own ties count as below it.
    """
    distinct, counts = np.unique(sampled(values), return_counts=True)
    return distinct, ndtri((np.cumsum(counts) - counts / 2) / counts.sum())


def form_of(matrix: Matrix, network: bool | None = None) -> Form:
    """Return whether a matrix is one network, unless `network` says so, and whether directed.

    It is one if its rows and columns have the same names. Where they are only numbered, as in any
    square array, it must also be symmetric, sparse in storage, or empty on the diagonal alone.
    """
    square = matrix.shape[0] == matrix.shape[1] > 2
    if network and not square:
        raise InputError(
            f"The matrix is {matrix.shape[0]:,} × {matrix.shape[1]:,}, but a network is square,"
            " with three nodes or more. Leave `network` out."
        )
    if not square or network is False:
        return Form.TWO_SIDED
    numbered = [_is_numbering(labels) for labels in (matrix.rows, matrix.columns)]
    same = matrix.rows.equals(matrix.columns)
    named_alike = bool(network) or (same and not any(numbered))
    if not (named_alike or any(numbered)) or (network is None and _only_diagonal(matrix)):
        return Form.TWO_SIDED
    if _is_symmetric(matrix, by_half=named_alike):
        return Form.UNDIRECTED
    if named_alike or (same and (matrix.is_sparse or _lacks_diagonal(matrix.stored))):
        return Form.DIRECTED
    return Form.TWO_SIDED


def _is_numbering(labels: pd.Index) -> bool:
    """Return whether labels count up from 0 or from 1."""
    first = str(labels[0])
    if first not in ("0", "1"):
        return False
    return all(str(label) == str(k) for k, label in enumerate(labels, int(first)))


def _only_diagonal(matrix: Matrix) -> bool:
    observed_on_it = np.count_nonzero(~np.isnan(matrix.stored.diagonal()))
    return matrix.size - matrix.n_missing == observed_on_it


def _is_symmetric(matrix: Matrix, by_half: bool) -> bool:
    """Return whether mirror cells agree, up to rounding. With `by_half`, one triangle will do."""
    if matrix.is_sparse:
        return matrix.symmetric
    values = matrix.stored
    seen = ~np.isnan(values)
    paired = seen & seen.T
    if not by_half and 2 * paired.sum() < seen.sum() + len(values):
        return False
    with np.errstate(over="ignore"):
        return bool((np.isclose(values, values.T, rtol=1e-12, atol=0) | ~paired).all())


def _lacks_diagonal(values: Floats) -> bool:
    """Return whether the diagonal is all 0 or missing, and that is unlikely to be chance."""
    empty = np.isnan(values) | (values == 0)
    return bool(empty.diagonal().all() and empty.mean() ** len(values) < 0.01)
