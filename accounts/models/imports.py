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
    genres = models.JSONField(default=dict, help_text="Those it added, and whether each is banned.")

    class Meta:
        ordering = ["-pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"History import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import_result", args=[self.pk])


class ImportedFilm(models.Model):
    """What an import said of one film, and what came of it."""

    class Status(models.TextChoices):
        CHOICE = "choice", "Need a choice"
        MATCHED = "matched", "Matched"
        WAITING = "waiting", "Not in the catalogue"
        SKIPPED = "skipped", "Skipped"

    source = models.ForeignKey(HistoryImport, models.CASCADE, related_name="films")
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    named = models.JSONField(help_text="A Name.")
    feedback = models.JSONField(default=dict, help_text="A DatedFeedback.")
    reason = models.TextField(blank=True, help_text="Why it was skipped.")
    offered = models.JSONField(default=list, help_text="Ids of films to choose from, or declined.")
    chosen = models.BooleanField(default=False, help_text="Whether the member settled it.")
    film = models.ForeignKey(Film, models.CASCADE, null=True, related_name="+")
    # The member's opinion before and after, for undoing. `after` is null if nothing changed.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]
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
