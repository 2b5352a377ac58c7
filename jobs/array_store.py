"""Keeps numpy arrays, and the JSON around them, in Django's storage. Nothing is pickled.

A file is a tar of `.npy` files and one JSON file. In a tar, unlike an `.npz`, the arrays are
aligned, so they can be memory-mapped where they lie. A stored file's name holds its checksum.
"""

import hashlib
import json
import mmap
import secrets
import shutil
import tarfile
from contextlib import suppress
from io import BytesIO
from math import prod
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from filelock import FileLock
from numpy.lib import format as npy
from numpy.typing import NDArray

from jobs.scratch import scratch_folder

CONTENTS, ARRAY = "contents.json", "$array"
CHECKSUM_DIGITS = 32  # A `FileField` holds 100 characters.


class DamagedFileError(Exception):
    """Storage works, and does not hold what was saved. Any other error may pass."""


def save(prefix: str, value: Any) -> str:
    """Stores JSON data with arrays anywhere in it. Returns a new name that starts with `prefix`."""
    with scratch_folder() as scratch, (scratch / "arrays.tar").open("w+b") as file:
        write(file, value)
        name = f"{prefix}{secrets.token_hex(4)}.{_checksum(file)}.tar"
        try:
            return default_storage.save(name, File(file))
        except OSError:
            # On a full disk, half a file would take the room that the database needs.
            default_storage.delete(name)
            raise


def load(name: str) -> Any:
    """What `save` was given, with lists for tuples, and read-only arrays that outlive the file."""
    with _open(name) as stored:
        return _checked(name, stored)


def load_shared(name: str) -> Any:
    """As `load`, from a copy that this host's processes share. It keeps one for each folder."""
    copy = settings.CACHE_ROOT / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(copy.parent.with_suffix(".lock")):
        with suppress(OSError, DamagedFileError), copy.open("rb") as file:
            return _checked(name, file)
        with _open(name) as stored:
            # A process that still maps an earlier copy keeps it until it lets go.
            shutil.rmtree(copy.parent)
            copy.parent.mkdir()
            try:
                with copy.open("w+b") as file:
                    shutil.copyfileobj(stored, file)
                    return _checked(name, file)
            except Exception:
                copy.unlink(missing_ok=True)
                raise


def checksum_in(name: str) -> str:
    """Equal for two names exactly when the same value was saved under both."""
    return PurePosixPath(name).stem.rpartition(".")[2]


def write(file: IO[bytes], value: Any) -> None:
    members: set[str] = set()

    def add(name: str, content: bytes) -> None:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, BytesIO(content))
        members.add(name)

    def add_array(array: NDArray[Any] | np.generic) -> dict[str, str]:
        if not isinstance(array, np.ndarray | np.generic):
            raise TypeError(f"A {type(array).__name__} is neither an array nor JSON data.")
        npy.write_array(buffer := BytesIO(), np.asarray(array), (1, 0), allow_pickle=False)
        content = buffer.getvalue()
        # Named by its content, so that equal arrays are kept once.
        if (name := f"{hashlib.sha256(content).hexdigest()}.npy") not in members:
            add(name, content)
        return {ARRAY: name}

    with tarfile.open(fileobj=file, mode="w") as archive:
        add(CONTENTS, json.dumps(value, default=add_array).encode())


def read(file: IO[bytes]) -> Any:
    def mapped(member: tarfile.TarInfo) -> NDArray[Any]:
        file.seek(member.offset_data)
        npy.read_magic(file)
        shape, fortran_order, dtype = npy.read_array_header_1_0(file)
        flat = np.frombuffer(memory, dtype, prod(shape), offset=file.tell())
        return flat.reshape(shape, order="F" if fortran_order else "C")

    file.seek(0)
    with tarfile.open(fileobj=file, mode="r:") as archive:
        *members, contents = archive.getmembers()
    memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    arrays = {member.name: mapped(member) for member in members}
    file.seek(contents.offset_data)
    text = file.read(contents.size)
    return json.loads(text, object_hook=lambda part: arrays[part[ARRAY]] if ARRAY in part else part)


def _open(name: str) -> IO[bytes]:
    try:
        return default_storage.open(name)
    except FileNotFoundError as error:
        # This raises in turn if the whole folder is away, as on a disk that is not yet mounted.
        default_storage.listdir(str(PurePosixPath(name).parent))
        raise DamagedFileError(f"The file {name} is missing.") from error


def _checked(name: str, file: IO[bytes]) -> Any:
    if _checksum(file) != checksum_in(name):
        raise DamagedFileError(f"The file {name} does not match its checksum.")
    return read(file)


def _checksum(file: Any) -> str:
    """Reads the file, since hashing its mapping would make all of it this process's memory."""
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()[:CHECKSUM_DIGITS]
