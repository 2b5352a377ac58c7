"""Fixtures for every test. Importing and training happen once; later tests get a copy."""

import shutil
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unittest import mock

import pytest
from django.conf import settings
from django.core.cache import cache
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection
from hypothesis import settings as hypothesis_settings

from catalog.models import CommunitySet, Edition, Film
from recommender.models import RunDiagnostics, TrainingRun
from recommender.serving import explanation_log

PASSWORD = "popcorn-and-a-matinee"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """On PostgreSQL, only the tests that use Django's database are worth running again."""
    if connection.vendor == "postgresql":
        kept = [item for item in items if _uses_the_database(item)]
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = kept


def _uses_the_database(item):
    return item.get_closest_marker("django_db") or {"db", "transactional_db"} & {*item.fixturenames}


@dataclass
class Snapshot:
    """The rows of some models, and the stored files, as they were after some slow work."""

    folder: Path
    rows: list | None = None

    def restore_or_make(self, models, make):
        if self.rows is None:
            make()
            self.rows = [(model, list(model.objects.values())) for model in models]
            shutil.copytree(settings.MEDIA_ROOT, self.folder, dirs_exist_ok=True)
            return
        for model, rows in self.rows:
            model.objects.all().delete()
            model.objects.bulk_create(model(**row) for row in rows)
        with connection.cursor() as cursor:
            for sql in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(sql)
        shutil.copytree(self.folder, settings.MEDIA_ROOT, dirs_exist_ok=True)


@pytest.fixture(autouse=True)
def _nothing_left_over():
    yield
    explanation_log.discard()
    cache.clear()
    shutil.rmtree(settings.MEDIA_ROOT, ignore_errors=True)


@pytest.fixture(scope="session")
def world_folder(tmp_path_factory):
    from tests.world import write_dataset

    return write_dataset(tmp_path_factory.mktemp("world"))


@pytest.fixture(scope="session")
def _snapshots(tmp_path_factory):
    return {name: Snapshot(tmp_path_factory.mktemp(name)) for name in ("catalogue", "trained")}


@pytest.fixture
def catalogue(db, world_folder, _snapshots):
    """The small world of `tests.world`, imported."""
    _snapshots["catalogue"].restore_or_make(
        # The edition comes last, since writing films advances it.
        [CommunitySet, Film, Edition],
        lambda: call_command(
            "import_dataset", str(world_folder), "--no-retrain", stdout=StringIO()
        ),
    )


@pytest.fixture
def trained(catalogue, _snapshots):
    """That catalogue with a live model of the default recipe. Gives the model's run."""
    # The heartbeat's own connection could only wait for this test's transaction.
    with mock.patch("jobs.running.HEARTBEAT_SECONDS", 3600):
        _snapshots["trained"].restore_or_make(
            [TrainingRun, RunDiagnostics], lambda: call_command("train", verbosity=0)
        )
    return TrainingRun.live()


@pytest.fixture
def member(django_user_model):
    return django_user_model.objects.create_user("member", password=PASSWORD)


@pytest.fixture
def other_member(django_user_model):
    return django_user_model.objects.create_user("other", password=PASSWORD)
