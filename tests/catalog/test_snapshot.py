import numpy as np
import pytest

from catalog.models import Film
from catalog.snapshot import catalogue_snapshot

pytestmark = pytest.mark.django_db


def test_an_empty_catalogue_has_an_empty_snapshot():
    snapshot = catalogue_snapshot()
    assert (len(snapshot), snapshot.genres, snapshot.rows([1]).tolist()) == (0, [], [-1])
    assert not snapshot.in_genres(["Drama"]).size


def test_the_snapshot_holds_the_catalogue_as_columns():
    heat = Film.objects.create(title="Heat", year=1995, genres=["Crime", "Action"])
    bare = Film.objects.create(title="Bare")
    snapshot = catalogue_snapshot()
    assert snapshot.rows([bare.pk, bare.pk + 1, heat.pk]).tolist() == [1, -1, 0]
    assert snapshot.years[0] == 1995 and np.isnan(snapshot.years[1])
    assert snapshot.genres == ["Action", "Crime"]
    assert snapshot.in_genres(["Crime", "Western"]).tolist() == [True, False]


def test_ids_outside_the_catalogue_have_no_row():
    first, gone, last = (Film.objects.create(title="Heat").pk for _ in range(3))
    Film.objects.filter(pk=gone).delete()
    ids = [-1, 0, first, gone, last, last + 1, 2**62]
    assert catalogue_snapshot().rows(ids).tolist() == [-1, -1, 0, -1, 1, -1, -1]


def test_namesakes_are_sought_only_among_the_films_given():
    titles = ("Emma", "Emma", "Heat", "Heat", "Ran")
    emma, remake, heat, _, ran = (Film.objects.create(title=title).pk for title in titles)
    assert catalogue_snapshot().namesakes([emma, remake, heat, ran, ran + 1]) == {emma, remake}


def test_an_unchanged_catalogue_costs_one_query(django_assert_num_queries):
    Film.objects.create(title="Heat")
    snapshot = catalogue_snapshot()
    with django_assert_num_queries(1):
        assert catalogue_snapshot() is snapshot


@pytest.mark.parametrize(
    ("write", "years"),
    [
        (lambda film: Film(pk=film.pk, year=2).save(update_fields=["year"]), [2]),
        (lambda film: Film.objects.update(year=2), [2]),
        (lambda film: Film.objects.bulk_update([Film(pk=film.pk, year=2)], ["year"]), [2]),
        (lambda film: Film.objects.bulk_create([Film(year=2)]), [1, 2]),
        (lambda film: film.delete(), []),
        (lambda film: Film.objects.all().delete(), []),
    ],
)
def test_every_kind_of_write_refreshes_the_snapshot(write, years):
    film = Film.objects.create(year=1)
    catalogue_snapshot()
    write(film)
    assert catalogue_snapshot().years.tolist() == years
