"""Films, the community set that rates them, and a record of when either last changed."""

from __future__ import annotations

import time
from typing import Any

from django.db import models, transaction
from django.urls import reverse

TITLE_LENGTH = 300
URL_LENGTH = 500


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
    def current(cls) -> Edition:
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def lock(cls) -> Edition:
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

    @transaction.atomic
    def delete(self) -> tuple[int, dict[str, int]]:
        Edition.advance()
        return super().delete()

    delete.queryset_only = True  # type: ignore[attr-defined]  # no Film.objects.delete()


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
    imdb_id = models.PositiveIntegerField("IMDb number", null=True, blank=True, db_index=True)
    tmdb_id = models.PositiveIntegerField("TMDB number", null=True, blank=True, db_index=True)
    community_id = models.BigIntegerField(
        null=True, blank=True, unique=True, help_text="Its movieId in the current community set."
    )
    rating_count = models.PositiveIntegerField(default=0)
    rating_mean = models.FloatField(null=True, blank=True)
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


class CommunitySet(models.Model):
    """The outside ratings that the site learns from. There is at most one row."""

    name = models.CharField(max_length=200)
    credit = models.TextField(blank=True, help_text="Who made the set, and on what terms.")
    file = models.FileField(upload_to="community", help_text="The ratings, as Parquet.")
    fingerprint = models.CharField(max_length=64, help_text="SHA-256 of the ratings.")
    rating_count = models.PositiveBigIntegerField("ratings")
    rater_count = models.PositiveIntegerField("raters")
    film_count = models.PositiveIntegerField("films")
    original_scale = models.CharField(max_length=30)
    imported_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> CommunitySet | None:
        return cls.objects.last()
