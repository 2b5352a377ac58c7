"""Secrets that let their bearer in. Each is shown once, and only its digest is stored."""

import hashlib
import secrets
from datetime import datetime, timedelta
from typing import ClassVar

from django.db import models
from django.utils import timezone

from accounts.models.members import Member

INVITATION_LIFETIME = timedelta(days=7)
# Spares the database a write for every request.
LAST_USE_PRECISION = timedelta(minutes=10)


def digest_of(secret: str) -> str:
    """A fast hash is enough, since 256 random bits cannot be guessed."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Key(models.Model):
    prefix: ClassVar[str] = ""

    label = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.label

    def issue(self) -> str:
        """Saves the key, and gives its secret."""
        secret = self.prefix + secrets.token_urlsafe(32)
        self.digest = digest_of(secret)
        self.save()
        return secret


class ApiToken(Key):
    # Lets people and secret scanners tell what a stray token is for.
    prefix = "matinee_"

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    may_write = models.BooleanField("Let it change my opinions and watchlist", default=False)
    used_at = models.DateTimeField(null=True, editable=False)

    class Meta(Key.Meta):
        default_permissions = ()

    @classmethod
    def use(cls, secret: str) -> "ApiToken | None":
        """The token with that secret, if its member may still log in."""
        matching = cls.objects.filter(digest=digest_of(secret), member__is_active=True)
        token, now = matching.select_related("member").first(), timezone.now()
        if token and not (token.used_at and now - token.used_at < LAST_USE_PRECISION):
            matching.update(used_at=now)
        return token


class Invitation(Key):
    """Lets one person sign up. It is deleted when it is used."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="invitations")

    class Meta(Key.Meta):
        default_permissions = ()
        permissions = [("invite", "Can invite people to sign up")]

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LIFETIME

    @classmethod
    def valid(cls) -> "models.QuerySet[Invitation]":
        since = timezone.now() - INVITATION_LIFETIME
        return cls.objects.filter(created_at__gt=since, member__is_active=True)


class FirstAdminLink(Key):
    """Lets one person become the admin of a site that has none. Using one deletes them all."""

    class Meta(Key.Meta):
        default_permissions = ()
