"""Template tags for the viewers' pages."""

from functools import cache, lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string

from accounts.stance import HALF_STARS, Stance
from catalog.models import CommunitySet
from recommender import live
from recommender.models import TrainingRun
from recommender.pages import controls
from recommender.titlecards.drawing import genre_art

register = template.Library()
register.filter(genre_art)


@register.filter
@lru_cache(maxsize=256)
def tap_buttons(stance: Stance, is_member: bool) -> str:
    """The five buttons name no film, so a page of a hundred cards renders them once."""
    buttons = controls.buttons(stance)[: None if is_member else 2]
    context = {"buttons": buttons, "stamp": controls.stamp(stance)}
    return render_to_string("parts/controls.html#buttons", context)


@register.filter
@cache
def star_buttons(stars: float | None) -> str:
    context: dict[str, Any] = {"stars": stars or 0, "halves": HALF_STARS}
    return render_to_string("parts/controls.html#stars", context)


@register.simple_tag
def first_training() -> TrainingRun | None:
    return live.first_training()


@register.simple_tag
def community_set() -> CommunitySet | None:
    return CommunitySet.current()
