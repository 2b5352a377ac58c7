"""The model that this process serves.

A web process calls `follow` once. From then on a thread loads and warms each new model and swaps
it in with one assignment, so a request never waits for a model or sees half of one. Commands and
tests have no such thread: they check the database whenever they ask, and get any error themselves.
"""

import logging
import threading
import time
from dataclasses import dataclass

from catalog.snapshot import catalogue_snapshot
from jobs import array_store
from jobs.background import do_safely, every
from jobs.models import UNFINISHED
from recommender.engine.errors import BadBundle
from recommender.engine.serving.bundle import from_bundle
from recommender.engine.serving.model import Model
from recommender.engine_inputs import untrained_model
from recommender.models import TrainingRun
from recommender.training import publishing, scheduling

logger = logging.getLogger(__name__)

CHECK_SECONDS = 1
LONGEST_WAIT = 60  # seconds between tries at a model that fails to load; the wait doubles up to it
FAILURES_BEFORE_REPAIR = 6
LARGEST_ARRAY = 24_000_000  # bytes; past 32 MiB glibc would take no notice


@dataclass(frozen=True)
class Live:
    model: Model
    run_id: int | None
    # The bundle's name or, for the untrained model, the version of the catalogue behind it.
    source: object


@dataclass(frozen=True)
class Retry:
    bundle: str = ""
    failures: int = 0
    due: float = 0


_current: Live | None = None
_retry = Retry()
_following = False
_loading = threading.Lock()


def live_model() -> Live:
    if not _following:
        return refresh()
    # Nothing is loaded only if the database has been failing since this process started.
    return _current or _untrained()


def first_training() -> TrainingRun | None:
    """The unfinished run, for as long as pages are served without a trained model."""
    if _current and _current.run_id and _following:
        return None
    if TrainingRun.live():
        return None
    return TrainingRun.objects.filter(UNFINISHED).last()


def follow() -> None:
    global _following
    _following = True
    do_safely(refresh)
    every(CHECK_SECONDS, refresh)


def refresh() -> Live:
    """Catches up with the database, falling back past any model that can never be read."""
    global _current
    with _loading:
        while run := TrainingRun.objects.filter(is_live=True).defer("quality").first():
            if run.is_outdated:
                publishing.retire_outdated(run)
                continue
            try:
                _current = _trained(run)
                return _current
            except (array_store.DamagedFileError, BadBundle) as error:
                publishing.retire_unreadable(run, str(error))
        _current = _untrained()
        return _current


def _trained(run: TrainingRun) -> Live:
    """The run's model or, while an error that may pass prevents that, the best one at hand."""
    name = str(run.bundle)
    if _current and _current.source == name:
        return _current
    if name != _retry.bundle or time.monotonic() >= _retry.due:
        try:
            return _warmed(Live(from_bundle(array_store.load_shared(name)), run.pk, name))
        except Exception as error:
            if isinstance(error, array_store.DamagedFileError | BadBundle) or not _following:
                raise
            _postpone(run)
    return _current if _current and _current.run_id else _untrained()


def _postpone(run: TrainingRun) -> None:
    global _retry
    failures = 1 + (_retry.failures if _retry.bundle == str(run.bundle) else 0)
    wait = min(2**failures, LONGEST_WAIT)
    _retry = Retry(str(run.bundle), failures, time.monotonic() + wait)
    logger.exception("The model of %s failed to load, and will be tried again in %s s", run, wait)
    # The error may be lasting after all. If a repair has it too, more training will not help.
    if failures == FAILURES_BEFORE_REPAIR and run.trigger != TrainingRun.Trigger.REPAIR:
        scheduling.request_repair(run)


def _untrained() -> Live:
    version = catalogue_snapshot().version
    if _current and _current.source == version:
        return _current
    return _warmed(Live(untrained_model(), None, version))


def _warmed(live: Live) -> Live:
    # Once it has freed a block this large, glibc keeps smaller ones for reuse. Otherwise each
    # request would get its arrays afresh from the kernel, which can take a third of its time.
    bytes(LARGEST_ARRAY)
    live.model.warm_up()
    return live
