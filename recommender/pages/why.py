"""The "Why this?" panel: what each signal added to a film's score, and the films behind it."""

from dataclasses import dataclass

from recommender.cards import Card, Programme

FILMS_SHOWN = 5


@dataclass(frozen=True)
class Bar:
    label: str
    share: int  # Percent of all the push and pull, negative against the film.
    length: int  # Percent of the longest bar.


@dataclass(frozen=True)
class Why:
    bars: list[Bar]
    films: list[Card]


def why(programme: Programme, film_id: int, anchor_id: int | None = None) -> Why:
    breakdown = programme.advice.breakdown(film_id)
    signals = sorted(breakdown.signals, key=lambda signal: -signal[1])
    sizes = [abs(contribution) for _, contribution in signals]
    bars = [
        Bar(label, round(100 * part / sum(sizes)), round(100 * abs(part) / max(sizes)))
        for label, part in signals
        if part
    ]
    behind = [anchor_id] if anchor_id else []
    behind += [behind_id for behind_id, effect in breakdown.films if effect > 0]
    films = list(programme.plain_cards(behind).values())
    return Why([bar for bar in bars if bar.share], films[:FILMS_SHOWN])
