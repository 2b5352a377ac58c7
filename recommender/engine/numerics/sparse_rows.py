"""Products with a few rows of a large sparse matrix.

SciPy would first copy the rows out and check them, which takes many times as long as the product.
"""

from functools import cached_property, partial

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, unnest

_int64 = partial(np.ascontiguousarray, dtype=np.int64)
_float32 = partial(np.ascontiguousarray, dtype=np.float32)


class SparseRows:
    def __init__(self, name: str, arrays: Arrays) -> None:
        """From what `arrays.pack` stored."""
        from recommender.engine.numerics import kernels

        own = unnest(name, arrays)
        # Unsigned, so that the loops need not allow for negative indices.
        starts, columns = (own[part].view(np.uint32) for part in ("indptr", "indices"))
        self._csr, self._width = (starts, columns, own["data"]), int(own["shape"][1])
        self._kernels = kernels

    @cached_property
    def transposed(self) -> "SparseRows":
        starts, columns, values = self._csr
        matrix = sparse.csr_array((values, columns, starts), (len(starts) - 1, self._width))
        return SparseRows("flipped", pack("flipped", sparse.csr_array(matrix.T)))

    def block(self, rows: Ints, columns: Ints) -> Floats:
        """`matrix[rows][:, columns]`"""
        return self._kernels.sparse_block(self._csr, self._width, _int64(rows), _int64(columns))

    def times(self, rows: Ints, dense: Floats) -> Floats:
        """`matrix[rows] @ dense`"""
        return self._kernels.sparse_times(self._csr, _int64(rows), _float32(dense))

    def sums(self, rows: Ints, weights: Floats) -> Floats:
        """`matrix[rows].T @ weights`"""
        return self._kernels.sparse_sums(self._csr, self._width, _int64(rows), _float32(weights))

    def dots(self, rows: Ints, others: Ints) -> Floats:
        """`matrix[rows] @ matrix[others].T`"""
        return self._kernels.sparse_dots(self._csr, self._width, _int64(rows), _int64(others))
