import unicodedata
from collections.abc import Collection, Iterable
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models


def fold(username: str) -> str:
    """The same for names that differ only in case. SQLite's own comparison knows only ASCII."""
    return unicodedata.normalize("NFKC", username).casefold()


class MemberManager(UserManager["Member"]):
    def named(self, username: str) -> "Member | None":
        """Case does not matter, except between namesakes from before such names were refused."""
        exact = self.filter(username=username).first()
        return exact or self.filter(folded_username=fold(username)).order_by("pk").first()

    def get_by_natural_key(self, username: str | None) -> "Member":
        """How Django's login and `createsuperuser` look a name up."""
        if member := self.named(username or ""):
            return member
        raise self.model.DoesNotExist

    def admins(self) -> "models.QuerySet[Member]":
        return self.filter(is_active=True, is_staff=True, is_superuser=True)

    def lock_admins(self) -> set["Member"]:
        """Until the transaction ends, so that two admins cannot remove each other at once."""
        return set(self.admins().select_for_update(no_key=True).order_by("pk"))

    def are_last_admins(self, members: Iterable["Member"]) -> bool:
        """Whether the site would have no admin without them."""
        admins = self.lock_admins()
        return bool(admins) and admins <= set(members)


class Member(AbstractUser):
    folded_username = models.TextField(db_index=True, editable=False, default="")
    genres = models.JSONField("preferred genres", default=list, blank=True)
    banned_genres = models.JSONField("genres never shown", default=list, blank=True)

    objects: ClassVar[MemberManager] = MemberManager()

    class Meta:
        verbose_name = "member"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.folded_username = fold(self.username)
        super().save(*args, **kwargs)

    def validate_unique(self, exclude: Collection[str] | None = None) -> None:
        super().validate_unique(exclude)
        if "username" in (exclude or ()) or fold(self.username) == self.folded_username:
            return
        if Member.objects.named(self.username) not in (None, self):
            raise ValidationError({"username": self.unique_error_message(Member, ("username",))})
