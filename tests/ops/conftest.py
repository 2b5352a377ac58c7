import shutil

import pytest
from celery import current_app

from jobs import running
from jobs.progress import silent
from recommender.engine.recipes import DEFAULT
from recommender.engine.training.report import ENSEMBLE, Report
from recommender.models import TrainingRun
from recommender.serving import live
from recommender.training.foreground import train_now


@pytest.fixture
def messages():
    """Reads a queue of the real embedded broker, giving each message's task arguments."""

    def drain(queue):
        found = []
        with current_app.connection_for_read() as connection:
            inbox = current_app.amqp.queues[queue].bind(connection.default_channel)
            inbox.declare()
            while message := inbox.get(no_ack=True):
                found.append(message.decode()[0])
        return found

    drain("short")
    drain("long")
    return drain


@pytest.fixture
def retrain(trained, monkeypatch):
    """Makes a run that skips the mathematics: it gives the same model, its NDCG scaled."""
    model = live.live_model().model
    monkeypatch.setattr("recommender.lab.diagnostics.record", lambda *arguments: None)

    def run(share=1, error=None, queued=None, meanwhile=lambda: None):
        quality = {
            row["label"]: {"ndcg": row["ndcg"], "rmse": row["rmse"]} for row in trained.quality
        }
        quality[ENSEMBLE]["ndcg"] *= share

        def assemble(plan, fitted, data, progress):
            meanwhile()
            if error:
                raise error
            return model, Report(share, quality, trained.viewers, trained.films, trained.ratings)

        monkeypatch.setattr("recommender.training.steps.fit_together", lambda *arguments: [])
        monkeypatch.setattr("recommender.training.run.assemble", assemble)
        if queued:
            running.run(TrainingRun, queued.pk)
            return TrainingRun.objects.get(pk=queued.pk)
        return train_now(DEFAULT, silent)

    return run


@pytest.fixture
def restart(settings, monkeypatch):
    """Leaves this process as a new one on a new host would be."""

    def forget():
        monkeypatch.setattr(live, "_current", None)
        shutil.rmtree(settings.CACHE_ROOT / "models", ignore_errors=True)

    return forget
