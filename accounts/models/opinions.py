from typing import Any

from django.db import models
from django.utils import timezone

from accounts.models.members import Member
from catalog.models import Film


class Opinion(models.Model):
    """Everything that one member has said about one film. A row that says nothing is deleted."""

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
