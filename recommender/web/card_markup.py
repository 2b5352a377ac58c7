"""The HTML of a list of cards.

A home page has about 80 cards, and Django's templates would take longer over them than the model
does, so this one fragment is written in Python.
"""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from accounts import guest
from accounts.feedback import Feedback
from catalog.posters.showing import poster_image
from recommender.serving.cards import Card
from recommender.web import controls
from recommender.web.titlecards.drawing import title_card


def film_cards(cards: Iterable[Card], is_member: bool, csrf_input: str) -> SafeString:
    """`csrf_input` is HTML. Titles, facts and reasons are foreign text, and are escaped here."""
    return mark_safe("".join(_card(card, is_member, csrf_input) for card in cards))


def art(card: Card) -> str:
    return poster_image(card.poster) or title_card(card.title, card.year, tuple(card.genres))


def tap_buttons(card: Card, is_member: bool) -> SafeString:
    group = f'<div class="buttons" role="group" aria-label="{escape(card.title)}">'
    return mark_safe(f"{group}{_buttons(card.feedback, is_member)}</div>")


def _card(card: Card, is_member: bool, csrf_input: str) -> str:
    action = card.url + ("tap/" if is_member else "try/")
    return f"""<li class="film" id="film-{card.id}">
<a class="film-link" href="{card.url}">{art(card)}<h3>{escape(card.title)}</h3></a>
<p class="facts">{escape(card.facts)}</p>
{_pitch(card)}
<form id="card-{card.id}" class="taps card" method="post" action="{action}" hx-post="{action}"
 hx-sync="this:queue all">{csrf_input}{tap_buttons(card, is_member)}</form>
</li>"""


def _pitch(card: Card) -> str:
    if card.pick:
        why = f"{card.url}why/{card.why_query}"
        return f"""<p class="stars"><span><b>{card.stars}</b> for you</span><a href="{why}"
 hx-get="{why}" hx-target="#sheet" aria-label="Why this? {escape(card.title)}">Why this?</a></p>
<p class="reason">{escape(card.reason)}</p>"""
    return card.stars and f'<p class="stars"><span><b>{card.stars}</b> on average</span></p>'


@lru_cache(maxsize=256)
def _buttons(feedback: Feedback, is_member: bool) -> str:
    """They name no film, so a whole page needs them rendered only once."""
    buttons = [each for each in controls.buttons(feedback) if is_member or each.tap in guest.TAPS]
    context = {"buttons": buttons, "stamp": controls.stamp(feedback)}
    return render_to_string("parts/controls.html#buttons", context)
