import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from recommender.engine.arrays import pack
from recommender.engine.numerics.sparse_rows import SparseRows

RANDOM = np.random.default_rng(0)
DENSE = (RANDOM.normal(size=(12, 12)) * (RANDOM.random((12, 12)) < 0.3)).astype(np.float32)
DENSE[3] = 0
MATRIX = SparseRows("matrix", pack("matrix", sparse.csr_array(DENSE)))

# In any order, with repeats, or none at all.
positions = st.lists(st.integers(0, 11), max_size=15).map(lambda own: np.array(own, np.int32))
lanes = st.integers(1, 5)


@given(positions, positions)
def test_a_block_is_that_of_the_dense_matrix(rows, columns):
    np.testing.assert_array_equal(MATRIX.block(rows, columns), DENSE[rows][:, columns])


@given(positions, positions)
def test_dots_are_those_of_the_dense_rows(rows, others):
    np.testing.assert_allclose(MATRIX.dots(rows, others), DENSE[rows] @ DENSE[others].T, atol=1e-5)


@given(positions, lanes)
def test_products_are_those_of_the_dense_rows(rows, lanes):
    dense = DENSE[:, :lanes]
    np.testing.assert_allclose(MATRIX.times(rows, dense), DENSE[rows] @ dense, atol=1e-5)
    weights = dense[rows]
    np.testing.assert_allclose(MATRIX.sums(rows, weights), DENSE[rows].T @ weights, atol=1e-5)


@given(positions, positions)
def test_the_transpose_swaps_rows_and_columns(rows, columns):
    np.testing.assert_array_equal(MATRIX.transposed.block(rows, columns), DENSE.T[rows][:, columns])
