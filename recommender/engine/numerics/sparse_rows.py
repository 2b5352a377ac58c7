"""Products with a few rows of a large sparse matrix.

SciPy would first copy the rows out and check them, which takes many times as long as the product.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import float32, int64, types, uint32
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, pack, unnest
from recommender.engine.numerics.compiled import compiled, reads

Csr = tuple[Ints, Ints, Floats]  # where each row starts, then each entry's column and value
CSR = types.Tuple([reads(uint32), reads(uint32), reads(float32)])


@dataclass(frozen=True)
class SparseRows:
    csr: Csr
    width: int

    @classmethod
    def unpack(cls, name: str, arrays: Arrays) -> "SparseRows":
        """From what `arrays.pack` stored."""
        own = unnest(name, arrays)
        # Unsigned, so that the loops need not allow for negative indices.
        starts, columns = (own[part].view(np.uint32) for part in ("indptr", "indices"))
        return cls((starts, columns, own["data"]), int(own["shape"][1]))

    @cached_property
    def transposed(self) -> "SparseRows":
        starts, columns, values = self.csr
        matrix = sparse.csr_array((values, columns, starts), (len(starts) - 1, self.width))
        return self.unpack("flipped", pack("flipped", sparse.csr_array(matrix.T)))

    def block(self, rows: Ints, columns: Ints) -> Floats:
        """`matrix[rows][:, columns]`"""
        return _block(self.csr, self.width, _positions(rows), _positions(columns))

    def times(self, rows: Ints, dense: Floats) -> Floats:
        """`matrix[rows] @ dense`"""
        return _times(self.csr, _positions(rows), np.ascontiguousarray(dense, np.float32))

    def sums(self, rows: Ints, weights: Floats) -> Floats:
        """`matrix[rows].T @ weights`"""
        weights = np.ascontiguousarray(weights, np.float32)
        return _sums(self.csr, self.width, _positions(rows), weights)

    def dots(self, rows: Ints, others: Ints) -> Floats:
        """`matrix[rows] @ matrix[others].T`"""
        return _dots(self.csr, self.width, _positions(rows), _positions(others))


def _positions(positions: Ints) -> Ints:
    return np.ascontiguousarray(positions, np.int64)


@compiled(CSR, int64, reads(int64), reads(int64))
def _block(csr: Csr, width: int, rows: Ints, wanted: Ints) -> Floats:
    starts, columns, values = csr
    # Every other column lands in slot 0, which costs less than testing for it.
    slots = np.zeros(width, np.uint32)
    for at in range(len(wanted)):
        slots[wanted[at]] = at + 1
    sources = slots[wanted]  # A column that is wanted twice has one slot.
    block = np.empty((len(rows), len(wanted)), np.float32)
    found = np.empty(len(wanted) + 1, np.float32)
    for at, row in enumerate(rows):
        found[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            found[slots[columns[entry]]] = values[entry]
        for column in range(len(wanted)):
            block[at, column] = found[sources[column]]
    return block


@compiled(CSR, reads(int64), reads(float32, 2))
def _times(csr: Csr, rows: Ints, dense: Floats) -> Floats:
    starts, columns, values = csr
    product = np.zeros((len(rows), dense.shape[1]), np.float32)
    for at, row in enumerate(rows):
        if dense.shape[1] == 1:  # An inner loop of one step would cost more than its work.
            total = np.float32(0)
            for entry in range(starts[row], starts[row + 1]):
                total += values[entry] * dense[columns[entry], 0]
            product[at, 0] = total
            continue
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            for lane in range(dense.shape[1]):
                product[at, lane] += value * dense[column, lane]
    return product


@compiled(CSR, int64, reads(int64), reads(float32, 2))
def _sums(csr: Csr, width: int, rows: Ints, weights: Floats) -> Floats:
    starts, columns, values = csr
    sums = np.zeros((width, weights.shape[1]), np.float32)
    for at, row in enumerate(rows):
        if not weights[at].any():
            continue
        if weights.shape[1] == 1:
            weight = weights[at, 0]
            for entry in range(starts[row], starts[row + 1]):
                sums[columns[entry], 0] += values[entry] * weight
            continue
        for entry in range(starts[row], starts[row + 1]):
            column, value = columns[entry], values[entry]
            for lane in range(weights.shape[1]):
                sums[column, lane] += value * weights[at, lane]
    return sums


@compiled(CSR, int64, reads(int64), reads(int64))
def _dots(csr: Csr, width: int, rows: Ints, others: Ints) -> Floats:
    starts, columns, values = csr
    # The entries of `others` are chained by column. Links count from 1, and 0 ends a chain.
    size = 1 + (starts[others + 1] - starts[others]).sum()
    heads, earlier = np.zeros(width, np.uint32), np.empty(size, np.uint32)
    owners, amounts = np.empty(size, np.uint32), np.empty(size, np.float32)
    count = 0
    for at, row in enumerate(others):
        for entry in range(starts[row], starts[row + 1]):
            count += 1
            earlier[count], owners[count], amounts[count] = heads[columns[entry]], at, values[entry]
            heads[columns[entry]] = count
    dots = np.zeros((len(rows), len(others)), np.float32)
    for at, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            link = heads[columns[entry]]
            while link:
                dots[at, owners[link]] += values[entry] * amounts[link]
                link = earlier[link]
    return dots
