"""What goes with a member, besides the rows that refer to them."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType

from accounts.models import Member


def forget(instance: Member, **details: Any) -> None:
    """Receives `post_delete`, so that admin and the shell delete as thoroughly as the page."""
    kind = ContentType.objects.get_for_model(Member)
    about = LogEntry.objects.filter(content_type=kind, object_id=str(instance.pk))
    # What staff did stays on record, without the name.
    about.update(object_repr=f"member {instance.pk}")
