import errno
import tarfile
from io import BytesIO
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from jobs import array_store
from jobs.array_store import DamagedFileError
from tests.services import running_s3

VALUE = {"odd": np.ones(3, np.uint8), "more": [{"ids": np.arange(500)}, "Amélie", None]}
DTYPES = st.sampled_from(["?", "i1", "u4", "i8", "f2", "f8", "U3"])
SHAPES = arrays.array_shapes(min_dims=0, min_side=0)
LOADERS = pytest.mark.parametrize("load", [array_store.load, array_store.load_shared])


def spoil(path, place=2000):
    data = bytearray(Path(path).read_bytes())
    data[place] ^= 1
    Path(path).write_bytes(data)


@settings(max_examples=40)
@given(st.lists(arrays.arrays(DTYPES, SHAPES), max_size=4), st.sampled_from("CF"))
def test_arrays_come_back_equal_aligned_and_read_only(given_arrays, order):
    saved = [np.array(array, order=order) for array in given_arrays]
    loaded = array_store.load(array_store.save("things/", saved))
    for before, after in zip(saved, loaded, strict=True):
        np.testing.assert_array_equal(after, before, strict=True)
        assert after.flags.aligned and not after.flags.writeable


@LOADERS
def test_a_value_outlives_its_file(load):
    name = array_store.save("things/", VALUE)
    loaded = load(name)
    default_storage.delete(name)
    array_store.load_shared(array_store.save("things/", []))
    np.testing.assert_equal(loaded, VALUE)


def test_tar_and_numpy_can_open_a_file_by_themselves():
    with tarfile.open(default_storage.path(array_store.save("things/", [np.arange(3)]))) as archive:
        assert np.load(BytesIO(archive.extractfile(archive.next()).read())).tolist() == [0, 1, 2]


def test_a_sparse_matrix_shares_the_mapped_memory():
    # scipy copies any array that is a small view of a large one.
    matrix = sparse.eye_array(10, format="csr")
    name = array_store.save("things/", [np.ones(10**5), matrix.data, matrix.indices, matrix.indptr])
    _, *parts = array_store.load_shared(name)
    assert np.shares_memory(sparse.csr_array(tuple(parts)).data, parts[0])


@pytest.mark.parametrize("value", [np.array([{}]), {1, 2}])
def test_what_would_need_pickle_is_refused(value):
    with pytest.raises((TypeError, ValueError)):
        array_store.save("things/", value)
    assert not default_storage.exists("things")


@LOADERS
@pytest.mark.parametrize("place", [0, 2000, -1])
def test_one_changed_bit_is_noticed(load, place):
    name = array_store.save("things/", VALUE)
    spoil(default_storage.path(name), place)
    with pytest.raises(DamagedFileError, match="checksum"):
        load(name)


def test_a_damaged_local_copy_is_made_again(settings):
    name = array_store.save("things/", VALUE)
    array_store.load_shared(name)
    spoil(settings.CACHE_ROOT / name, 3000)
    np.testing.assert_equal(array_store.load_shared(name), VALUE)


def test_a_host_keeps_only_the_latest_copy_and_then_needs_no_storage(settings):
    (settings.CACHE_ROOT / "things" / "unpacked-by-an-earlier-version").mkdir(parents=True)
    for _ in range(2):
        array_store.load_shared(name := array_store.save("things/", VALUE))
    assert list((settings.CACHE_ROOT / "things").iterdir()) == [settings.CACHE_ROOT / name]
    default_storage.delete(name)
    np.testing.assert_equal(array_store.load_shared(name), VALUE)


@LOADERS
def test_a_file_counts_as_missing_only_where_its_folder_is_there(load):
    default_storage.delete(name := array_store.save("things/", VALUE))
    with pytest.raises(DamagedFileError, match="missing"):
        load(name)
    default_storage.delete("things")
    with pytest.raises(FileNotFoundError):
        load(name)


def test_a_full_disk_leaves_no_half_file():
    def fill(storage, name, content):
        write(storage, name, content)
        raise OSError(errno.ENOSPC, "No space left on device")

    write = FileSystemStorage._save
    with mock.patch.object(FileSystemStorage, "_save", fill), pytest.raises(OSError, match="space"):
        array_store.save("things/", VALUE)
    assert default_storage.listdir("things") == ([], [])


def test_an_s3_bucket_serves_as_well(monkeypatch):
    pytest.importorskip("moto")
    s3_storage = pytest.importorskip("recsite.backends.s3_storage")
    with running_s3() as s3:
        bucket = s3_storage.BucketStorage(
            endpoint_url=f"http://127.0.0.1:{s3.port}",
            access_key="key",
            secret_key="secret",
            bucket_name="matinee",
        )
        monkeypatch.setattr(array_store, "default_storage", bucket)
        name = array_store.save("things/", VALUE)
        np.testing.assert_equal(
            [array_store.load(name), array_store.load_shared(name)], [VALUE] * 2
        )
        with pytest.raises(DamagedFileError, match="missing"):
            array_store.load("things/another.tar")
