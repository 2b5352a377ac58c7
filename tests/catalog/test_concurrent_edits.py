"""Admin's forms, held open while something else changes the same row."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.admin.widgets import AdminSplitDateTime
from django.contrib.auth.models import Group
from django.core.management import CommandError
from django.db import connection
from django.forms import SplitDateTimeField, modelform_factory
from django.http import HttpResponse, QueryDict
from django.test import Client
from django.urls import reverse
from django.utils.http import urlencode

from accounts.models import Member
from catalog.admin.concurrent_edits import ConcurrentEditsForm
from catalog.models import Film, Sources
from tests.forms import form_in

ADD, SOURCES = reverse("admin:catalog_film_add"), reverse("admin:catalog_sources_changelist")
DETAILS = "1,A heist.,Michael Mann,,,https://example.org/heat"


@pytest.fixture
def page(load):
    load("1,Heat (1995),,\n")
    return reverse("admin:catalog_film_change", args=[Film.objects.get().pk])


def test_only_what_the_admin_changed_is_written(admin_client, page, load):
    form = form_in(admin_client.get(page), "title")
    load("1,Heat (1995),Crime,42\n", details=DETAILS)
    imported = Film.objects.values().get()
    assert admin_client.post(page, form | {"runtime": 170}).status_code == 302
    saved = Film.objects.values().get() | {"revision": imported["revision"]}
    assert saved == imported | {"runtime": 170, "edits": {"runtime": None}}


def test_a_clash_is_said_and_saving_again_settles_it(admin_client, page, load):
    form = form_in(admin_client.get(page), "title")
    load("1,Heat (1995),Crime,42\n", details=DETAILS)
    warned = admin_client.post(page, form | {"overview": "Ours.", "runtime": 170})
    assert "changed to “A heist.” after you opened" in warned.text
    assert Film.objects.values_list("overview", "runtime").get() == ("A heist.", None)
    admin_client.post(page, form_in(warned, "title"))
    film = Film.objects.get()
    assert (film.overview, film.runtime, film.directors) == ("Ours.", 170, ["Michael Mann"])
    assert film.edits == {"overview": "A heist.", "runtime": None}


def test_a_change_outlasts_a_mistake_in_another_field(admin_client, page):
    form = form_in(admin_client.get(page), "title") | {"genres": ["Drama"], "year": "soon"}
    admin_client.post(page, form_in(admin_client.post(page, form), "title") | {"year": 1995})
    assert Film.objects.values_list("genres", "edits").get() == (["Drama"], {"genres": []})


def test_saving_twice_is_no_clash_and_untouched_text_stays_to_the_letter(admin_client, page):
    Film.objects.update(overview=" One.\r\nTwo.\n", genres=["War", "Crime"])
    form = form_in(admin_client.get(page), "title") | {"cast": "Ann Lee\r\nCy Orr"}
    assert [admin_client.post(page, form).status_code for _ in range(2)] == [302, 302]
    film = Film.objects.get()
    assert (film.overview, film.genres) == (" One.\r\nTwo.\n", ["War", "Crime"])
    assert film.edits == {"cast": []}


def test_an_old_sources_page_does_not_switch_wikimedia_back_on(admin_client):
    Sources.note(wikimedia=True, contact="a@example.org")
    form = form_in(admin_client.get(SOURCES), "poster_hosts")
    Sources.note(wikimedia=False)
    admin_client.post(SOURCES, form | {"poster_hosts": "images.example.org"})
    sources = Sources.current()
    assert (sources.wikimedia, sources.poster_hosts) == (False, ["https://images.example.org"])


def test_ticks_split_dates_and_related_rows_are_left_alone_too(member):
    kind = modelform_factory(
        Member,
        ConcurrentEditsForm,
        fields=["email", "is_staff", "groups", "date_joined", "last_login"],
        field_classes=dict.fromkeys(["date_joined", "last_login"], SplitDateTimeField),
        widgets=dict.fromkeys(["date_joined", "last_login"], AdminSplitDateTime),
    )
    form = form_in(HttpResponse(f"<form>{kind(instance=member)}</form>"), "email")
    Member.objects.update(is_staff=True, last_login=member.date_joined)
    member.groups.add(Group.objects.create(name="Club"))
    before = Member.objects.values().get()
    sent = kind(QueryDict(urlencode(form | {"email": "m@example.org"}, True)), instance=member)
    sent.save()
    assert sent.changed_data == ["email"] and sent.cleaned_data["is_staff"]
    assert Member.objects.values().get() == before | {"email": "m@example.org"}
    assert member.groups.count() == 1


def test_a_double_click_adds_a_film_once(transactional_db, admin_user):
    together, clients = threading.Barrier(2), [Client(), Client()]

    def click(client):
        client.force_login(admin_user)
        together.wait()
        try:
            return client.post(ADD, {"title": "Fog", "year": 2026, "namesake": "on"})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        refused, added = sorted(pool.map(click, clients), key=lambda each: each.status_code)
    assert added.status_code == 302
    assert f"added already, as Fog (2026), film {Film.objects.get().pk}" in refused.text


def test_a_namesake_of_about_that_year_is_added_only_once_confirmed(admin_client, page):
    warned = admin_client.post(ADD, {"title": "HEAT", "year": 1996})
    assert "already has Heat (1995)" in warned.text and Film.objects.count() == 1
    assert 'type="checkbox" name="namesake"' in warned.text
    admin_client.post(ADD, form_in(warned, "title") | {"namesake": "on"})
    assert Film.objects.count() == 2


def test_a_remake_is_added_with_a_word_about_its_namesake(admin_client, page):
    added = admin_client.post(ADD, {"title": "Heat", "year": 1972}, follow=True)
    assert "also has Heat (1995)" in added.text and Film.objects.count() == 2


def test_the_command_minds_namesakes_too(command):
    fog = ("edit_film", "--title", "Fog", "--year", 2026)
    command(*fog)
    with pytest.raises(CommandError, match=r"^It has been added already"):
        command(*fog)
    with pytest.raises(CommandError, match=r"^--namesake: The catalogue already has Fog"):
        command(*fog, "--runtime", 90)
    assert "also has Fog (2026)" in command(*fog, "--runtime", 90, "--namesake")
    assert Film.objects.count() == 2
