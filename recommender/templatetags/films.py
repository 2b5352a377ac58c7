"""Template tags for the viewers' pages."""

from collections.abc import Iterable
from functools import cache, lru_cache

from django import template
from django.template.defaulttags import CsrfTokenNode
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from accounts import guest
from accounts.feedback import HALF_STARS, Feedback
from catalog.models import CommunitySet
from catalog.posters.showing import poster_image
from recommender.serving import live
from recommender.serving.cards import Card
from recommender.web import controls
from recommender.web.titlecards.drawing import genre_art, title_card

register = template.Library()
register.filter(genre_art)
register.simple_tag(live.first_training)


@register.simple_tag(takes_context=True)
def film_cards(context: template.Context, cards: Iterable[Card]) -> str:
    is_member = context["user"].is_authenticated
    values = {
        "cards": cards,
        "is_member": is_member,
        "verb": "tap" if is_member else "try",
        "csrf_input": CsrfTokenNode().render(context),
        "art": art,
        "buttons": _buttons,
    }
    return mark_safe(render_to_string("parts/card_list.jinja", values, using="jinja2"))


@register.filter
def art(card: Card) -> str:
    return poster_image(card.poster) or title_card(card.title, card.year, tuple(card.genres))


@register.filter
def tap_buttons(card: Card, is_member: bool) -> str:
    group = '<div class="buttons" role="group" aria-label="{}">{}</div>'
    return format_html(group, card.title, _buttons(card.feedback, is_member))


@lru_cache(maxsize=256)
def _buttons(feedback: Feedback, is_member: bool) -> str:
    """They name no film, so a whole page needs them rendered only once."""
    buttons = [each for each in controls.buttons(feedback) if is_member or each.tap in guest.TAPS]
    context = {"buttons": buttons, "stamp": controls.stamp(feedback)}
    return render_to_string("parts/controls.html#buttons", context)


@register.filter
@cache
def star_buttons(stars: float | None) -> str:
    context = {"stars": stars or 0, "halves": HALF_STARS}
    return render_to_string("parts/controls.html#stars", context)


@register.simple_tag
def community_set() -> CommunitySet | None:
    return CommunitySet.current()
