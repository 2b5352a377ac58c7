import pytest

from catalog.models import Film
from tests.site.helpers import films_of, htmx, next_page, queries_for, shown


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


def test_the_popularity_bands_divide_the_catalogue(client, catalogue):
    counts = dict(Film.objects.values_list("pk", "rating_count"))
    famous, known, obscure = (
        [counts[film_id] for film_id in scroll(client, f"/browse/?popularity={band}")]
        for band in ("famous", "known", "obscure")
    )
    assert min(famous) > max(known) >= min(known) > max(obscure)
    assert len(famous + known + obscure) == len(counts)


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
    assert queries_for(viewer, "/browse/") == queries_for(viewer, "/browse/?popularity=famous")
