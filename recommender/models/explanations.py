from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce

from catalog.models import Film
from catalog.text.words import words
from recommender.models.runs import TrainingRun


def fold(text: str) -> str:
    """Text as the log's search compares it: without case, accents or punctuation."""
    return " ".join(words(text))


class FoldedWordingField(models.TextField):
    """Fills itself in, even in `bulk_create`."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        return fold(model_instance.wording)


class Explanation(models.Model):
    """A reason that a member was shown, and what they then did."""

    # The unique constraint's index begins with the member, so the column needs no other.
    member = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="+",
        db_index=False,
        verbose_name="viewer",
    )
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    place = models.TextField()
    wording = models.TextField()
    folded_wording = FoldedWordingField(editable=False, db_default="")
    kind = models.CharField("kind of reason", max_length=50)
    evidence = models.JSONField()
    score = models.FloatField()
    stars = models.FloatField("predicted stars", null=True, blank=True)
    run = models.ForeignKey(
        TrainingRun,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
        verbose_name="model",
    )
    shown_at = models.DateTimeField("shown", db_index=True)
    repeated_at = models.DateTimeField("last shown again", null=True, blank=True)
    day = models.DateField()
    outcome = models.CharField("what they did", max_length=50, blank=True)
    outcome_at = models.DateTimeField("when they did it", null=True, blank=True)
    flagged = models.BooleanField(default=False)
    note = models.TextField(max_length=2000, blank=True)

    class Meta:
        verbose_name = "explanation shown"
        verbose_name_plural = "explanation log"
        default_permissions = ["view"]
        permissions = [("flag_explanation", "Can flag an explanation with a note")]
        constraints = [
            models.UniqueConstraint(
                *("member", "film", "day", "place", "wording"),
                Coalesce(
                    "run", 0, output_field=models.BigIntegerField()
                ),  # Nulls would never clash.
                name="one_entry_a_day",
            )
        ]
        indexes = [
            models.Index(fields=["shown_at"], condition=models.Q(flagged=True), name="flagged"),
            models.Index(fields=["run", "shown_at"], name="by_run"),
            models.Index(fields=["id"], condition=~models.Q(note=""), name="noted"),
        ]

    def __str__(self) -> str:
        return self.wording
