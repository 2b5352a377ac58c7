"""The index's compact form, against the plain dictionaries that it stands for."""

import tempfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from catalog.search.array_file import map_arrays, write_arrays
from catalog.search.keys import Keys
from catalog.search.postings import PostingsBuilder
from tests.services import running_s3

WORDS = st.text("abcq1é語🎬", min_size=1, max_size=6)


def texts(keys, runs):
    return {keys[number].decode() for run in runs for number in run}


@given(st.sets(WORDS), WORDS)
def test_keys_are_found_whole_and_by_their_start(words, typed):
    keys = Keys.of(sorted(words))
    assert texts(keys, [keys.exactly(typed)]) == words & {typed}
    assert texts(keys, [keys.starting(typed)]) == {each for each in words if each.startswith(typed)}


@given(st.sets(WORDS, min_size=20), WORDS, st.integers(1, 2))
def test_the_shortcut_for_typos_misses_no_key(words, typed, typos):
    keys = Keys.of(sorted(words))
    fewest = min(typos, *(OSA.distance(typed, word) for word in words))
    nearest = {word for word in words if OSA.distance(typed, word) == fewest}
    assert texts(keys, keys.nearest(typed, typos)) == nearest


def test_entries_too_many_for_four_bytes_keep_their_films_and_weights():
    builder = PostingsBuilder()
    for film in range(70_000):
        builder.add(film, {"heat": film / 4})
    postings = builder.build()
    films, weights = postings.under(postings.keys.exactly("heat"))
    assert films.tolist() == (weights * 4).tolist() == list(range(70_000))


def test_mapped_arrays_are_aligned_and_outlive_their_file():
    arrays = {"odd": np.ones(3, np.uint8), "more": {"none": np.ones(0), "ids": np.arange(5)}}
    with tempfile.TemporaryFile() as file:
        write_arrays(file, arrays)
        file.seek(0)
        mapped = map_arrays(file)
    np.testing.assert_equal(mapped, arrays)
    assert mapped["more"]["ids"].flags.aligned and not mapped["more"]["ids"].flags.writeable


def test_one_changed_byte_is_noticed():
    with tempfile.TemporaryFile() as file:
        write_arrays(file, {"ids": np.arange(5)})
        file.seek(-1, 2)
        file.write(b"\1")
        file.seek(0)
        with pytest.raises(ValueError, match="checksum"):
            map_arrays(file)


def test_arrays_can_be_mapped_from_an_s3_bucket():
    storages = pytest.importorskip("storages.backends.s3")
    pytest.importorskip("moto")
    with running_s3() as s3, tempfile.TemporaryFile() as file:
        address = f"http://127.0.0.1:{s3.port}"
        bucket = storages.S3Storage(
            endpoint_url=address, access_key="key", secret_key="secret", bucket_name="matinee"
        )
        write_arrays(file, {"ids": np.arange(5)})
        with bucket.open(bucket.save("search/1.index", file)) as stored:
            mapped = map_arrays(stored)
    assert mapped["ids"].tolist() == [0, 1, 2, 3, 4]
