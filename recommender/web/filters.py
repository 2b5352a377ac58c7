"""The browse page's filters. They live in the URL and narrow the films before any are ranked."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from catalog.merging import successor
from recommender.engine.arrays import Floats, Mask
from recommender.serving.cards import Card, plain_cards
from recommender.serving.personaliser import Personaliser
from recommender.serving.search import LONGEST_QUERY, suggestions

DIAL_STEPS = 2  # each way from the middle
MOST_LIKED = 8
FILM_ID = forms.IntegerField(min_value=1, max_value=2**62)
# A filter drops the films that lack its data, so it is offered only when enough of them have it.
LEAST_KNOWN_SHARE = 0.1
FOLDED = ("without", "since", "until", "runtime", "rating", "stars")  # under "More filters"

# A new filter is one field on the form and one mask here.
MASKS: dict[str, Callable[[Personaliser, Any], Mask]] = {
    "genre": lambda personaliser, names: personaliser.catalogue.in_genres(names),
    "without": lambda personaliser, names: ~personaliser.catalogue.in_genres(names),
    "since": lambda personaliser, year: personaliser.catalogue.years >= year,
    "until": lambda personaliser, year: personaliser.catalogue.years <= year,
    "runtime": lambda personaliser, minutes: personaliser.catalogue.runtimes <= minutes,
    "rating": lambda personaliser, least: personaliser.catalogue.rating_means >= least,
    "watchlist": lambda personaliser, _: np.isin(
        personaliser.catalogue.ids, personaliser.watchlist
    ),
}


def _choice(label: str, wording: str, *values: float) -> forms.Field:
    choices = [("", "Any"), *((f"{value:g}", wording.format(value)) for value in values)]
    return forms.TypedChoiceField(label=label, required=False, coerce=float, choices=choices)


def _genres(label: str) -> forms.Field:
    return forms.MultipleChoiceField(label=label, required=False)


def _year(label: str) -> forms.Field:
    return forms.IntegerField(label=label, required=False, min_value=1800, max_value=2200)


class Filters(forms.Form):
    like = forms.Field(label="More like", required=False, widget=forms.MultipleHiddenInput)
    add = forms.CharField(label="More like", required=False, max_length=LONGEST_QUERY)
    genre = _genres("Genres")
    without = _genres("Leave out")
    since = _year("From year")
    until = _year("To year")
    runtime = _choice("Length", "Up to {} min", 90, 105, 120, 150)
    rating = _choice("Average rating", "{} stars and up", 3, 3.5, 4)
    stars = _choice("Stars for you", "{} stars and up", 3, 3.5, 4, 4.5)
    dial = forms.IntegerField(required=False, min_value=-DIAL_STEPS, max_value=DIAL_STEPS)
    watchlist = forms.BooleanField(label="Only my watchlist", required=False)

    def __init__(self, query: QueryDict, personaliser: Personaliser) -> None:
        super().__init__(query)
        self.personaliser, catalogue = personaliser, personaliser.catalogue
        for name in ("genre", "without"):
            self.fields[name].choices = [(genre, genre) for genre in catalogue.genres]  # type: ignore[attr-defined]
        if has_years := _known(catalogue.years):
            self.fields["since"].widget.attrs["placeholder"] = int(np.nanmin(catalogue.years))
            self.fields["until"].widget.attrs["placeholder"] = int(np.nanmax(catalogue.years))
        offered = {
            "genre": catalogue.genres,
            "without": catalogue.genres,
            "since": has_years,
            "until": has_years,
            "runtime": _known(catalogue.runtimes),
            "rating": _known(catalogue.rating_means),
            "dial": _known(catalogue.rating_means),
            "stars": personaliser.is_personal,
            "watchlist": personaliser.member,
        }
        self.fields = {name: each for name, each in self.fields.items() if offered.get(name, True)}

    def clean_like(self) -> list[int]:
        ids = list(dict.fromkeys(map(FILM_ID.clean, self.cleaned_data["like"] or [])))
        if len(ids) > MOST_LIKED:
            raise forms.ValidationError(f"Choose at most {MOST_LIKED} films.")
        # A bookmark may hold the id of a film that has been merged since.
        rows = self.personaliser.catalogue.rows(ids)
        current = [pk if row >= 0 else successor(pk) for pk, row in zip(ids, rows, strict=True)]
        if None in current:
            raise forms.ValidationError("One of those films is not in the catalogue.")
        return list(dict.fromkeys(filter(None, current)))

    def clean_add(self) -> int | None:
        """The film that best matches what was typed."""
        if not (typed := self.cleaned_data["add"]):
            return None
        if found := suggestions(self.personaliser, typed):
            return found[0]
        raise forms.ValidationError(f"Nothing matches “{typed}”.")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            self.add_error("until", f"{until} is before {since}.")

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """The valid filters that are switched on."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value and name != "add"}

    @property
    def is_unfolded(self) -> bool:
        return any(name in self.chosen or name in self.errors for name in FOLDED)

    def genre_boxes(self) -> list[tuple[str, bool]]:
        """Each genre and whether it is ticked. A banned one shows only if the address asks."""
        asked, banned = self["genre"].data, self.personaliser.banned_genres
        genres = self.personaliser.catalogue.genres
        return [(name, name in asked) for name in genres if name in asked or name not in banned]

    def without_boxes(self) -> list[tuple[str, bool]]:
        asked, banned = self["without"].data, self.personaliser.banned_genres
        return [
            (name, name in asked)
            for name in self.personaliser.catalogue.genres
            if name not in banned
        ]

    def menus(self) -> list[forms.BoundField]:
        return [field for field in self if isinstance(field.field, forms.TypedChoiceField)]

    def liked(self) -> list[Card]:
        return list(plain_cards(self.personaliser, self.chosen.get("like", [])).values())

    def address(self, liking: int | None = None) -> str:
        """The shortest address for these filters, perhaps with one more film to be like."""
        query = {
            name: f"{value:g}" if isinstance(value, float | bool) else value
            for name, value in self.chosen.items()
        }
        if liking:
            query["like"] = list(dict.fromkeys([*query.get("like", []), liking]))
        return f"{reverse('browse')}?{urlencode(query, doseq=True)}".rstrip("?")

    def within(self) -> Mask:
        """For each film in the catalogue, whether it passes the filters that need no model."""
        passes, chosen = np.ones(len(self.personaliser.catalogue), dtype=bool), self.chosen
        for name in chosen.keys() & MASKS.keys():
            passes &= MASKS[name](self.personaliser, chosen[name])
        return passes

    def best(self, count: int, exclude: Collection[int] = ()) -> list[int]:
        """The best of the films that pass every filter."""
        personaliser, chosen, within = self.personaliser, self.chosen, self.within()
        steering = {"obscurity": chosen["dial"] / DIAL_STEPS} if "dial" in chosen else {}
        if "stars" in chosen:
            steering["min_stars"] = chosen["stars"]
        if liked := chosen.get("like"):
            return personaliser.similar(liked, count, within=within, exclude=exclude, **steering)
        return personaliser.top(count, within=within, exclude=exclude, **steering)


def _known(column: Floats) -> bool:
    return bool(np.isfinite(column).sum() > LEAST_KNOWN_SHARE * len(column))
