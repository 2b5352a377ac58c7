"""Movie nights: members who have agreed to choose films together."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse


def new_invitation() -> str:
    return secrets.token_urlsafe(16)


class Night(models.Model):
    name = models.CharField(max_length=60)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="hosted_nights")
    invitation = models.CharField(max_length=32, unique=True, default=new_invitation)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("night", args=[self.pk])


class Seat(models.Model):
    """One member's consent. Only that member creates or changes it."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="seats")
    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats")
    # Each person's own choice, since allowing it lets the others guess what they have seen.
    rewatches = models.BooleanField(default=False)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["joined_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["night", "member"], name="one_seat_each")]

    def __str__(self) -> str:
        return f"{self.member} at {self.night}"
