import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from catalog.merging import merge_films
from catalog.models import Film
from recommender.admin import large_lists, log_search
from recommender.admin.export import cell
from recommender.admin.large_lists import CappedPaginator
from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.forms import form_in
from tests.ops.picks import pick_of

LOG = "/admin/recommender/explanation/"


def shown(member, title, place="top picks", wording="Because you like Action"):
    film = Film.objects.create(title=title)
    explanation_log.record(member, None, [(place, pick_of(film), wording)])
    explanation_log.flush()
    return Explanation.objects.get(film=film)


def exported(client, **query):
    content = b"".join(client.get(f"{LOG}export/", query).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ({}, ["Amélie", "Heat"]),
        ({"q": "heat"}, ["Heat"]),
        ({"q": "OTHER"}, ["Amélie"]),
        ({"q": "member action"}, ["Heat"]),
        ({"q": "ACTION"}, ["Amélie", "Heat"]),
        ({"q": "%"}, []),
        ({"q": "a_tion"}, []),
        ({"q": "odd", "all": ""}, ["Heat"]),
        ({"place": "search"}, ["Amélie"]),
        ({"flagged__exact": "1"}, []),
        ({"run_id": "7"}, []),
    ],
)
def test_the_list_and_its_export_follow_search_and_filters(
    reviewer, member, other_member, query, titles
):
    shown(member, "Heat")
    Explanation.objects.update(note="An odd pick")
    shown(other_member, "Amélie", place="search")
    listed = reviewer.get(LOG, query).context["cl"].result_list
    assert [entry.film.title for entry in listed] == titles
    assert [row["film"] for row in exported(reviewer, **query)] == titles


@pytest.mark.parametrize(
    ("query", "is_found"),
    [
        *((query, True) for query in ["Heat (1995)", '"Heat (1995)"', "heat - 1995", "  "]),
        *((query, True) for query in ['"you liked"', "“you liked” heat", '"liked', "amelie's"]),
        *((query, True) for query in ["zoe", "ZOË", "Zoe\u0308", "AMÉLIE", "ΩΜΈΓΑ", "strasse"]),
        *((query, True) for query in ["ışık", "IŞIK", "isik", "istanbul", "İSTANBUL", "CREME"]),
        *((query, False) for query in ["Heat (1996)", '"liked you"', "zoey", '""', "\0"]),
    ],
)
def test_search_ignores_case_accents_and_punctuation(member, query, is_found):
    member.username = "Zoë"
    member.save()
    shown(member, "Heat", wording="Because you liked Amélie’s Işık and İstanbul Straße")
    Film.objects.update(year=1995)
    Film.objects.get().save()
    Explanation.objects.update(note="Crème, ωμεγα")
    assert log_search.search(Explanation.objects.all(), query).exists() == is_found


def test_search_follows_a_film_that_is_renamed(member):
    film = shown(member, "Heat").film
    assert not log_search.search(Explanation.objects.all(), "cold")
    film.title = "Cold"
    film.save()
    assert log_search.search(Explanation.objects.all(), "cold")


def test_a_search_that_finds_nothing_reads_the_log_once(reviewer, member):
    shown(member, "Heat")
    with CaptureQueriesContext(connection) as queries:
        assert not reviewer.get(LOG, {"q": "xyzzy"}).context["cl"].result_list
    assert (
        sum('"folded_wording"' in query["sql"] and "LIKE" in query["sql"] for query in queries) == 1
    )


def test_filters_offer_the_values_of_the_newest_entries(reviewer, member, monkeypatch):
    monkeypatch.setattr(large_lists, "RECENT_ROWS", 2)
    for place in ("browse", "search", "home"):
        shown(member, "Heat", place)
    assert re.findall(r'\?place=(\w+)"', reviewer.get(LOG).text) == ["home", "search"]


def test_an_entry_gives_its_evidence_in_words_and_only_links_that_open(reviewer, member):
    entry = shown(member, "Heat")
    evidence = {"kind": "cast", "film_ids": [entry.film_id, 0], "person": "Al", "genre": ""}
    Explanation.objects.update(evidence=evidence, stars=4.3216)
    page = reviewer.get(f"{LOG}{entry.pk}/change/").text
    assert "<div>Films: Heat, a film since removed</div><div>Person: Al</div></div>" in page
    assert ">4.3<" in page
    assert "/admin/accounts/" not in page
    assert "/admin/catalog/" not in page


def test_a_reviewer_can_flag_with_a_note_and_change_nothing_else(reviewer, member):
    entry = shown(member, "Heat")
    page = f"{LOG}{entry.pk}/change/"
    assert "Action" in reviewer.get(page).text
    reviewer.post(page, {"flagged": "on", "note": "Not action", "wording": "x", "place": "x"})
    entry.refresh_from_db()
    assert (entry.flagged, entry.note) == (True, "Not action")
    assert (entry.wording, entry.place) == ("Because you like Action", "top picks")
    for other in (f"{LOG}{entry.pk}/delete/", f"{LOG}add/", "/admin/accounts/member/"):
        assert reviewer.post(other, {"post": "yes"}).status_code == 403


def test_two_reviewers_do_not_overwrite_each_other(reviewer, admin_client, member):
    entry = shown(member, "Heat")
    page = f"{LOG}{entry.pk}/change/"
    opened = form_in(reviewer.get(page), "note")
    admin_client.post(page, opened | {"flagged": "on"})
    Explanation.objects.update(outcome="like")
    reviewer.post(page, opened | {"note": "Mine"})
    assert "changed to “Mine”" in admin_client.post(page, opened | {"note": "Ours"}).text
    entry.refresh_from_db()
    assert (entry.flagged, entry.note, entry.outcome) == (True, "Mine", "like")


def test_evidence_names_the_film_that_its_own_was_merged_into(reviewer, member):
    entry = shown(member, "Heat")
    ids = [Film.objects.create(title=title).pk for title in ("Se7en", "Sevn", "Seven")]
    Explanation.objects.update(evidence={"film_ids": ids[:1]})
    merge_films(duplicate_id=ids[0], kept_id=ids[1])
    merge_films(duplicate_id=ids[1], kept_id=ids[2])
    assert "Films: Seven<" in reviewer.get(f"{LOG}{entry.pk}/change/").text


def test_other_staff_and_members_cannot_read_the_log(client, member):
    client.force_login(member)
    assert client.get(f"{LOG}export/").status_code == 302
    member.is_staff = True
    member.save()
    assert client.get(LOG).status_code == client.get(f"{LOG}export/").status_code == 403


def test_deleting_a_member_in_admin_takes_their_entries(admin_client, member):
    shown(member, "Heat")
    admin_client.post(f"/admin/accounts/member/{member.pk}/delete/", {"post": "yes"})
    assert not Explanation.objects.exists()


def test_a_longer_log_costs_no_more_queries_and_is_counted_only_so_far(
    reviewer, member, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(CappedPaginator, "cap", 60)
    shown(member, "Heat")
    with CaptureQueriesContext(connection) as few:
        reviewer.get(LOG)
    expected = len(few)
    for number in range(70):
        shown(member, f"Film {number}")
    with django_assert_num_queries(expected):
        assert "The list stops at 60 entries" in reviewer.get(LOG).text
    assert "?p=2" in reviewer.get(LOG).text
    assert len(reviewer.get(LOG, {"q": "film 1"}).context["cl"].result_list) == 16
    assert len(exported(reviewer)) == 71


def test_the_export_keeps_formulas_as_text(reviewer, member):
    shown(member, "=1+1", wording='Like "Up",\nand more')
    [row] = exported(reviewer)
    assert (row["film"], row["wording"]) == ("'=1+1", 'Like "Up",\nand more')


@given(st.text(alphabet="=+-@ \t\r\na1'"))
def test_no_text_becomes_a_formula_and_none_is_lost(text):
    assert not cell(text).lstrip().startswith(tuple("=+-@"))
    assert cell(text) in (text, "'" + text)
