import pytest

from catalog.models import Film
from tests.accounts.history.helpers import IMDB, RATINGS, stars_of

OWN = "Title,Year,Rating\n"


@pytest.fixture
def statuses(bring):
    Film.objects.create(title="Paterson")
    Film.objects.create(title="Star Wars: Episode IV - A New Hope", year=1977)
    Film.objects.create(title="Zathura: A Space Adventure", year=2005)
    return lambda content: [row.status for row in bring(content).films.all()]


@pytest.mark.parametrize(
    "row", ["Heat: The Making,1995,1", "Zathura,2005,1", "Paterson,1985,1", "Dune,,1", "Heat,95,1"]
)
def test_a_dropped_subtitle_or_a_missing_year_asks_the_member(statuses, member, row):
    assert statuses(OWN + row) == ["choice"]
    assert not member.opinions.exists()


@pytest.mark.parametrize(
    "content",
    [
        OWN + "Star Wars,1977,4",
        OWN + "Paterson,,4",
        OWN + "Dune (1984),,4",
        IMDB + "tt0113277,8,,Heat: La sfida,,,",
    ],
)
def test_an_instalments_number_an_id_or_the_title_itself_confirms(statuses, content):
    assert statuses(content) == ["matched"]


@pytest.mark.parametrize(
    "content",
    [
        RATINGS + "2020-01-01,Fargo,1996,a,4\n2021-01-01,Fargo,1996,b,1",
        IMDB + "tt1,8,,Fargo,,,1996\ntt2,2,,Fargo,,,1996",
        OWN + "Fargo,1995,4\nFargo,1997,1",
    ],
    ids=["addresses", "ids", "years"],
)
def test_two_films_that_fit_one_equally_well_are_both_asked_about(statuses, member, content):
    assert statuses(content) == ["choice", "choice"]
    assert not member.opinions.exists()


def test_one_film_with_and_without_its_id_is_not_asked_about(statuses, member):
    assert statuses(IMDB + "tt0113277,8,,La sfida,,,1995\n,8,,Heat,,,1995") == ["matched"] * 2
    assert stars_of(member) == {"Heat": 4}


def test_a_second_address_in_a_later_import_is_asked_about(statuses, member):
    first = RATINGS + "2020-01-01,Fargo,1996,a,4"
    assert statuses(first) == ["matched"]
    assert statuses(RATINGS + "2021-01-01,Fargo,1996,b,1") == ["choice"]
    assert statuses(first) == ["matched"]
    assert stars_of(member) == {"Fargo": 4}
