import time
from unittest import mock

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.models import Edition, Film
from catalog.search import search
from catalog.search import storage as index_storage
from catalog.search.index import Index
from catalog.tasks import refresh_search_index
from jobs import array_store

MOVIES = """\
1,Toy Story (1995),Animation,
2,Toy Story 2 (1999),Animation,
3,"Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",Romance,
4,Seven (a.k.a. Se7en) (1995),Thriller,
5,Up (2009),Animation,
6,Up in the Air (2009),Drama,
7,It (2017),Horror,
8,"Thing, The (1982)",Horror,
9,"Thing, The (2011)",Horror,
10,"Matrix, The (1999)",Sci-Fi,
11,Heat (1995),Crime,
12,Office Party (2007),Comedy,
13,Jurassic Park (1993),Sci-Fi,
14,Blade Runner (1982),Sci-Fi,
15,Blade Runner 2049 (2017),Sci-Fi,
16,WALL·E (2008),Animation,
17,$ (1971),Crime,
18,Сталкер (1979),Sci-Fi,
"""
DETAILS = """\
1,,,,pixar,
11,A thief and a detective.,Michael Mann,Al Pacino,,
12,,,Michael Cera|Leslie Mann,,
13,Cloned dinosaurs escape on an island.,,,,
"""
RATINGS = "".join(f"{rater},{movie},4,\n" for rater in "abc" for movie in (2, 6, 8, 12))


@pytest.fixture(autouse=True)
def films(load):
    load(MOVIES, RATINGS, DETAILS)


def named(ids):
    return [str(Film.objects.get(pk=pk)) for pk in ids]


def found(query):
    return named(search(query, 10).ids)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("toy story", "Toy Story (1995)"),
        ("toy stroy", "Toy Story (1995)"),
        ("AMÉLIE", "Amelie (2001)"),
        ("le fabuleux destin d'amelie poulain", "Amelie (2001)"),
        ("se7en", "Seven (1995)"),
        ("up", "Up (2009)"),
        ("it", "It (2017)"),
        ("the thing", "The Thing (1982)"),
        ("The Thing (2011)", "The Thing (2011)"),
        ("matrix 1999", "The Matrix (1999)"),
        ("blade runner 2049", "Blade Runner 2049 (2017)"),
        ("walle", "WALL·E (2008)"),
        ("$", "$ (1971)"),
        ("сталкер", "Сталкер (1979)"),
        ("jurass", "Jurassic Park (1993)"),
        ("michael mann", "Heat (1995)"),
        ("pacnio", "Heat (1995)"),
        ("films about a dinosaur", "Jurassic Park (1993)"),
        ("pixar", "Toy Story (1995)"),
        ("romance", "Amelie (2001)"),
    ],
)
def test_the_meant_film_comes_first(query, first):
    assert found(query)[0] == first


def test_only_whole_titles_are_exact():
    assert search("toy story", 10).exact.tolist() == [True, False]


@pytest.mark.parametrize("query", ["", "  ", "?!", "qqqqzzzz"])
def test_a_query_that_fits_nothing_finds_nothing(query):
    assert found(query) == []


def test_suggestions_complete_titles_and_names():
    def suggest(prefix, limit):
        return search(prefix, limit, unfinished=True).ids.tolist()

    assert named(suggest("toy s", 2)) == ["Toy Story 2 (1999)", "Toy Story (1995)"]
    assert named(suggest("the mat", 1)) == ["The Matrix (1999)"]
    assert named(suggest("michael ma", 1)) == ["Heat (1995)"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.lists(st.sampled_from(["toy", "the", "up", "1999", "mann"])).map(" ".join))
def test_any_query_gives_an_ordered_list_without_repeats(query):
    matches = search(query, 5)
    assert len(set(matches.ids)) == len(matches.ids) <= 5
    assert np.all(np.diff([1, *matches.relevance, 0]) <= 0)
    assert matches.exact.tolist() == sorted(matches.exact, reverse=True)


def test_edits_count_at_once_and_only_the_edited_films_are_indexed(monkeypatch):
    assert found("heat") == ["Heat (1995)"]
    Film.objects.create(title="Club Premiere", year=2026)
    Film.objects.filter(title="Heat").update(title="Warmth")
    Film.objects.filter(title="It").delete()
    sizes, build = [], Index.build
    monkeypatch.setattr(Index, "build", lambda films: sizes.append(len(films)) or build(films))
    assert found("club premiere") == ["Club Premiere (2026)"]
    assert found("michael mann")[0] == "Warmth (1995)"
    assert found("heat") == found("it") == []
    assert sizes == [2]


def test_the_worker_indexes_what_is_too_much_for_a_request(monkeypatch, storage):
    monkeypatch.setattr(index_storage, "MOST_UNINDEXED", 3)
    Film.objects.bulk_create(Film(title=f"Sequel {number}") for number in range(5))
    assert len(found("sequel")) == 3
    refresh_search_index()
    assert len(found("sequel")) == 5
    files = storage()
    refresh_search_index()
    assert storage() == files


def test_a_damaged_index_is_worked_round_and_then_rebuilt(caplog):
    with Edition.current().search_index.open("wb") as file:
        file.write(b"damaged")
    assert found("heat") == ["Heat (1995)"]
    assert "unreadable" in caplog.text
    assert index_storage.refresh_index()
    assert len(array_store.load(Edition.current().search_index.name)["ids"]) == Film.objects.count()


def test_a_passing_error_does_not_cost_a_process_its_index_for_good(monkeypatch):
    monkeypatch.setattr(index_storage, "MOST_UNINDEXED", 0)
    with mock.patch.object(array_store, "load_shared", side_effect=OSError("busy")) as load:
        assert found("heat") == found("heat") == []
    assert load.call_count == 1
    later = time.monotonic() + index_storage.RETRY_SECONDS
    monkeypatch.setattr(index_storage, "time", mock.Mock(monotonic=lambda: later))
    assert found("heat") == ["Heat (1995)"]


def test_a_lost_index_is_rebuilt_even_by_a_process_that_still_holds_it():
    assert not index_storage.refresh_index()
    Edition.current().search_index.delete(save=False)
    assert index_storage.refresh_index()
    assert found("heat") == ["Heat (1995)"]
