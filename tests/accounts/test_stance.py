import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.stance import HALF_STARS, Stance, Tap

steps = st.sampled_from([*Tap, *HALF_STARS])


def after(*taken):
    stance = Stance()
    for step in taken:
        stance = stance.after(step) if isinstance(step, Tap) else stance.with_stars(step)
    return stance


@given(st.lists(steps), steps)
def test_repeating_a_step_changes_nothing(earlier, step):
    assert after(*earlier, step, step) == after(*earlier, step)


@given(st.lists(steps))
def test_a_stance_never_contradicts_itself(taken):
    stance = after(*taken)
    assert not (stance.watchlist and stance.dismissed)
    if stance.thumb and stance.stars:
        assert stance.thumb * (stance.stars - 3) > 0


@pytest.mark.parametrize("name", ["like", "dislike", "seen", "watchlist", "dismiss", "mute"])
def test_every_tap_has_an_opposite(name):
    assert after(Tap(name)) != Stance() == after(Tap(name), Tap(f"un{name}"))


def test_a_like_keeps_stars_that_agree_with_it():
    assert after(4.5, Tap.LIKE) == Stance(thumb=1, stars=4.5)
    assert after(1.5, Tap.LIKE) == Stance(thumb=1)


def test_stars_come_in_halves():
    with pytest.raises(ValueError, match="in halves"):
        Stance().with_stars(3.3)
