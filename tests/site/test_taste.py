import numpy as np
import pytest

from accounts.feedback import CRITERIA, HALF_STARS, Tap
from accounts.models import Opinion
from catalog.models import Film
from recommender.web.taste.drivers import drivers
from tests.site.helpers import films_of, give, queries_for


def rate(member, films, stars):
    Opinion.objects.bulk_create(Opinion(member=member, film=film, stars=stars) for film in films)


def scored(count, seed, follows=None):
    dice = np.random.default_rng(seed)
    scores = {criterion: dice.choice(HALF_STARS, count) for criterion in CRITERIA}
    return scores[follows] if follows else dice.choice(HALF_STARS, count), scores


def test_charts_count_only_what_this_member_watched(viewer, member, other_member):
    horror = list(Film.objects.filter(community_id__in=[41, 51, 71]).order_by("year"))
    rate(member, horror[:2], 4.5)
    rate(member, horror[2:], 1.5)
    give(member, Tap.LIKE, Film.objects.filter(community_id=1))
    give(member, Tap.WATCHLIST, films_of("Drama")[:2])
    give(other_member, Tap.LIKE, films_of("Comedy")[:2])
    page = viewer.get("/taste/").context

    def chart(name):
        return [(each.label, each.films, each.liked, each.stars) for each in page[name]]

    assert chart("genres") == [("Horror", 3, 2, 3.5), ("Action", 1, 1, None)]
    assert chart("directors") == [("Horror Director 0", 3, 2, 3.5)]
    assert [row[:2] for row in chart("decades")] == [
        ("1980s", 2),
        ("1990s", 1),
        ("2000s", 0),
        ("2010s", 1),
    ]
    assert [row[:2] for row in chart("ratings") if row[1]] == [("1.5", 1), ("4.5", 2)]


def test_differences_from_the_crowd_are_found_by_genre_and_by_film(viewer, member):
    Film.objects.update(rating_mean=3.0)
    loved, hated = films_of("Horror")[:5], films_of("Drama")[:5]
    rate(member, loved, 5)
    rate(member, hated, 2)
    response = viewer.get("/taste/")
    crowd = response.context["crowd"]
    assert [(each.genre, each.gap) for each in crowd.genre_gaps] == [("Horror", 2), ("Drama", -1)]
    assert {disagreement.film_id for disagreement in crowd.higher} < {film.pk for film in loved}
    assert "0.5 stars kinder" in response.text
    assert "You gave 2, the crowd 3.0" in response.text


def test_a_genre_rated_just_as_the_crowd_does_gets_no_bar(viewer, member):
    Film.objects.update(rating_mean=3.02)
    rate(member, films_of("Drama")[:5], 3)
    assert viewer.get("/taste/").context["crowd"].genre_gaps == []


def test_nothing_is_invented_from_nothing_or_from_thumbs(viewer, member):
    assert "Nothing to chart yet" in viewer.get("/taste/").text
    give(member, Tap.LIKE, films_of("Drama")[:10])
    response = viewer.get("/taste/")
    assert response.context["crowd"] is None
    assert "It takes 8 films to tell, and you have 0" in response.text


def test_scores_on_film_pages_reveal_what_drives_the_stars(viewer):
    for place, film in enumerate(films_of("Drama")[:8]):
        assert "most closely" not in viewer.get("/taste/").text
        stars = 1 + place % 5
        for data in ({"stars": stars}, {"score": f"visuals {stars}"}, {"score": "story 3"}):
            viewer.post(f"/films/{film.pk}/tap/", data)
    assert "Your stars follow visuals most closely" in viewer.get("/taste/").text


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_planted_driver_is_found(criterion):
    assert drivers(*scored(15, seed=0, follows=criterion)).leaders == [criterion]


@pytest.mark.parametrize("films", [8, 30])
def test_random_scores_rarely_name_a_driver(films):
    assert sum(bool(drivers(*scored(films, seed)).leaders) for seed in range(200)) <= 10


def test_a_longer_history_takes_no_more_queries(viewer, member):
    rate(member, films_of("Drama")[:5], 0.5)
    few = queries_for(viewer, "/taste/")
    rate(member, films_of("Horror"), 5)
    assert queries_for(viewer, "/taste/") == few
