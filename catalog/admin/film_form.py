"""The form on which admins add and edit films."""

import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q

from catalog import signals
from catalog.admin.concurrent_edits import ConcurrentEditsForm
from catalog.models import IDENTIFYING, OWN_POSTER, URL_LENGTH, Edition, Film
from catalog.posters.stored import store
from catalog.search import search
from catalog.text.genres import GENRES
from catalog.text.words import distinct

MOST_NAMESAKES = 50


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


class FilmForm(ConcurrentEditsForm):
    # Shown only once there is a film to be told apart from.
    namesake = forms.BooleanField(
        label="It is a different film", required=False, widget=forms.HiddenInput
    )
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

    def __init__(self, data: Any = None, *args: Any, **kwargs: Any) -> None:
        if data is not None:
            Edition.lock()  # so that the second of a double click's requests sees the first's film
        super().__init__(data, *args, **kwargs)
        self.namesakes: list[Film] = []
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

    def clean(self) -> None:
        super().clean()
        if self.errors or not {"title", "year"} & set(self.changed_data):
            return
        title, year = self.cleaned_data["title"], self.cleaned_data["year"]
        found = search(title, MOST_NAMESAKES)
        same_title = Q(title=title) | Q(pk__in=found.ids[found.exact].tolist())
        others = Film.objects.filter(same_title).exclude(pk=self.instance.pk)
        self.namesakes = list(others.order_by("year", "pk"))
        # Sources often differ by a year.
        alike = [f for f in self.namesakes if not (f.year and year) or abs(f.year - year) <= 1]
        if self.instance.pk is None and (
            added := [film for film in alike if film.edits == self._entered()]
        ):
            raise ValidationError(f"It has been added already, as {numbered(added)}.")
        if alike and not self.cleaned_data["namesake"]:
            self.fields["namesake"].widget = forms.CheckboxInput()
            self.add_error("namesake", f"The catalogue already has {numbered(alike)}.")

    def save(self, commit: bool = True) -> Film:
        """Note which fields the admin set, so that imports leave them alone."""
        film = self.instance
        for name, value in self._entered().items():
            film.edits.setdefault(name, self.initial[name] if film.pk else value)
        if (image := self.cleaned_data["new_poster"]) or self.cleaned_data["remove_poster"]:
            film.edits.setdefault("poster", film.poster)
            film.poster, film.poster_source = store(image) if image else "", OWN_POSTER
        if set(IDENTIFYING) & set(self.changed_data):
            film.looked_up_at = None
            signals.send_on_commit(signals.catalogue_grew)
        if "imdb_id" in self.changed_data:
            film.wikidata_id = None
        return super().save(commit)

    def _entered(self) -> dict[str, Any]:
        changed = (name for name in self.changed_data if name in FilmForm.Meta.fields)
        return {name: self.cleaned_data[name] for name in changed}


def numbered(films: list[Film]) -> str:
    return "; ".join(f"{film}, film {film.pk}" for film in films)
