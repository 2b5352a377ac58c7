"""Arrays in one file that can be memory-mapped, so that a host's processes share one copy.

The file is a checksum, then a `.npy` of one record whose fields are the arrays.
An `.npz` would be simpler, but its members are not aligned, and numpy cannot map them.
"""

from __future__ import annotations

import hashlib
import mmap
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

Arrays = dict[str, Any]  # by name, each an array or more `Arrays`

CHECKSUM_BYTES = 64


def write_arrays(file: IO[bytes], arrays: Arrays) -> None:
    record = np.zeros((), _record_type(arrays))
    _fill(record, arrays)
    file.seek(CHECKSUM_BYTES)
    npy.write_array(file, record, version=(1, 0), allow_pickle=False)
    checksum = _checksum(file)
    file.seek(0)
    file.write(checksum)


def map_arrays(file: IO[bytes]) -> Arrays:
    """Give read-only arrays, which outlive the file's closing and its deletion."""
    if file.read(CHECKSUM_BYTES) != _checksum(file):
        raise ValueError("its checksum is wrong")
    file.seek(CHECKSUM_BYTES)
    npy.read_magic(file)
    _, _, record_type = npy.read_array_header_1_0(file)
    memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return _fields(np.ndarray((), record_type, memory, offset=file.tell()))


def _record_type(arrays: Arrays) -> np.dtype:
    fields = [
        (name, _record_type(part)) if isinstance(part, dict) else (name, part.dtype, part.shape)
        for name, part in arrays.items()
    ]
    return np.dtype(fields, align=True)


def _fill(record: np.ndarray, arrays: Arrays) -> None:
    for name, part in arrays.items():
        if isinstance(part, dict):
            _fill(record[name], part)
        else:
            record[name] = part


def _fields(record: np.ndarray) -> Arrays:
    parts = {name: record[name] for name in record.dtype.names or ()}
    return {name: _fields(part) if part.dtype.names else part for name, part in parts.items()}


def _checksum(file: Any) -> bytes:
    file.seek(CHECKSUM_BYTES)
    return hashlib.file_digest(file, "sha256").hexdigest().encode()
