"""The forms of the sources page. The commands check their options with the same ones."""

import zipfile
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import URLValidator, validate_email
from django.utils import timezone

from catalog import scheduling
from catalog.admin.concurrent_edits import ConcurrentEditsForm
from catalog.admin.film_form import LinesField
from catalog.importing.consent import Consent
from catalog.importing.published import PUBLISHED
from catalog.models import Film, Import, Sources
from catalog.posters.addresses import remove_wikipedias

HIGHEST_MARKS = (5, 10, 20, 100)
LARGEST_UPLOAD = 3_000_000_000  # bytes; the Netflix Prize takes 0.7 GB
STARTER, UPLOAD = "starter", "upload"


class ZipField(forms.FileField):
    widget = forms.FileInput({"accept": ".zip,application/zip"})

    def validate(self, value: UploadedFile | None) -> None:
        super().validate(value)
        if value and (value.size or 0) > LARGEST_UPLOAD:
            raise ValidationError(f"The file is larger than {LARGEST_UPLOAD / 1e9:g} GB.")
        if value and not zipfile.is_zipfile(value):
            raise ValidationError(f"{value.name} is not a whole ZIP archive. Zip the folder first.")


class SetForm(forms.Form):
    name = forms.ChoiceField(
        choices=[(name, name) for name in (*PUBLISHED, STARTER, UPLOAD)],
        error_messages={"required": "Choose a set, or a ZIP of your own."},
    )
    upload = ZipField(label="ZIP file", required=False)
    highest_mark = forms.TypedChoiceField(
        label="Your own ratings.csv is",
        choices=[("", "out of 5"), *((mark, f"out of {mark}") for mark in HIGHEST_MARKS[1:])],
        coerce=int,
        empty_value=None,
        required=False,
    )
    accepted = forms.BooleanField(
        label="I accept the set's terms",
        error_messages={"required": "Accept the set's terms to import it."},
    )

    def clean(self) -> None:
        name, upload = self.cleaned_data.get("name"), self.cleaned_data.get("upload")
        if name == UPLOAD and not upload and "upload" not in self.errors:
            self.add_error("upload", "Choose the ZIP to upload.")

    def job(self) -> Import:
        name, upload = self.cleaned_data["name"], self.cleaned_data["upload"]
        if name != UPLOAD:
            kind = Import.Kind.STARTER if name == STARTER else Import.Kind.PUBLISHED
            return Import(kind=kind, source=name)
        mark = self.cleaned_data["highest_mark"]
        return Import(kind=Import.Kind.FILES, source=upload.name, upload=upload, highest_mark=mark)


class AnswerForm(forms.Form):
    """The answer to an import's question. It brings back the figures that were shown."""

    job = forms.ModelChoiceField(Import.objects.all())
    answer = forms.ChoiceField(choices=[(each, each) for each in ("replace", "films", "cancel")])
    replaces = forms.CharField()
    most_removed = forms.IntegerField(required=False, min_value=0)

    def consent(self) -> Consent | None:
        given = self.cleaned_data
        if given["answer"] == "replace":
            return Consent(given["replaces"], given["most_removed"] or 0)
        return Consent(films_only=True) if given["answer"] == "films" else None


class PostersForm(forms.Form):
    posters = ZipField(label="ZIP of images")

    def job(self) -> Import:
        upload = self.cleaned_data["posters"]
        return Import(kind=Import.Kind.POSTERS, source=upload.name, upload=upload)


class SourcesForm(ConcurrentEditsForm):
    poster_hosts = LinesField(rows=2)

    class Meta:
        model = Sources
        fields = (
            *("wikimedia", "contact", "new_releases", "releases_since", "wanted_films"),
            *("wikipedia_posters", "poster_hosts"),
        )

    def clean_contact(self) -> str:
        contact = self.cleaned_data["contact"]
        if contact and not _is_contact(contact):
            raise ValidationError("Enter an e-mail address or a web page's address, in ASCII.")
        return contact

    def clean_releases_since(self) -> int | None:
        year, this_year = self.cleaned_data["releases_since"], timezone.now().year
        if year is not None and not 1900 <= year <= this_year:
            raise ValidationError(f"Enter a year from 1900 to {this_year}.")
        return year

    def clean_poster_hosts(self) -> list[str]:
        from catalog.services.http import origin  # here, to spare web processes httpx

        hosts = []
        for line in self.cleaned_data["poster_hosts"]:
            host = origin(line if "://" in line else f"https://{line}")
            if not host or any(mark in host for mark in "*%,"):
                raise ValidationError(f"{line} is not one host, such as images.example.org.")
            hosts.append(host)
        return hosts

    def clean(self) -> None:
        chosen = self.cleaned_data
        if chosen["wikimedia"] and chosen.get("contact") == "":
            self.add_error("contact", "Wikimedia requires a way to reach you.")
        wants_posters = chosen["wikipedia_posters"] and "wikipedia_posters" in self.changed_data
        if wants_posters and not chosen["wikimedia"]:
            self.add_error("wikipedia_posters", "This needs Wikidata and Wikipedia switched on.")

    def save(self, commit: bool = True) -> Sources:
        """Whatever was fetching under the old choices stops."""
        if changes := {name: self.cleaned_data[name] for name in self.changed_data}:
            if "releases_since" in changes:
                changes["releases_checked_at"] = None
            Sources.note(**changes)
            scheduling.stop_update("Stopped, because the sources were changed.")
        Film.objects.exclude(poster_tried="").note(poster_tried="")
        remove_wikipedias(Sources.current())
        return Sources.current()


def _is_contact(text: str) -> bool:
    """It goes into the User-Agent header, between brackets."""
    check: Any = URLValidator(["http", "https"]) if "://" in text else validate_email
    try:
        check(text)
    except ValidationError:
        return False
    return text.isascii() and text.isprintable()
