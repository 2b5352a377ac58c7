"""Does a job's work, in a worker or in the foreground."""

import logging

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
    job = attempt.job
    heartbeat = every(HEARTBEAT_SECONDS, attempt.beat)
    try:
        import_string(kind.work)(job, attempt)
        attempt.finish()
    except SupersededError:
        logger.warning("%s was taken from this process, which had seemed dead", job)
    except JobFailedError as error:
        logger.warning("%s failed: %s", job, error)
        attempt.fail(str(error))
    except SoftTimeLimitExceeded:
        attempt.fail(f"It was stopped at its time limit of {kind.time_limit}.")
    except Exception as error:
        logger.exception("%s failed", job)
        attempt.fail(f"{type(error).__name__}: {error}")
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
