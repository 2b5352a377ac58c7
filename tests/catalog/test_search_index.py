"""The index's compact form, against the plain dictionaries that it stands for."""

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from catalog.search.keys import Keys
from catalog.search.postings import PostingsBuilder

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
