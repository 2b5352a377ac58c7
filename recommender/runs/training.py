"""The work of a training run. Importing this loads the whole engine."""

import logging
import math
from functools import partial

from jobs.attempt import Attempt, JobFailedError, SupersededError
from jobs.background import do_safely
from recommender.bridge import training_data
from recommender.engine.errors import CannotTrain
from recommender.engine.recipes import RECIPES
from recommender.engine.training import train
from recommender.lab import findings, tunings
from recommender.models import TrainingRun
from recommender.runs import bundles, forgetting, publishing, scheduling, steps

logger = logging.getLogger(__name__)

READ, TRAINED = 0.02, 0.95


def perform(run: TrainingRun, attempt: Attempt) -> None:
    try:
        _train_and_publish(run, attempt)
    except SupersededError:
        raise  # The next attempt builds on the steps that are done.
    except Exception:
        publishing.discard_steps(run.pk)
        raise
    do_safely(publishing.prune)


def _train_and_publish(run: TrainingRun, attempt: Attempt) -> None:
    if run.recipe not in RECIPES:
        raise JobFailedError(f"There is no recipe named {run.recipe!r}.")

    attempt.progress("Reading ratings", 0)
    attempt.note(knows_deleted_member=False)
    # Stamped before reading, so that a tap made meanwhile counts as a change tonight.
    run.data_stamp = scheduling.data_stamp()
    run.community = scheduling.community_fingerprint()

    def progress(stage: str, fraction: float) -> None:
        attempt.progress(stage, READ + fraction * (TRAINED - READ))

    data, fit = training_data(), partial(steps.fit_together, run.pk)
    try:
        model, report = train(tunings.recipe_for(run), data, progress=progress, fit=fit)
    except CannotTrain as error:
        raise JobFailedError(str(error)) from error
    if report.score is not None and not math.isfinite(report.score):
        raise JobFailedError("Training diverged: the held-out score is not a number.")
    run.score = report.score

    attempt.progress("Saving the model", TRAINED)
    findings.record(run, model, data)
    bundle = bundles.store(model, run.pk)
    attempt.progress("Saving the model", 1)
    with attempt.finishing():
        run.refresh_from_db(fields=["knows_deleted_member"])
        held_back = publishing.reason_to_hold_back(run, TrainingRun.live())
        TrainingRun.objects.filter(pk=run.pk).update(
            data_stamp=run.data_stamp,
            community=run.community,
            viewers=report.viewers,
            films=report.films,
            ratings=report.ratings,
            score=report.score,
            quality=[{"label": label, **figures} for label, figures in report.quality.items()],
            bundle=bundle,
            held_back=held_back,
        )
        if held_back:
            forgetting.drop_marked_models()
        else:
            publishing.make_live(run)
    logger.info("%s %s", run, f"was held back. {held_back}" if held_back else "is live.")
