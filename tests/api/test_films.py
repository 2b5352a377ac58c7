import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Film
from recommender.serving.personaliser import Personaliser


def test_picks_are_the_sites_own_and_give_their_reasons(trained, api, member):
    liked = Film.objects.get(community_id=1)
    api.send("patch", f"opinions/{liked.pk}", thumb=1)
    picks = api.films("picks", count=8)
    assert [pick["id"] for pick in picks] == Personaliser(member).top(8)
    assert all(pick["reason"]["text"] and 0.5 <= pick["predicted_stars"] <= 5 for pick in picks)
    citing = [pick["reason"] for pick in picks if pick["reason"]["film_ids"] == [liked.pk]]
    assert citing and liked.title in citing[0]["text"]


def test_picks_obey_filters(api):
    picks = api.films("picks", genre="Comedy", since=2000)
    assert picks and all(pick["genres"] == ["Comedy"] and pick["year"] >= 2000 for pick in picks)


def test_a_banned_genre_is_reached_only_by_its_title(trained, api, member):
    film = Film.objects.get(community_id=1)
    (genre,) = film.genres
    lists = [("picks", {}), (f"films/{film.pk}/similar", {}), ("search", {"q": genre})]

    def shows_the_genre():
        return [any(genre in f["genres"] for f in api.films(p, count=100, **q)) for p, q in lists]

    assert all(shows_the_genre())
    member.banned_genres = [genre]
    member.save()
    assert not any(shows_the_genre())
    assert api.films("search", q=film.title)[0]["id"] == film.pk


@pytest.mark.parametrize(
    "query",
    [
        {"count": 0},
        {"count": 101},
        {"genre": "Nope"},
        {"genres": "Comedy"},
        {"runtime": 90},
        {"like": 10**30},
    ],
)
def test_a_filter_that_cannot_be_applied_is_named(api, query):
    response = api.get("picks", **query)
    assert response.status_code == 422
    assert response.json()["detail"][0]["loc"][-1] in query


def test_a_missing_film_is_not_found(api):
    assert api.get("films/987654321").status_code == 404
    assert api.get("films/987654321/similar").status_code == 404


def test_a_longer_list_takes_no_more_queries(api):
    counts = []
    for count in (2, 2, 40):
        with CaptureQueriesContext(connection) as queries:
            assert len(api.films("picks", count=count)) == count
        counts.append(len(queries))
    assert counts[2] <= counts[1]


def test_a_wrong_address_is_answered_in_json(api):
    for response in (api.get("picks/"), api.send("patch", "opinion/1")):
        assert response.status_code == 404
        assert "/api/v1/docs" in response.json()["detail"]
