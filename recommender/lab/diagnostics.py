"""Works out, at the end of a training run, everything heavy that admin charts."""

import logging

from threadpoolctl import threadpool_limits

from recommender.engine.dataset import Dataset
from recommender.engine.evaluation.inspection import inspect
from recommender.engine.evaluation.survey import survey
from recommender.engine.serving.model import Model
from recommender.models import RunDiagnostics, TrainingRun

logger = logging.getLogger(__name__)


def record(run: TrainingRun, model: Model, data: Dataset) -> None:
    try:
        with threadpool_limits(1):
            found = {"blends": inspect(model, data), "data": survey(data)}
        RunDiagnostics.objects.update_or_create(run=run, defaults=found)
    except Exception:
        # A model that took hours to train is worth more than its charts.
        logger.exception("%s will have no charts.", run)
