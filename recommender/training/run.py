"""The work of a training run. Importing this loads the whole engine."""

import logging
import math
from dataclasses import asdict

from jobs.attempt import Attempt, JobFailedError, SupersededError
from jobs.background import do_safely
from recommender.engine.errors import CannotTrain
from recommender.engine.recipes import RECIPES
from recommender.engine.serving.bundle import FORMAT
from recommender.engine.training.pipeline import assemble
from recommender.engine.training.plan import make_plan
from recommender.engine.training.report import Report
from recommender.engine_inputs import training_data
from recommender.lab import diagnostics, tunings
from recommender.models import TrainingRun
from recommender.training import files, forgetting, publishing, scheduling, steps, vetting

logger = logging.getLogger(__name__)

READ, TRAINED = 0.02, 0.95  # places on the progress bar
RESULTS = [
    *("data_stamp", "community", "viewers", "films", "ratings"),
    *("score", "quality", "verdicts", "bundle", "bundle_format"),
]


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
    # Stamped before reading, so that a tap made meanwhile counts as a change tonight.
    run.data_stamp = scheduling.data_stamp()
    run.community = scheduling.community_fingerprint()
    with forgetting.noting_members(run, attempt):
        data = training_data()

    def progress(stage: str, fraction: float) -> None:
        attempt.progress(stage, READ + fraction * (TRAINED - READ))

    try:
        plan = make_plan(tunings.recipe_for(run), data)
        fitted = steps.fit_together(run.pk, plan, progress)
        model, report = assemble(plan, fitted, data, progress)
    except CannotTrain as error:
        raise JobFailedError(str(error)) from error
    _note_report(run, report)

    attempt.progress("Saving the model", TRAINED)
    diagnostics.record(run, model, data)
    run.bundle, run.bundle_format = files.save_model(run.pk, model), FORMAT
    run.held_back = vetting.reason_to_hold_back(run, TrainingRun.live(), model, data)
    attempt.progress("Saving the model", 1)
    with attempt.finishing():
        run.save(update_fields=RESULTS)
        publishing.publish(run)
    logger.info("%s %s", run, f"was held back. {run.held_back}" if run.held_back else "is live.")


def _note_report(run: TrainingRun, report: Report) -> None:
    run.viewers, run.films, run.ratings = report.viewers, report.films, report.ratings
    run.score = report.score
    run.quality = [{"label": label, **figures} for label, figures in report.quality.items()]
    run.verdicts = [asdict(rate) for rate in report.verdicts]
    for measure in ("ndcg", "rmse"):
        for label, figure in run.figures(measure).items():
            if not math.isfinite(figure):
                raise JobFailedError(
                    f"Training diverged: the {measure.upper()} of “{label}” is not a number."
                )
