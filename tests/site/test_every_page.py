"""Rules that hold for every viewers' address."""

import re

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from accounts.feedback import Tap
from catalog.models import Film
from recommender.urls import urlpatterns
from recommender.web.nights import seating
from tests.site.helpers import give, htmx

PUBLIC = {
    "home",
    "training",
    "browse",
    "search",
    "suggest",
    "choose_films",
    "film",
    "guest_tap",
    "invitation",
}
POSTED = {"tap", "guest_tap", "undo", "rewatches", "leave_night", "renew_invitation", "remove_seat"}
every_route = pytest.mark.parametrize("route", urlpatterns, ids=lambda route: route.name)


@pytest.fixture
def address(route, film, member, other_member):
    night = seating.start(host=member, name="<qq>")
    seating.join(night=night, member=other_member)
    known = {
        "pk": night.pk if str(route.pattern).startswith("nights/") else film.pk,
        "seat_pk": night.seats.last().pk,
        "code": night.invitation,
    }
    return reverse(route.name, args=[known[name] for name in route.pattern.converters])


@every_route
def test_the_wrong_method_is_refused(viewer, film, route, address):
    wrong = viewer.get if route.name in POSTED else viewer.delete
    assert wrong(address).status_code == 405


@every_route
def test_guests_reach_only_public_pages(client, film, route, address):
    ask = client.post if route.name in POSTED else client.get
    response = ask(address, {"tap": "like"}, headers=htmx() if route.name == "guest_tap" else {})
    if route.name in PUBLIC:
        assert response.status_code == 200
    else:
        assert response.url.startswith("/account/login/?next=")


@every_route
def test_no_cache_may_keep_the_answer(viewer, film, route, address):
    response = viewer.get(address)
    assert {"private", "no-store"} <= set(response["Cache-Control"].split(", "))
    assert "HX-Request" in response["Vary"]


@every_route
def test_titles_stay_text_and_nothing_is_inline(viewer, member, film, route, address):
    give(member, Tap.LIKE, Film.objects.exclude(pk=film.pk)[:2])
    give(member, Tap.WATCHLIST, [film])
    Film.objects.update(title='"><qq>', overview="<qq>", directors=["<qq>"], genres=["<qq>"])
    if route.name in POSTED:
        text = viewer.post(address, {"tap": "like"}, headers=htmx()).text
    else:
        text = viewer.get(address).text
    assert not re.search(r"<qq| style=|<style|<script>", text, re.IGNORECASE)


def test_the_page_for_a_crash_needs_no_database():
    assert "The reel snapped" in render_to_string("500.html")
