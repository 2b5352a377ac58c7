import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.feedback import HALF_STARS, Feedback, Tap

steps = st.sampled_from([*Tap, *HALF_STARS])


def after(*taken):
    feedback = Feedback()
    for step in taken:
        feedback = feedback.after(step if isinstance(step, Tap) else {"stars": step})
    return feedback


@given(st.lists(steps), steps)
def test_repeating_a_step_changes_nothing(earlier, step):
    assert after(*earlier, step, step) == after(*earlier, step)


@given(st.lists(steps))
def test_feedback_never_contradicts_itself(taken):
    feedback = after(*taken)
    assert not (feedback.watchlist and feedback.dismissed)
    if feedback.thumb and feedback.stars:
        assert feedback.thumb * (feedback.stars - 3) >= 0


@pytest.mark.parametrize("name", ["like", "dislike", "seen", "watchlist", "dismiss", "mute"])
def test_every_tap_has_an_opposite(name):
    assert after(Tap(name)) != Feedback() == after(Tap(name), Tap(f"un{name}"))


def test_a_like_keeps_stars_that_agree_with_it():
    assert after(4.5, Tap.LIKE) == Feedback(thumb=1, stars=4.5)
    assert after(3, Tap.LIKE) == after(Tap.LIKE, 3) == Feedback(thumb=1, stars=3)
    assert after(1.5, Tap.LIKE) == Feedback(thumb=1)


def test_taking_back_a_like_leaves_a_dislike():
    assert after(Tap.DISLIKE, Tap.UNLIKE) == Feedback(thumb=-1)
