"""A throwaway copy of the site in MATINEE_HOME, and made-up members who use it."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client, override_settings
from django.utils import timezone

from accounts.models import Member, Opinion
from catalog.models import Film
from catalog.snapshot import catalogue_snapshot


def require_own_folder() -> None:
    """A database, broker or storage outside MATINEE_HOME would be written to for real."""
    if connection.vendor != "sqlite" or settings.FILES_ON_S3 or not settings.BROKER_FILE:
        sys.exit("This needs a site of its own, so unset DATABASE_URL, REDIS_URL and S3_URL.")


@contextmanager
def copied_site() -> Iterator[Path]:
    """Points this process at the copy, and gives its folder."""
    require_own_folder()
    logging.disable(logging.INFO)
    with tempfile.TemporaryDirectory(prefix="matinee-benchmark-") as scratch:
        home = Path(scratch) / "home"
        connection.close()
        shutil.copytree(settings.MATINEE_HOME, home)
        connection.settings_dict["NAME"] = home / "matinee.sqlite3"
        call_command("migrate", verbosity=0)
        if not Film.objects.exists():
            sys.exit("MATINEE_HOME has no films: run manage.py import_dataset first.")
        with override_settings(MEDIA_ROOT=home / "files"):
            yield home


def some_films(count: int, seed: int) -> list[int]:
    """Distinct films, drawn as often as they are rated."""
    catalogue = catalogue_snapshot()
    chances = catalogue.rating_counts + 1
    random, count = np.random.default_rng(seed), min(count, len(catalogue))
    return random.choice(catalogue.ids, count, replace=False, p=chances / chances.sum()).tolist()


def new_member(opinions: int, seed: int = 0) -> Member:
    """One who has chosen three genres, given that many films stars, and saved ten more."""
    catalogue, random, now = catalogue_snapshot(), np.random.default_rng(seed), timezone.now()
    genres = random.permutation(catalogue.genres)[:3].tolist()
    member = Member.objects.create(username=f"benchmark-{opinions}-{seed}", genres=genres)
    films = some_films(opinions + 10, seed)
    usual = np.nan_to_num(catalogue.rating_means[catalogue.rows(films)], nan=3)
    given = (2 * random.normal(usual + 0.3, 0.8)).round().clip(1, 10) / 2
    Opinion.objects.bulk_create(
        Opinion(member=member, film_id=film, stars=stars, rated_at=now - timedelta(hours=9 * at))
        if at < opinions
        else Opinion(member=member, film_id=film, watchlist=True)
        for at, (film, stars) in enumerate(zip(films, given.tolist(), strict=True))
    )
    return member


def logged_in(member: Member) -> Client:
    client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
    client.force_login(member)
    return client
