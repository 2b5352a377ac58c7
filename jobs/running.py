"""Does a job's work, in a worker or in the foreground."""

import errno
import logging
import time

from celery.exceptions import SoftTimeLimitExceeded
from django.utils.module_loading import import_string

from jobs.attempt import Attempt, JobFailedError, SupersededError, Watcher
from jobs.background import every
from jobs.models import Job

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10


def run(kind: type[Job], pk: int, watcher: Watcher | None = None) -> bool:
    """Claims the job and sees it to its end. False if it was not queued, which does nothing."""
    attempt = Attempt.claim(kind, pk, watcher)
    if attempt is None:
        return False
    job, began = attempt.job, time.monotonic()
    logger.info("%s began, on attempt %s", job, job.attempts)
    heartbeat = every(HEARTBEAT_SECONDS, attempt.beat)
    try:
        import_string(kind.work)(job, attempt)
        attempt.finish()
        logger.info("%s ended after %.1f s", job, time.monotonic() - began)
    except SupersededError:
        logger.warning("%s was taken from this process, which had seemed dead", job)
    except Exception as error:
        attempt.fail(cause_of(job, error))
    except KeyboardInterrupt:
        attempt.fail("It was interrupted from the keyboard.")
        raise
    except SystemExit:
        # The worker is shutting down, which is no fault of the job's.
        attempt.release()
        raise
    finally:
        heartbeat.set()
    return True


def cause_of(job: Job, error: BaseException) -> str:
    """Logs a failure, and words it for the job's row."""
    if isinstance(error, JobFailedError):
        cause = str(error)
    elif isinstance(error, SoftTimeLimitExceeded):
        cause = f"It was stopped at its time limit of {job.time_limit}."
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
        cause = "The disk is full. Free some space, and try again."
    else:
        logger.error("%s failed", job, exc_info=error)
        return f"{type(error).__name__}: {error}"
    logger.warning("%s failed: %s", job, cause)
    return cause
