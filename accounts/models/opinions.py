from typing import Any

from django.db import models
from django.utils import timezone

from accounts.feedback import CRITERIA
from accounts.models.members import Member
from catalog.models import Film

WATCHED = ~models.Q(thumb=0, stars=None, seen=False, **dict.fromkeys(CRITERIA))


class Opinion(models.Model):
    """A member's feedback on a film, replayed by `accounts.timelines`. An empty one goes."""

    class Thumb(models.IntegerChoices):
        DISLIKE = -1
        NONE = 0
        LIKE = 1

    member = models.ForeignKey(Member, models.CASCADE, related_name="opinions")
    film = models.ForeignKey(Film, models.PROTECT, related_name="opinions")
    thumb = models.SmallIntegerField(choices=Thumb, default=Thumb.NONE)
    stars = models.FloatField(null=True, blank=True)
    story = models.FloatField(null=True, blank=True)
    action = models.FloatField(null=True, blank=True)
    direction = models.FloatField(null=True, blank=True)
    visuals = models.FloatField(null=True, blank=True)
    seen = models.BooleanField(default=False)
    watchlist = models.BooleanField(default=False)
    dismissed = models.BooleanField("not interested", default=False)
    muted = models.BooleanField("not used for picks", default=False)
    rated_at = models.DateTimeField(null=True, blank=True)
    # Not auto_now, so that an import's bulk writes keep the dates in its file.
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "film"], name="one_opinion_per_film"),
        ]
        indexes = [models.Index(fields=["member", "updated_at"], name="opinions_latest_first")]

    def __str__(self) -> str:
        return f"{self.member} on {self.film}"

    def save(self, **kwargs: Any) -> None:
        self.updated_at = timezone.now()
        super().save(**kwargs)


class Edit(models.Model):
    """What a member did to an opinion themselves, by a tap or through the API."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    fields = models.JSONField(help_text="Those of the opinion that it sets or clears.")
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["made_at"]
        indexes = [models.Index(fields=["member", "film"], name="edits_of_a_film")]
        default_permissions = ()

    def __str__(self) -> str:
        return f"Edit {self.pk}"
