from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import OperationalError, connection

from catalog.models import Film
from recommender.models import Explanation
from recommender.serving import explanation_log as log
from tests.ops.picks import pick_of


@pytest.fixture
def film(db):
    return Film.objects.create(title="Heat", year=1995)


def show(member, film, place="top picks", wording="Because you like Action"):
    log.record(member, place, None, [(pick_of(film), wording)])


def go_back(days):
    back = timedelta(days=days)
    for entry in Explanation.objects.all():
        entry.shown_at -= back
        entry.day -= back
        entry.save()


def test_a_request_writes_nothing_and_the_flush_writes_it_all(
    member, film, django_assert_num_queries
):
    with django_assert_num_queries(0):
        show(member, film)
        log.record_outcome(member, film.pk, "like")
    log.flush()
    entry = Explanation.objects.get()
    assert (entry.member, entry.film, entry.outcome) == (member, film, "like")
    assert entry.evidence["genre"] == "Action"


def test_there_is_one_entry_per_viewer_film_place_wording_and_day(member, other_member, film):
    for _ in range(2):
        show(member, film)
        show(member, film)
        show(other_member, film)
        show(member, film, place="search")
        show(member, film, wording="Popular")
        log.flush()
        assert Explanation.objects.count() == 4
    go_back(days=1)
    show(member, film)
    log.flush()
    assert Explanation.objects.count() == 5


def test_guests_and_deleted_members_are_left_out(member, other_member, film):
    for viewer in (AnonymousUser(), member, other_member):
        show(viewer, film)
    other_member.delete()
    log.flush()
    assert Explanation.objects.get().member == member


def test_the_last_tap_is_credited_to_that_viewers_recent_showings_only(member, other_member, film):
    show(member, film, place="last week")
    log.flush()
    go_back(days=7)
    show(member, film, place="before")
    show(other_member, film, place="someone else")
    log.record_outcome(member, film.pk, "watchlist")
    log.record_outcome(member, film.pk, "like")
    show(member, film, place="after")
    log.flush()
    credited = Explanation.objects.exclude(outcome="").values_list("place", "outcome")
    assert list(credited) == [("before", "like")]


def test_an_outcome_waits_for_other_processes_to_write_their_entries(member, film):
    show(member, film)
    log.record_outcome(member, film.pk, "like")
    log.flush_settled()
    assert Explanation.objects.get().outcome == ""
    log.flush()
    assert Explanation.objects.get().outcome == "like"


def test_a_busy_database_delays_entries_but_loses_none(member, film):
    def refuse_inserts(execute, sql, *arguments):
        if sql.startswith("INSERT"):
            raise OperationalError("database is locked")
        return execute(sql, *arguments)

    show(member, film)
    with connection.execute_wrapper(refuse_inserts), pytest.raises(OperationalError):
        log.flush()
    log.flush()
    assert Explanation.objects.count() == 1


def test_old_entries_are_pruned_unless_flagged(member, film, settings):
    settings.EXPLANATION_LOG_DAYS = 30
    show(member, film, place="old")
    show(member, film, place="flagged")
    log.flush()
    go_back(days=2)
    show(member, film, place="recent")
    log.flush()
    go_back(days=29)
    Explanation.objects.filter(place="flagged").update(flagged=True)
    log.prune()
    assert set(Explanation.objects.values_list("place", flat=True)) == {"flagged", "recent"}
