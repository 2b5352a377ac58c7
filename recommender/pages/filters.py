"""The browse page's filters. They live in the URL and narrow the films before any are ranked."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django import forms
from django.http import QueryDict
from numpy.typing import NDArray

from catalog.shelf import Shelf

# Bands of the catalogue by number of ratings, as shares counted from the least rated.
POPULARITY = {"famous": (0.95, 1.0), "known": (0.75, 0.95), "obscure": (0.0, 0.75)}


def _by_popularity(shelf: Shelf, band: str) -> NDArray[np.bool_]:
    low, high = POPULARITY[band]
    fewest, most = np.quantile(shelf.rating_counts, [low, high]) if len(shelf.ids) else (0, 0)
    return (shelf.rating_counts <= most) & (shelf.rating_counts > (fewest if low else -1))


# A new filter is one field on the form and one mask here.
MASKS: dict[str, Callable[[Shelf, Any], NDArray[np.bool_]]] = {
    "genre": lambda shelf, names: shelf.in_genres(names),
    "rating": lambda shelf, least: shelf.rating_means >= least,
    "popularity": _by_popularity,
}


class Filters(forms.Form):
    genre = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    rating = forms.TypedChoiceField(
        label="Average rating",
        required=False,
        coerce=float,
        choices=[("", "Any"), *((stars, f"{stars} stars and up") for stars in ("3", "3.5", "4"))],
    )
    popularity = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any"),
            ("famous", "Famous"),
            ("known", "Fairly well known"),
            ("obscure", "Little known"),
        ],
    )

    def __init__(self, query: QueryDict, shelf: Shelf) -> None:
        super().__init__(query, label_suffix="")
        self.shelf = shelf
        self.fields["genre"].choices = [(name, name) for name in shelf.genres]  # type: ignore[attr-defined]

    def among(self) -> NDArray[np.int64]:
        """The ids of the films that pass every filter. The form must be valid."""
        allowed = np.ones(len(self.shelf.ids), dtype=bool)
        for name, value in self.cleaned_data.items():
            if value:
                allowed &= MASKS[name](self.shelf, value)
        return self.shelf.ids[allowed]
