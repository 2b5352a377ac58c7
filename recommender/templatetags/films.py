"""Template tags for the viewers' pages."""

from collections.abc import Iterable
from functools import cache

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.template.loader import render_to_string

from accounts.feedback import HALF_STARS
from catalog.models import CommunitySet
from recommender.models import TrainingRun
from recommender.serving import live
from recommender.serving.cards import Card
from recommender.web import card_markup
from recommender.web.titlecards.drawing import genre_art

register = template.Library()
register.filter(genre_art)
register.filter(card_markup.art)
register.filter(card_markup.tap_buttons)


@register.simple_tag(takes_context=True)
def film_cards(context: template.Context, cards: Iterable[Card]) -> str:
    csrf_input = CsrfTokenNode().render(context)
    return card_markup.film_cards(cards, context["user"].is_authenticated, csrf_input)


@register.filter
@cache
def star_buttons(stars: float | None) -> str:
    context = {"stars": stars or 0, "halves": HALF_STARS}
    return render_to_string("parts/controls.html#stars", context)


@register.simple_tag
def first_training() -> TrainingRun | None:
    return live.first_training()


@register.simple_tag
def community_set() -> CommunitySet | None:
    return CommunitySet.current()
