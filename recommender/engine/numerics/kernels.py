"""The loops that serving needs. Import it where they are called: importing it compiles them all."""

import numpy as np
from numba import float32, int8, int64, types, uint32

from recommender.engine.arrays import Floats, Ints
from recommender.engine.numerics.compiled import compiled, reads

Csr = tuple[Ints, Ints, Floats]  # where each row starts, then each entry's column and value
CSR = types.Tuple([reads(uint32), reads(uint32), reads(float32)])


@compiled(CSR, int64, reads(int64), reads(int64))
def sparse_block(csr: Csr, width: int, rows: Ints, wanted: Ints) -> Floats:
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
def sparse_times(csr: Csr, rows: Ints, dense: Floats) -> Floats:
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
def sparse_sums(csr: Csr, width: int, rows: Ints, weights: Floats) -> Floats:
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
def sparse_dots(csr: Csr, width: int, rows: Ints, others: Ints) -> Floats:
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


@compiled(reads(int8, 2), reads(float32, 2))
def int8_dots(matrix: Ints, vectors: Floats) -> Floats:
    dots = np.empty((len(vectors), len(matrix)), np.float32)
    for vector in range(len(vectors)):
        for row in range(len(matrix)):
            total = np.float32(0)
            for column in range(matrix.shape[1]):
                total += np.float32(matrix[row, column]) * vectors[vector, column]
            dots[vector, row] = total
    return dots


@compiled(reads(uint32), reads(uint32, 2), reads(uint32), *[reads(float32)] * 2, reads(float32, 2))
def walk_trees(
    roots: Ints, children: Ints, columns: Ints, limits: Floats, values: Floats, rows: Floats
) -> Floats:
    moves = np.zeros(rows.shape, np.float32)
    for root in roots:
        for row in range(len(rows)):
            node = root
            while children[node, 0]:
                column = columns[node]
                child = children[node, int(rows[row, column] >= limits[node])]
                moves[row, column] += values[child] - values[node]
                node = child
    return moves


def solve_each(left: Floats, right: Floats) -> Floats:
    """As `np.linalg.solve` on stacks of positive-definite matrices, but several times as fast."""
    size = right.shape[-1]
    augmented = np.empty((size, size + 1, right.size // size), np.float32)
    augmented[:, :-1] = left.reshape(-1, size, size).transpose(1, 2, 0)
    augmented[:, -1] = right.reshape(-1, size).T
    _eliminate(augmented)
    return np.ascontiguousarray(augmented[:, -1].T).reshape(right.shape)


@compiled(float32[:, :, ::1])
def _eliminate(augmented: Floats) -> None:
    """Gauss-Jordan, which such matrices allow without pivoting. Systems lie along the last axis."""
    size = len(augmented)
    for pivot in range(size):
        for column in range(pivot + 1, size + 1):
            scaled, diagonal = augmented[pivot, column], augmented[pivot, pivot]
            for system in range(len(scaled)):
                scaled[system] /= diagonal[system]
            for row in range(size):
                if row != pivot:
                    cells, factors = augmented[row, column], augmented[row, pivot]
                    for system in range(len(cells)):
                        cells[system] -= factors[system] * scaled[system]
