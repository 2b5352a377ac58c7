from django.db import models
from django.utils import timezone

from catalog.models import Film


class GuestTap(models.Model):
    """A like or dislike by someone with no account. Of two on merged films, the later counts."""

    guest = models.CharField(max_length=64, db_index=True, help_text="Stands for their browser.")
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    thumb = models.SmallIntegerField()
    tapped_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["tapped_at", "pk"]
        default_permissions = ()

    def __str__(self) -> str:
        return f"A guest on {self.film}"
