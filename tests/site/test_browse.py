import re
from collections import Counter

import pytest

from accounts.feedback import Tap
from catalog.models import Film
from tests.site.helpers import films_of, give, htmx, next_page, queries_for, shown


def scroll(client, url, between_pages=lambda page: None):
    film_ids = []
    while url:
        response = client.get(url)
        film_ids += shown(response)
        between_pages(shown(response))
        url = next_page(response)
    return film_ids


def test_a_scroll_has_no_repeats_or_gaps_though_taps_reorder_it(viewer, trained):
    def tap(page):
        viewer.post(f"/films/{page[-1]}/tap/", {"tap": "like"})
        viewer.post(f"/films/{page[0]}/tap/", {"tap": "dislike"})

    everything = sorted(Film.objects.values_list("pk", flat=True))
    assert sorted(scroll(viewer, "/browse/", tap)) == everything


def test_asking_for_a_page_again_gives_the_same_films(viewer, trained):
    second = next_page(viewer.get("/browse/"))
    before = shown(viewer.get(second))
    viewer.post(f"/films/{before[0]}/tap/", {"tap": "dislike"})
    assert shown(viewer.get(second)) == before


@pytest.mark.parametrize(
    ("query", "passes"),
    [
        ("genre=Drama&genre=Horror", lambda film: film.genres[0] in ("Drama", "Horror")),
        ("since=1990&until=1992", lambda film: 1990 <= film.year <= 1992),
        ("without=Drama&without=Horror", lambda film: film.genres[0] not in ("Drama", "Horror")),
        ("rating=4", lambda film: (film.rating_mean or 0) >= 4),
        (
            "genre=Comedy&rating=3.5",
            lambda film: film.genres == ["Comedy"] and (film.rating_mean or 0) >= 3.5,
        ),
    ],
)
def test_filters_give_exactly_the_films_that_pass(viewer, query, passes):
    expected = [film.pk for film in Film.objects.order_by("pk") if passes(film)]
    assert expected
    assert sorted(scroll(viewer, f"/browse/?{query}")) == expected


def test_length_is_offered_once_the_catalogue_knows_some(viewer):
    assert 'name="runtime"' not in viewer.get("/browse/").text
    assert len(shown(viewer.get("/browse/?runtime=90"))) == 24
    Film.objects.filter(year__lt=1990).update(runtime=120)
    Film.objects.filter(year=1980).update(runtime=90)
    assert 'name="runtime"' in viewer.get("/browse/").text
    assert set(scroll(viewer, "/browse/?runtime=90")) == {
        f.pk for f in Film.objects.filter(year=1980)
    }


def test_filters_without_data_or_an_account_are_hidden(client, catalogue):
    Film.objects.update(year=None, genres=[], rating_mean=None, rating_count=0)
    assert set(client.get("/browse/").context["filters"].fields) == {"like", "add"}


@pytest.mark.parametrize("query", ["", "like={}&"])
def test_the_dial_runs_from_popular_to_hidden_gems(client, trained, film, query):
    counts = dict(Film.objects.values_list("pk", "rating_count"))
    popular, even, gems = (
        sum(
            counts[each]
            for each in shown(client.get(f"/browse/?{query.format(film.pk)}dial={dial}"))
        )
        for dial in (-2, 0, 2)
    )
    assert popular >= even > gems


@pytest.mark.parametrize("query", ["", "like={}&"])
def test_no_card_shows_fewer_stars_than_were_asked_for(viewer, member, trained, film, query):
    give(member, Tap.LIKE, films_of("Horror")[:5])
    give(member, Tap.DISLIKE, films_of("Action")[2:6])

    def least(more):
        cards = viewer.get(f"/browse/?{query.format(film.pk)}{more}").context["cards"]
        return min(float(card.stars) for card in cards)

    assert least("genre=Action") < 3.5 <= least("stars=3.5")


def test_only_my_watchlist(viewer, member, other_member):
    saved = films_of("Drama")[-3:]
    give(member, Tap.WATCHLIST, saved)
    give(other_member, Tap.WATCHLIST, films_of("Comedy")[:3])
    assert set(shown(viewer.get("/browse/?watchlist=1"))) == {film.pk for film in saved}


def test_more_like_several_films_draws_on_each(client, trained):
    given = [films_of("Horror")[0].pk, films_of("Comedy")[0].pk]
    page = shown(client.get("/browse/", {"like": given}))
    genres = Counter(film.genres[0] for film in Film.objects.filter(pk__in=page))
    assert dict(genres.most_common(2)).keys() == {"Horror", "Comedy"}
    assert not set(given) & set(page)


def test_a_typed_title_joins_the_address(client, film):
    response = client.get("/browse/", {"add": film.title, "genre": "Drama", "rating": ""})
    assert response.url == f"/browse/?genre=Drama&like={film.pk}"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("since=2000&until=1990", "1990 is before 2000"),
        ("dial=9", "less than or equal to 2"),
        ("like=999999", "not in the catalogue"),
        ("like=heat", "whole number"),
        ("&".join(f"like={n}" for n in range(1, 10)), "at most 8"),
        ("add=qqqq", "Nothing matches"),
    ],
)
def test_a_bad_filter_is_explained(viewer, query, message):
    assert viewer.get(f"/browse/?{query}").status_code == 400
    assert message in viewer.get(f"/browse/?{query}", headers=htmx("results")).text


def test_a_narrow_filter_still_fills_the_page(viewer):
    page = shown(viewer.get("/browse/?genre=Drama"))
    assert len(page) == 24
    assert set(page) <= {film.pk for film in films_of("Drama")}


def test_htmx_gets_only_the_next_cards(viewer):
    more = viewer.get(next_page(viewer.get("/browse/")), headers=htmx("more"))
    assert len(shown(more)) == 24
    assert "<ul" not in more.text


def test_someone_elses_scroll_starts_afresh_with_its_filters(viewer, other_member):
    second = next_page(viewer.get("/browse/?genre=Drama"))
    viewer.force_login(other_member)
    assert viewer.get(second).url == "/browse/?genre=Drama"
    assert "/browse/?genre=Drama" in viewer.get(second, headers=htmx("more"))["HX-Location"]


def test_an_unknown_filter_value_is_named(viewer):
    response = viewer.get("/browse/?genre=Opera")
    assert response.status_code == 400
    assert "Opera is not one of the available choices" in response.text
    assert viewer.get("/browse/?page=two").status_code == 400


def test_a_full_page_takes_no_more_queries_than_a_short_one(viewer):
    assert queries_for(viewer, "/browse/") == queries_for(viewer, "/browse/?until=1980")


def test_guests_are_offered_every_genre_and_see_what_they_chose(client, trained):
    page = client.get("/browse/?genre=Drama&without=Horror&rating=3.5").text
    assert re.findall(r'<option value="([^"]*)" selected', page) == ["3.5"]
    assert 'name="genre" value="Drama" checked' in page
    assert 'name="genre" value="Horror">' in page
    assert 'name="without" value="Horror" checked' in page
