"""The work of an `Import`, in a worker or in the foreground."""

import logging
import shutil
from pathlib import Path

from django.core.files import File

from catalog import scheduling, signals
from catalog.datasets import RatingScale, RatingSet, read_dataset
from catalog.datasets.folder import Folder, open_folder
from catalog.enrichment import backlog
from catalog.importing.consent import Consent, ConsentNeededError
from catalog.importing.download import download
from catalog.importing.published import PUBLISHED
from catalog.importing.run import import_dataset
from catalog.importing.starter import HOW_TO_INSTALL, starter_is_installed
from catalog.models import Import
from catalog.posters.folder import import_posters
from catalog.tables import BadInput
from jobs.attempt import Attempt, JobFailedError
from jobs.progress import Progress
from jobs.scratch import scratch_folder

logger = logging.getLogger(__name__)


def perform(job: Import, attempt: Attempt) -> None:
    with scratch_folder() as scratch:
        try:
            path = _fetch(job, scratch, attempt.progress)
            read = _import_posters if job.kind == Import.Kind.POSTERS else _import_set
            report = read(job, path, attempt.progress)
        except BadInput as error:
            cause = str(error).replace(f"{scratch}/", "")
            raise JobFailedError(f"{cause}. Nothing was changed.") from None
        except ConsentNeededError as error:
            if job.kind == Import.Kind.PUBLISHED and not job.upload:
                with path.open("rb") as file:  # so that it is not downloaded twice
                    job.upload.save(path.name, File(file), save=False)
            attempt.finish(question=error.question, upload=job.upload.name or "")
            return
    attempt.finish(report=report)
    scheduling.discard_uploads()
    scheduling.request_update()


def _fetch(job: Import, scratch: Path, progress: Progress) -> Path:
    is_published = job.kind == Import.Kind.PUBLISHED
    if not job.upload:
        return (
            download(PUBLISHED[job.source], scratch, progress) if is_published else Path(job.source)
        )
    # A set is named after its file.
    path = scratch / (f"{job.source}.zip" if is_published else Path(job.source).name)
    with job.upload.open("rb") as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    return path


def _import_posters(job: Import, path: Path, progress: Progress) -> str:
    with open_folder(path, progress) as folder:
        return import_posters(folder)


def _import_set(job: Import, path: Path, progress: Progress) -> str:
    dataset = _read(job, path, progress)
    if dataset.credit:
        logger.info("The terms of %s: %s", dataset.name, dataset.credit)
    lines = [str(import_dataset(dataset, progress, Consent(**job.consent))), dataset.credit]
    if job.retrain:
        signals.send_on_commit(signals.community_changed)
        lines.append("A training was queued, to bring this into the picks.")
    backlog.look_again()
    if job.kind == Import.Kind.FILES:
        with open_folder(path, progress) as folder:
            if (posters := folder.find("posters")) and posters.is_dir():
                lines.append(import_posters(Folder(posters, posters.name, progress), dataset.films))
    return "\n".join(filter(None, lines))


def _read(job: Import, path: Path, progress: Progress) -> RatingSet:
    if job.kind != Import.Kind.STARTER:
        scale = RatingScale(job.highest_mark / 10, job.highest_mark) if job.highest_mark else None
        return read_dataset(path, scale=scale, progress=progress)
    if not starter_is_installed():
        raise BadInput(job.source, HOW_TO_INSTALL)
    from catalog.datasets.rdatasets import read_starter

    return read_starter()
