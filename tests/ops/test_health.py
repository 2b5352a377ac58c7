from datetime import timedelta

from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from jobs import presence
from jobs.models import LONG
from recommender.models import TrainingRun


def refuse(*arguments):
    raise OperationalError


def test_probes_answer_at_any_host_name_and_without_https(client, db, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "web-3"}).text == "ok\n"
    assert client.get("/readyz", headers={"Host": "web-3"}).text == "ready\n"


def test_without_its_database_a_process_is_alive_but_not_ready(client, db):
    with connection.execute_wrapper(refuse):
        assert client.get("/healthz").status_code == 200
        assert client.get("/readyz").status_code == 503


def test_a_process_is_not_ready_before_its_migrations(client, db):
    MigrationRecorder.Migration.objects.filter(app="recsite").delete()
    assert client.get("/readyz").text == "database not migrated\n"


def checks(client):
    return {check.component: check for check in client.get("/admin/status/").context["checks"]}


def test_the_status_page_shows_a_trainer_until_it_falls_silent(admin_client, monkeypatch):
    assert not checks(admin_client)["Trainers"].ok
    presence.announce(LONG, "long@den")
    assert checks(admin_client)["Trainers"].detail == "long@den"
    later = timezone.now() + timedelta(minutes=3)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert not checks(admin_client)["Trainers"].ok


def test_the_status_page_shows_the_queue_and_the_models_age_and_loss(admin_client, trained):
    TrainingRun.objects.update(finished_at=timezone.now() - timedelta(days=2))
    TrainingRun.objects.create(recipe="default")
    queues = admin_client.get("/admin/status/").context["queues"]
    assert {"kind": "training run", "queue": LONG, "queued": 1, "running": 0} in queues
    assert "2\N{NBSP}days old" in checks(admin_client)["Live model"].detail
    assert checks(admin_client)["Files"].ok
    trained.bundle.storage.delete(trained.bundle.name)
    assert not checks(admin_client)["Files"].ok
