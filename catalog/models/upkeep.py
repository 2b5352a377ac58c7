"""Where the catalogue may draw from, and the background jobs that fill it."""

from datetime import timedelta
from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django.db import models

from jobs.models import LONG, UNFINISHED, Job


class Sources(models.Model):
    """The one row of an admin's choices. By default nothing is fetched from anywhere."""

    wikimedia = models.BooleanField("fetch details from Wikidata and Wikipedia", default=False)
    contact = models.CharField("contact address", max_length=200, blank=True)
    new_releases = models.BooleanField("add notable new releases", default=True)
    releases_since = models.PositiveSmallIntegerField("starting from", null=True, blank=True)
    wanted_films = models.BooleanField("add films that members' histories lack", default=True)
    wikipedia_posters = models.BooleanField("fetch posters from Wikipedia", default=False)
    poster_hosts = models.JSONField("other poster hosts", default=list, blank=True)

    releases_checked_at = models.DateTimeField(null=True, editable=False)
    quiet_until = models.DateTimeField(null=True, editable=False)  # Wikimedia asked for a pause
    offered = models.BooleanField(default=False, editable=False)  # an admin has seen the page

    class Meta:
        verbose_name = verbose_name_plural = "sources and imports"
        default_permissions = ["change"]

    def __str__(self) -> str:
        return "Sources"

    @classmethod
    def current(cls) -> "Sources":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def lock(cls) -> "Sources":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def note(cls, **fields: Any) -> None:
        """Set some fields, without undoing what an admin has meanwhile done to the others."""
        cls.objects.update_or_create(pk=1, defaults=fields)


class Search(models.Model):
    """A wanted film that has been looked for. A digest, so it outlives no member's history."""

    digest = models.CharField(max_length=64, primary_key=True)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.digest


def _upload_path(job: "Import", name: str) -> str:
    return f"uploads/{uuid4().hex}/{PurePath(name).name[-100:]}"


class Import(Job):
    """The reading of a community set, or of a folder of posters."""

    work = "catalog.importing.job.perform"
    queue = LONG
    time_limit = timedelta(hours=6)

    class Kind(models.TextChoices):
        PUBLISHED = "published"  # `source` is a name in `catalog.importing.published`
        STARTER = "starter"
        FILES = "files"  # the upload, or else the path in `source`
        POSTERS = "posters"  # likewise

    kind = models.CharField(max_length=10, choices=Kind)
    source = models.TextField()
    upload = models.FileField(upload_to=_upload_path, max_length=200, blank=True)
    highest_mark = models.PositiveSmallIntegerField(null=True, blank=True)
    retrain = models.BooleanField(default=True)
    # A `Question` and a `Consent`. An import that asks has ended, and its answer queues it again.
    question = models.JSONField(null=True)
    consent = models.JSONField(default=dict)
    report = models.TextField(blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Import of {PurePath(self.source).name}"


class Update(Job):
    """One round of fetching. There is one at a time, as Wikimedia asks for serial requests."""

    work = "catalog.enrichment.job.perform"
    time_limit = timedelta(hours=3)

    class Step(models.TextChoices):
        WANTED = "wanted"
        RELEASES = "releases"
        DETAILS = "details"
        POSTERS = "posters"

    steps = models.JSONField()
    limit = models.PositiveIntegerField(null=True, help_text="The most films that a step takes.")
    follow_up = models.BooleanField(default=False, help_text="Queue a round for what is left.")
    slot = models.BooleanField(default=True, editable=False)  # the same in all, for the constraint
    report = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["slot"], condition=UNFINISHED, name="one_update")
        ]

    def __str__(self) -> str:
        return f"Update {self.pk}"
