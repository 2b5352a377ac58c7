from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from accounts.feedback import Feedback, Tap
from catalog.merging import merge_films
from catalog.models import Film
from jobs.models import State
from recommender.models import Explanation, TrainingRun
from recommender.serving import explanation_log as log
from tests.ops.picks import pick_of

LIKED, SAVED = Feedback(thumb=1), Feedback(watchlist=True)


@pytest.fixture
def film(db):
    return Film.objects.create(title="Heat", year=1995)


@pytest.fixture
def runs(db):
    return [TrainingRun.objects.create(state=State.DONE).pk for _ in range(2)]


def show(member, film, place="top picks", wording="Because you like Action", run=None):
    log.record(member, run, [(place, pick_of(film), wording)])


def outcomes(by):
    log.flush()
    return dict(Explanation.objects.values_list(by, "outcome"))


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
        log.record_outcome(member, film.pk, LIKED)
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


def test_deleted_members_and_films_are_left_out(member, other_member, film):
    gone = Film.objects.create(title="Gone")
    show(member, gone)
    log.record_outcome(member, gone.pk, LIKED)
    gone.delete()
    for viewer in (member, other_member):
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
    log.record_outcome(member, film.pk, SAVED)
    log.record_outcome(member, film.pk, LIKED)
    show(member, film, place="after")
    log.flush()
    credited = Explanation.objects.exclude(outcome="").values_list("place", "outcome")
    assert list(credited) == [("before", "like")]


@pytest.mark.parametrize("flushed", [True, False])
@pytest.mark.parametrize("turns", [[0], [0, 1], [0, 1, 0], [1, 0, 0, 1]])
def test_a_tap_goes_to_the_model_that_showed_the_film_last(member, film, runs, turns, flushed):
    for turn in turns:
        show(member, film, run=runs[turn])
        if flushed:
            log.flush()
    log.record_outcome(member, film.pk, LIKED)
    assert outcomes("run") == {runs[turn]: "" for turn in turns} | {runs[turns[-1]]: "like"}


def test_a_like_can_be_taken_back_after_its_entry_has_aged(member, film):
    show(member, film)
    log.record_outcome(member, film.pk, LIKED)
    log.flush()
    go_back(days=1)
    log.record_outcome(member, film.pk, Feedback())
    assert outcomes("place") == {"top picks": "undo"}


@hypothesis_settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(Tap), min_size=1, max_size=6))
def test_the_log_holds_a_like_or_dislike_for_just_as_long_as_it_stands(member, film, taps):
    show(member, film)
    feedback = Feedback()
    for tap in taps:
        feedback = feedback.after(tap)
        log.record_outcome(member, film.pk, feedback)
    assert {"like": 1, "dislike": -1}.get(outcomes("film")[film.pk], 0) == feedback.thumb


@pytest.mark.parametrize("flagged", [0, 1])
def test_a_merge_keeps_the_flag_notes_and_outcome_of_twin_entries(member, film, flagged):
    twins = [film, Film.objects.create(title="Heat")]
    for twin in twins:
        show(member, twin)
    log.record_outcome(member, twins[1 - flagged].pk, LIKED)
    log.flush()
    Explanation.objects.update(note="Fine")
    Explanation.objects.filter(film=twins[flagged]).update(flagged=True, note="Odd")
    first, reviewed = (
        Explanation.objects.earliest("shown_at"),
        Explanation.objects.get(flagged=True),
    )
    merge_films(duplicate_id=twins[1].pk, kept_id=film.pk)
    entry = Explanation.objects.get()
    assert (entry.pk, entry.film, entry.shown_at) == (reviewed.pk, film, first.shown_at)
    assert (entry.flagged, entry.note, entry.outcome) == (True, "Odd\n\nFine", "like")


def test_what_is_still_queued_follows_a_merge(member, film):
    twin = Film.objects.create(title="Heat")
    show(member, twin)
    log.record_outcome(member, twin.pk, LIKED)
    merge_films(duplicate_id=twin.pk, kept_id=film.pk)
    assert outcomes("film") == {film.pk: "like"}


def test_an_outcome_waits_for_other_processes_to_write_their_entries(member, film):
    show(member, film)
    log.record_outcome(member, film.pk, LIKED)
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
