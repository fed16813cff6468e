"""A sparse matrix is its dense twin, without the memory."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from engine import InputError
from engine.data.matrix import Matrix


def of_sparse(cells):
    cells = sparse.coo_array(cells)
    return Matrix.of_sparse(cells, *map(pd.RangeIndex, cells.shape))


@pytest.mark.parametrize(
    "values", [[[0, 2, np.nan], [2, 0, 0], [np.nan, 0, 5]], [[0, 1], [0, 0]], [[0, 0]], [[3, 4]]]
)
def test_a_sparse_matrix_equals_its_dense_twin(values):
    matrix = of_sparse(np.array(values))
    twin = Matrix(np.array(values, float), matrix.rows, matrix.columns)
    assert matrix.is_sparse
    assert matrix.frame.equals(twin.frame)
    assert matrix.symmetric == twin.symmetric
    assert matrix.describe() == twin.describe()
    np.testing.assert_equal(matrix.distinct(9), twin.distinct(9))
    np.testing.assert_equal(matrix.places(matrix.entries > 0), np.nonzero(twin.values > 0))


def test_a_large_sparse_matrix_is_never_written_out():
    matrix = of_sparse(sparse.eye_array(300_000))
    assert matrix.symmetric
    assert "300,000 × 300,000" in matrix._repr_html_()
    with pytest.raises(InputError, match="the limit is 40,000,000 cells"):
        matrix.frame.sum()


def test_refusals_of_sparse_matrices():
    with pytest.raises(InputError, match="500,000 on a side"):
        of_sparse(sparse.eye_array(500_001))
    with pytest.raises(InputError, match="row 2, column 1 holds “inf”"):
        of_sparse(np.array([[0, 1], [0, 0], [0, np.inf]]))
