"""Films, and a record of when they last changed."""

import re
import time
from typing import Any

from django.db import models, transaction
from django.urls import reverse

TITLE_LENGTH = 300
URL_LENGTH = 500
WIKIPEDIA = re.compile(r"https?://[\w.-]+\.wikipedia\.org/")
IDENTIFYING = ("title", "other_titles", "year", "imdb_id", "tmdb_id")  # what films are matched by
OWN_POSTER = "own"  # an admin supplied or removed it, so no fetch may replace it


def new_revision() -> int:
    """Make a stamp that, unlike a counter, is not handed out again after a rollback or restore."""
    return time.time_ns()


class Edition(models.Model):
    """The one row that tells every process whether its cached catalogue is still good."""

    revision = models.BigIntegerField(default=0)
    search_index = models.FileField(upload_to="search", blank=True)

    def __str__(self) -> str:
        return f"Revision {self.revision}"

    @classmethod
    def current(cls) -> "Edition":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def lock(cls) -> "Edition":
        """Keep the catalogue's other writers waiting until the transaction ends."""
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def advance(cls) -> int:
        """Announce a change. Call it inside the transaction that makes the change."""
        edition = cls.lock()
        edition.revision = new_revision()
        edition.save(update_fields=["revision"])
        return edition.revision


class FilmQuerySet(models.QuerySet["Film"]):
    """Announces bulk writes too, so that no write leaves a cache stale."""

    @transaction.atomic
    def bulk_create(self, *args: Any, **kwargs: Any) -> list[Any]:
        Edition.advance()
        return super().bulk_create(*args, **kwargs)

    @transaction.atomic
    def update(self, **kwargs: Any) -> int:
        return super().update(**{**kwargs, "revision": Edition.advance()})

    def note(self, **kwargs: Any) -> int:
        """Update fields that no cache holds, such as posters, and spare every process a reload."""
        return super().update(**kwargs)

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        Edition.advance()
        return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]  # no Film.objects.delete()


def _address(help_text: str) -> "models.CharField[str, str]":
    return models.CharField(
        max_length=URL_LENGTH, blank=True, default="", db_default="", help_text=help_text
    )


class Film(models.Model):
    title = models.CharField(
        max_length=TITLE_LENGTH, help_text="As people say it, without the year."
    )
    other_titles = models.JSONField(default=list, blank=True)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    genres = models.JSONField(default=list, blank=True)
    overview = models.TextField(blank=True)
    overview_source = models.URLField(max_length=URL_LENGTH, blank=True)
    directors = models.JSONField(default=list, blank=True)
    cast = models.JSONField(default=list, blank=True)
    tags = models.JSONField(default=list, blank=True)
    runtime = models.PositiveSmallIntegerField(null=True, blank=True, help_text="In minutes.")
    languages = models.JSONField(default=list, blank=True)
    imdb_id = models.PositiveIntegerField("IMDb number", null=True, blank=True, db_index=True)
    tmdb_id = models.PositiveIntegerField("TMDB number", null=True, blank=True, db_index=True)
    wikidata_id = models.PositiveIntegerField(null=True, blank=True, db_index=True)
    community_id = models.BigIntegerField(
        null=True, blank=True, unique=True, help_text="Its movieId in the current community set."
    )
    rating_count = models.PositiveIntegerField(default=0)
    rating_mean = models.FloatField(null=True, blank=True)
    looked_up_at = models.DateTimeField("looked up on Wikidata", null=True, blank=True)
    from_wikidata = models.BooleanField(default=False, db_default=False)

    poster = _address("The stored image's name, for `catalog.posters.showing`.")
    poster_source = _address("The address that it was fetched from, or OWN_POSTER.")
    poster_tried = _address("The last address that gave no poster.")
    listed_poster = _address("The address or file name that a set's details.csv gives.")
    wikipedia_poster = _address("The address of the article's image.")

    # Each field that an admin has set, with the value that it had before. Imports leave these
    # fields alone, and still know a renamed film by its old title and year.
    edits = models.JSONField(default=dict, blank=True, editable=False)
    revision = models.BigIntegerField(default=new_revision, editable=False)

    objects = FilmQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @transaction.atomic
    def save(self, **kwargs: Any) -> None:
        self.revision = Edition.advance()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = [*kwargs["update_fields"], "revision"]
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("film", args=[self.pk])

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        Edition.advance()
        return super().delete(*args, **kwargs)

    @property
    def overview_is_wikipedias(self) -> bool:
        return bool(WIKIPEDIA.match(self.overview_source))


def links_to_films() -> list[models.ForeignKey[Any, Any]]:
    """Give every foreign key to a film: opinions, logs and whatever comes later."""
    fields = Film._meta.get_fields(include_hidden=True)
    return [link.field for link in fields if isinstance(link, models.ManyToOneRel)]
