"""Undoing leaves exactly what the member's taps and remaining imports give, in any order."""

from datetime import UTC, datetime
from importlib import import_module
from itertools import count
from types import SimpleNamespace

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts import opinions, timelines
from accounts.feedback import Tap
from accounts.history import applying, genres, uploads
from accounts.history.dated_feedback import DatedFeedback
from accounts.models import HistoryImport, Member
from jobs import running

TITLES = {"heat": "Heat,1995", "fargo": "Fargo,1996"}
HEADER = "title,year,stars,seen,watchlist,liked,dismissed,rated,genre\n"

film = st.sampled_from(list(TITLES))
genre = st.sampled_from(["Crime", "Horror"])
some_stars = st.sampled_from([1, 3, 5])
undo = st.tuples(st.just("undo"), st.integers(0, 3))
ratings_file = st.tuples(
    st.just("import"),
    st.dictionaries(film, st.tuples(some_stars, st.integers(2001, 2004)), min_size=1),
    st.dictionaries(genre, st.booleans()),
)
steps = st.lists(
    st.one_of(
        ratings_file,
        undo,
        st.tuples(st.just("tap"), film, st.sampled_from([2, 4, None, Tap.LIKE, Tap.UNLIKE])),
        st.tuples(st.just("genre"), genre, st.sampled_from([True, False, None])),
    ),
    min_size=4,
    max_size=10,
)


def expected(story):
    """By the manual's rules alone: each film's like, stars and seen, and the genres."""
    liked, stars, year, seen, chosen = set(), {}, {}, set(), {}
    for kind, *details in story:
        if kind == "import":
            for key, (given_stars, given_year) in details[0].items():
                seen.add(key)
                if key in liked and given_stars < 3:
                    continue
                if key not in stars or given_year > year[key]:
                    stars[key] = given_stars
                    year[key] = 9999 if key in liked else given_year
            chosen = details[1] | chosen
        elif kind == "genre":
            chosen = {name: each for name, each in chosen.items() if name != details[0]}
            chosen |= {} if details[1] is None else {details[0]: details[1]}
        else:
            key, tap = details
            before = key in liked, stars.get(key)
            if tap is Tap.LIKE:
                liked.add(key)
                if stars.get(key, 5) < 3:
                    del stars[key]
            elif tap is Tap.UNLIKE:
                liked.discard(key)
            elif tap is None:
                stars.pop(key, None)
            else:
                stars[key] = tap
                liked -= {key} if tap < 3 else set()
            if before != (key in liked, stars.get(key)):
                year[key] = 9999
    keys = liked | stars.keys() | seen
    return {key: (key in liked, stars.get(key), key in seen) for key in keys}, chosen


def import_file(member, ratings, choices, number):
    rows = [f"{TITLES[key]},{stars},1,,,,{year}-01-01," for key, (stars, year) in ratings.items()]
    rows += [f",,,,,{int(not banned)},{int(banned)},,{name}" for name, banned in choices.items()]
    # A film of its own, so that no two files are the same.
    rows.append(f"Unheard Of {number},2000,,1,,,,,")
    job = uploads.new_import(member, "matinee.csv", (HEADER + "\n".join(rows)).encode())
    running.run(HistoryImport, job.pk)
    return job


def choose_genre(member, name, banned):
    """Gives whether that changed anything, as only then could a page have sent it."""
    member.refresh_from_db()
    before = genres.choices_of(member)
    choices = before | {name: banned}
    member.genres = [name for name, each in choices.items() if each is False]
    member.banned_genres = [name for name, each in choices.items() if each]
    member.save(update_fields=["genres", "banned_genres"])
    return before.get(name) != banned


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(steps)
def test_after_any_undoing_it_is_as_if_the_import_had_never_been_made(films, member, steps):
    keys, numbers = {film.pk: key for key, film in films.items()}, count()
    story, jobs = {}, {}
    with transaction.atomic():
        for place, (kind, *details) in enumerate([*steps, *[("undo", 0)] * 2]):
            if kind == "undo":
                if jobs:
                    undone = list(jobs)[details[0] % len(jobs)]
                    applying.undo(jobs.pop(undone))
                    del story[undone]
            elif kind == "genre":
                if choose_genre(member, *details):
                    story[place] = (kind, *details)
            else:
                story[place] = (kind, *details)
                if kind == "import":
                    jobs[place] = import_file(member, *details, next(numbers))
                else:
                    key, tap = details
                    tap = tap if isinstance(tap, Tap) else {"stars": tap}
                    opinions.change(member, films[key].pk, tap)
            held = {
                keys[each.film_id]: (each.thumb > 0, each.stars, each.seen)
                for each in member.opinions.all()
            }
            chosen = genres.choices_of(Member.objects.get(pk=member.pk))
            assert (held, chosen) == expected(story.values())
        transaction.set_rollback(True)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_an_opinion_that_was_written_directly_is_the_members_own(films, member, order):
    rated_at = datetime(2000, 1, 1, tzinfo=UTC)
    member.opinions.create(film=films["heat"], thumb=1, stars=5, rated_at=rated_at)
    before = member.opinions.values().get()
    jobs = [import_file(member, {"heat": (stars, 2000 + stars)}, {}, 0) for stars in (1, 3)]
    assert member.opinions.values_list("thumb", "stars").get() == (0, 3)
    for place in order:
        applying.undo(jobs[place])
    assert member.opinions.values().get() == before


def rated(stars, year=None, **more):
    when = year and f"{year}-01-01T00:00:00+00:00"
    return {"stars": stars, **more} | ({"rated_at": when, "updated_at": when} if year else {})


FIRST, NEWER = rated(4, 2011, seen=True), rated(2, 2012, seen=True)
UNDATED = rated(4, seen=True, updated_at="2020-01-01T00:00:00+00:00")
LIKED = FIRST | rated(4, 2020, thumb=1)


@pytest.mark.parametrize(
    ("snapshots", "held", "own"),
    [
        ([(FIRST, rated(4, 2000), FIRST)], FIRST, (0, 4)),
        ([(NEWER, FIRST, NEWER), (FIRST, None, FIRST)], NEWER, (0, None)),
        ([(FIRST, None, FIRST), (NEWER, None, None)], LIKED, (1, None)),
        ([(rated(4, seen=True), None, UNDATED), (NEWER, None, None)], UNDATED, (0, None)),
    ],
    ids=["rated before", "chosen late", "liked between", "undated"],
)
def test_the_first_releases_snapshots_become_events_that_give_the_same_opinion(
    snapshots, held, own
):
    migration = import_module("accounts.migrations.0006_replayed_opinions")
    source = SimpleNamespace(created_at=datetime(2021, 1, 1, tzinfo=UTC))
    rows = [SimpleNamespace(source=source, feedback=f, before=b, after=a) for f, b, a in snapshots]
    event, kind = timelines.Event, timelines.EventKind
    edits = [event(at, kind.EDIT, fields) for at, fields in migration.own_edits(rows, held)]
    imported = [event(row.matched_at, kind.IMPORT, row.feedback) for row in rows]
    assert timelines.replay([*edits, *imported]).undated == DatedFeedback.from_json(held).undated
    assert (timelines.replay(edits).thumb, timelines.replay(edits).stars) == own
