from django.db import models
from django.urls import reverse

from accounts.history.entries import Name
from accounts.models.members import Member
from catalog.models import Film
from jobs.models import Job


class HistoryImport(Job):
    """One file that a member brought from another service."""

    work = "accounts.history.importing.perform"

    member = models.ForeignKey(Member, models.CASCADE, related_name="imports")
    file_name = models.TextField()
    # In the row, so that it goes with its member. It is emptied once it has been read.
    upload = models.BinaryField(default=b"")
    service = models.TextField(blank=True)
    left_out = models.JSONField(default=list, help_text="An archive's files that hold no history.")
    genres = models.JSONField(default=dict, help_text="Those it lists, and whether each is banned.")
    digest = models.CharField(max_length=64, blank=True, help_text="Of the history in the file.")
    size = models.PositiveIntegerField(default=0, help_text="Roughly, its rows in bytes.")
    repeated_at = models.DateTimeField(null=True, help_text="When it replaced the same file.")

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"History import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import_result", args=[self.pk])


class ImportedFilm(models.Model):
    """What an import gives for one film, and what came of it."""

    class Status(models.TextChoices):
        CHOICE = "choice", "Need a choice"
        MATCHED = "matched", "Matched"
        WAITING = "waiting", "Not in the catalogue"
        SKIPPED = "skipped", "Skipped"

    source = models.ForeignKey(HistoryImport, models.CASCADE, related_name="films")
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    named = models.JSONField(help_text="A Name.")
    feedback = models.JSONField(default=dict, help_text="A DatedFeedback.")
    reason = models.TextField(blank=True, help_text="Why it, or a part of it, was skipped.")
    offered = models.JSONField(default=list, help_text="Ids of films to choose from, or declined.")
    chosen = models.BooleanField(default=False, help_text="Whether the member settled it.")
    film = models.ForeignKey(Film, models.CASCADE, null=True, related_name="+")
    matched_at = models.DateTimeField(null=True)
    # Its effects when it was matched.
    changed = models.BooleanField(default=False, help_text="Whether it changed the opinion.")
    restored = models.BooleanField(default=False, help_text="Whether it had been cleared.")
    overruled = models.BooleanField(default=False, help_text="Whether something newer stood.")

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["source", "film"], name="imported_rows_of_a_film")]
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.name)

    @property
    def name(self) -> Name:
        return Name(**self.named)

    @classmethod
    def unmatched(cls) -> "models.QuerySet[ImportedFilm]":
        return cls.objects.filter(status__in=[cls.Status.CHOICE, cls.Status.WAITING])


class Rematch(Job):
    """Another look for everyone's unmatched films, after the catalogue has grown."""

    work = "accounts.history.rematching.perform"

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Rematch {self.pk}"
