"""Names for the engine's array types, and a few operations on them."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Arrays: TypeAlias = Mapping[str, NDArray[Any]]
Value = TypeVar("Value")

TINY = 1e-9  # keeps a divisor from zero


def best(scores: Floats | Ints, count: int) -> Ints:
    """Positions of the `count` highest scores, highest first. Of equals, the earliest leads."""
    if scores.dtype.kind == "f":
        scores = np.fmax(scores, -np.inf)  # NaN comes last.
    if count >= len(scores):
        return _descending(scores)
    cut = len(scores) - max(count, 1)
    leaders = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return leaders[_descending(scores[leaders])[:count]]


def _descending(scores: Floats | Ints) -> Ints:
    """A stable sort, by way of the unstable one, which is several times as fast."""
    order = np.argsort(-scores)
    ranked = scores[order]
    if (differs := ranked[1:] != ranked[:-1]).all():
        return order
    # Each run of equal scores gets a range of its own, so a second sort orders only within runs.
    order[1:] += np.cumsum(differs) * len(order)
    order.sort()
    return order % len(order)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """`top / bottom` for a non-negative `bottom`, where nothing over nothing is zero."""
    return top / np.maximum(bottom, TINY)


def as_regressors(vectors: Floats) -> Floats:
    """With a one in place of each bias, which comes last, to let the other side's bias through."""
    regressors = vectors.copy()
    regressors[..., -1] = 1
    return regressors


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return sparse.csr_array(matrix.multiply(1 / np.maximum(lengths, TINY)[:, None]), dtype="f4")


def strongest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keep the `count` largest entries of each row."""
    kept = matrix.copy()
    for row in np.flatnonzero(np.diff(kept.indptr) > count):
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        values[np.argpartition(-values, count)[count:]] = 0
    kept.eliminate_zeros()
    return kept


def pack(name: str, matrix: sparse.csr_array) -> Arrays:
    """A sparse matrix as plain arrays, for `unpack`."""
    indices, indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    data, shape = matrix.data.astype(np.float32), np.array(matrix.shape)
    return nest(name, {"data": data, "indices": indices, "indptr": indptr, "shape": shape})


def unpack(name: str, arrays: Arrays) -> sparse.csr_array:
    own = unnest(name, arrays)
    return sparse.csr_array((own["data"], own["indices"], own["indptr"]), shape=tuple(own["shape"]))


def nest(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def unnest(prefix: str, arrays: Arrays) -> Arrays:
    start = f"{prefix}."
    return {name[len(start) :]: array for name, array in arrays.items() if name.startswith(start)}


def unpacked(name: str, how: Callable[[str, Arrays], Value]) -> cached_property[Value]:
    """An attribute that is made, on first use, from its owner's `arrays` of that name."""
    return cached_property(lambda owner: how(name, owner.arrays))


def as_is(name: str, arrays: Arrays) -> NDArray[Any]:
    return arrays[name]
