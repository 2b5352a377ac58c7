"""Posters in Django's storage."""

import hashlib
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from catalog.models import Film

FOLDER = "posters"
SIZE = (400, 600)


def path_of(name: str) -> str:
    return f"{FOLDER}/{name}.webp"


def store(image: bytes) -> str:
    """Save a shaped image under a name made from its content, which browsers may keep for ever."""
    name = hashlib.sha256(image).hexdigest()[:24]
    if not default_storage.exists(path_of(name)):
        default_storage.save(path_of(name), ContentFile(image))
    return name


def discard_unused() -> None:
    """Delete images that no film shows. New ones are spared: their film may be about to."""
    try:
        files = set(default_storage.listdir(FOLDER)[1])
    except FileNotFoundError:
        return
    used = set(map(path_of, Film.objects.exclude(poster="").values_list("poster", flat=True)))
    for path in {f"{FOLDER}/{name}" for name in files} - used:
        if default_storage.get_modified_time(path) < timezone.now() - timedelta(hours=1):
            default_storage.delete(path)
