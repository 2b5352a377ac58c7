from datetime import timedelta

from django.db import models

from jobs.models import Job


class OutgoingMail(Job):
    """A mail on its way. Its content, which may be a secret link, is erased when it is sent."""

    work = "recsite.backends.mail.deliver"
    time_limit = timedelta(minutes=2)

    content = models.JSONField(default=dict)

    class Meta:
        verbose_name = "mail"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Mail {self.pk}"
