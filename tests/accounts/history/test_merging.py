from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from accounts.feedback import HALF_STARS, agree
from accounts.history.dated_feedback import FIELDS, DatedFeedback, merge
from accounts.models import Opinion

DAYS = [datetime(2020, 1, day, tzinfo=UTC) for day in (1, 2, 3)]


def feedbacks(dates):
    def dated(thumb, stars, seen, place, when):
        rated_at = when if thumb or stars else None
        flags = {"seen": seen, "watchlist": place == "watchlist", "dismissed": place == "dismissed"}
        return DatedFeedback(thumb, stars, **flags, rated_at=rated_at, updated_at=when)

    parts = [(-1, 0, 1), (None, *HALF_STARS), (True, False), ("", "watchlist", "dismissed"), dates]
    return st.builds(dated, *map(st.sampled_from, parts)).filter(lambda s: agree(s.thumb, s.stars))


@given(feedbacks(DAYS), feedbacks([None, *DAYS]))
def test_merging_is_consistent_and_repeating_it_changes_nothing(held, arriving):
    merged = merge(held, arriving)
    assert agree(merged.thumb, merged.stars) and not (merged.watchlist and merged.dismissed)
    assert merge(merged, arriving).undated == merged.undated


@given(feedbacks(DAYS[1:]), feedbacks([None, *DAYS[:2]]))
def test_nothing_that_is_held_gives_way_to_an_older_or_undated_one(held, arriving):
    feedback = held.as_json()
    assert merge(held, arriving).as_json().items() >= feedback.items()


def test_no_field_of_an_opinion_is_forgotten():
    stored = {field.name for field in Opinion._meta.fields} - {"id", "member", "film"}
    assert set(FIELDS) == stored
