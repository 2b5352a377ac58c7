"""An import or a merge can take a film away between any two queries of a request."""

from itertools import count

import pytest
from django.db import connection, transaction

from accounts.models import ApiToken, Opinion
from catalog.merging import merge_films
from catalog.models import Film
from recommender.web.nights import seating
from tests.site.helpers import films_of, shown

PAGES = [
    *("/", "/browse/", "/browse/?like={loved}", "/search/?q=haunted", "/welcome/films/"),
    *("/watchlist/", "/history/", "/taste/", "/nights/{night}/", "/api/v1/picks"),
    *("/films/{other}/", "/api/v1/films/{other}/similar"),
]
OWN_PAGES = ["/films/{pick}/", "/films/{pick}/why/?like={loved}", "/api/v1/films/{pick}"]


@pytest.mark.parametrize("page", PAGES + OWN_PAGES)
def test_no_page_fails_whenever_the_films_go(trained, viewer, member, other_member, page):
    horror, drama = films_of("Horror"), films_of("Drama")
    for film in [*horror[:2], *drama[:4]]:
        Opinion.objects.create(member=member, film=film, stars=5 if film in horror else 0.5)
    Opinion.objects.create(member=member, film=horror[9], watchlist=True)
    night = seating.start(host=member, name="Friday")
    seating.join(night=night, member=other_member)
    pick = shown(viewer.get("/"))[0]
    url = page.format(loved=horror[0].pk, pick=pick, other=horror[-1].pk, night=night.pk)
    going = Film.objects.filter(pk__in=[horror[0].pk, drama[0].pk, horror[9].pk, pick])
    token = {"Authorization": f"Bearer {ApiToken(member=member).issue()}"}
    statuses = {200, 404} if page in OWN_PAGES else {200, 400} if "like=" in page else {200}

    for moment in count():
        queries = count()

        def interrupt(execute, *query, moment=moment, queries=queries):
            if next(queries) == moment:
                Opinion.objects.filter(film__in=going).delete()
                going.delete()
            return execute(*query)

        with transaction.atomic():
            with connection.execute_wrapper(interrupt):
                response = viewer.get(url, headers=token)
            transaction.set_rollback(True)
        assert response.status_code in statuses
        assert response.text.count("On your <em>watchlist") <= 1
        if next(queries) <= moment:
            break


def test_a_bookmark_of_films_like_a_merged_one_still_works(viewer, film):
    twin = Film.objects.create(title="Twin").pk
    merge_films(duplicate_id=twin, kept_id=film.pk)
    expected = shown(viewer.get(f"/browse/?like={film.pk}"))
    assert expected and shown(viewer.get(f"/browse/?like={twin}&like={film.pk}")) == expected
