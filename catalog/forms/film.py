"""The form on which admins add and edit films."""

from __future__ import annotations

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from catalog import signals
from catalog.models import IDENTIFYING, OWN_POSTER, URL_LENGTH, Film
from catalog.posters.stored import store
from catalog.text.genres import GENRES
from catalog.text.words import distinct


class LinesField(forms.CharField):
    """A list of names, edited one to a line."""

    def __init__(self, rows: int) -> None:
        widget = forms.Textarea({"rows": rows, "class": "vLargeTextField"})
        super().__init__(required=False, widget=widget, help_text="One to a line.")

    def prepare_value(self, value: Any) -> str:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return distinct(super().clean(value).splitlines())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return distinct(initial or []) != distinct((data or "").splitlines())


class ImdbField(forms.IntegerField):
    """An IMDb number, which may be pasted as tt0114709 or as the film's address."""

    widget = forms.TextInput

    def prepare_value(self, value: Any) -> Any:
        return f"tt{value:07}" if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        pasted = re.search(r"\btt(\d+)", str(value))
        return super().to_python(pasted[1] if pasted else value)


class FilmForm(forms.ModelForm):
    other_titles = LinesField(rows=2)
    year = forms.IntegerField(required=False, min_value=1870, max_value=2100)
    genres = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    overview_source = forms.URLField(
        required=False,
        max_length=URL_LENGTH,
        assume_scheme="https",
        widget=forms.URLInput({"class": "vLargeTextField"}),
        help_text="The page to credit for the overview.",
    )
    directors = LinesField(rows=2)
    cast = LinesField(rows=5)
    tags = LinesField(rows=5)
    languages = LinesField(rows=2)
    new_poster = forms.FileField(
        required=False,
        widget=forms.FileInput({"accept": "image/*"}),
        help_text="A JPEG, PNG, WebP or GIF image.",
    )
    remove_poster = forms.BooleanField(required=False, help_text="Show the title card instead.")
    imdb_id = ImdbField(
        label="IMDb id",
        required=False,
        min_value=1,
        max_value=2**31 - 1,
        help_text="Such as tt0114709, or the film's IMDb address. Imports match on it first.",
        error_messages={"invalid": "Enter an id such as tt0114709, or the film's IMDb address."},
    )

    class Meta:
        model = Film
        fields = (
            *("title", "year", "other_titles", "genres", "runtime", "overview", "overview_source"),
            *("directors", "cast", "tags", "languages", "imdb_id", "tmdb_id"),
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(genres := self.fields.get("genres"), forms.ChoiceField):
            genres.choices = [(name, name) for name in sorted({*GENRES, *self.instance.genres})]

    def clean_overview(self) -> str:
        return self.cleaned_data["overview"].replace("\r\n", "\n")

    def clean_imdb_id(self) -> int | None:
        number = self.cleaned_data["imdb_id"]
        is_new = number and "imdb_id" in self.changed_data
        if is_new and (holder := Film.objects.filter(imdb_id=number).first()):
            raise ValidationError(f"{holder} already has this id.")
        return number

    def clean_new_poster(self) -> bytes | None:
        if not (upload := self.cleaned_data["new_poster"]):
            return None
        from catalog.posters import images  # here, to spare web processes Pillow

        try:
            return images.shaped(upload.read(images.LARGEST_FILE + 1))
        except images.BadImageError as error:
            raise ValidationError(f"The file {error}.") from None

    def save(self, commit: bool = True) -> Film:
        """Note which fields the admin set, so that imports leave them alone."""
        film = self.instance
        for name in set(self.changed_data) & set(FilmForm.Meta.fields):
            value = self.cleaned_data[name]
            if film.pk is None:
                film.edits[name] = value
            elif value != self.initial[name]:
                film.edits.setdefault(name, self.initial[name])
        if (image := self.cleaned_data["new_poster"]) or self.cleaned_data["remove_poster"]:
            film.edits.setdefault("poster", film.poster)
            film.poster, film.poster_source = store(image) if image else "", OWN_POSTER
        if set(IDENTIFYING) & set(self.changed_data):
            film.looked_up_at = None
            signals.send_on_commit(signals.catalogue_grew)
        if "imdb_id" in self.changed_data:
            film.wikidata_id = None
        return super().save(commit)
