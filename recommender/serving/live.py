"""The model that this process serves.

A web process calls `follow` once. From then on a thread loads and warms each new model and swaps
it in with one assignment, so a request never waits for a model or sees half of one. Commands and
tests have no such thread, and check the database whenever they ask.
"""

import threading
from dataclasses import dataclass

from catalog.snapshot import catalogue_snapshot
from jobs import array_store
from jobs.background import do_safely, every
from jobs.models import UNFINISHED
from recommender.engine.errors import BadBundle
from recommender.engine.serving.bundle import from_bundle
from recommender.engine.serving.model import Model
from recommender.models import TrainingRun
from recommender.serving.bridge import untrained_model
from recommender.training import publishing

CHECK_SECONDS = 1
LARGEST_ARRAY = 24_000_000  # bytes; past 32 MiB glibc would take no notice


@dataclass(frozen=True)
class Live:
    model: Model
    run_id: int | None
    # The bundle's name or, for the untrained model, the version of the catalogue behind it.
    source: object


_current: Live | None = None
_following = False
_loading = threading.Lock()


def live_model() -> Live:
    if not _following:
        return refresh()
    # Nothing is loaded only if storage has been failing since this process started.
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
    do_safely(refresh)
    every(CHECK_SECONDS, refresh)
    _following = True


def refresh() -> Live:
    """Catches up with the database, falling back past any model that cannot be read."""
    global _current
    with _loading:
        while run := TrainingRun.objects.filter(is_live=True).only("recipe", "bundle").first():
            try:
                _current = _trained(run)
                return _current
            except (array_store.DamagedFileError, BadBundle) as error:
                publishing.retire_unreadable(run, str(error))
        _current = _untrained()
        return _current


def _trained(run: TrainingRun) -> Live:
    name = str(run.bundle)
    if _current and _current.source == name:
        return _current
    return _warmed(Live(from_bundle(array_store.load_shared(name)), run.pk, name))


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
