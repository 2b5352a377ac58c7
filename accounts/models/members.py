from django.contrib.auth.models import AbstractUser
from django.db import models


class Member(AbstractUser):
    genres = models.JSONField("preferred genres", default=list, blank=True)
    banned_genres = models.JSONField("genres never shown", default=list, blank=True)

    class Meta:
        verbose_name = "member"
