import errno
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from jobs.models import State
from recommender.engine.serving import bundle
from recommender.models import TrainingRun
from recommender.serving import live
from recommender.training import files, publishing, scheduling

Trigger = TrainingRun.Trigger
TOO_MANY_FILES = OSError(errno.EMFILE, "Too many open files")


@pytest.fixture
def clock(monkeypatch):
    """Makes this a web process, whose time passes only when the test says."""
    clock = mock.Mock(now=1000)
    monkeypatch.setattr(live, "time", mock.Mock(monotonic=lambda: clock.now))
    monkeypatch.setattr(live, "_following", True)
    monkeypatch.setattr(live, "_retry", live.Retry())
    return clock


def truncate(path):
    path.write_bytes(path.read_bytes()[:5000])


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.unlink()  # This process may have it mapped.
    path.write_bytes(data)


def use_a_later_format(path):
    run = TrainingRun.live()
    run.bundle = files.save(files.MODELS, run.pk, {"format": bundle.FORMAT + 1})
    run.save()


@pytest.mark.parametrize("spoil", [truncate, flip_a_bit, use_a_later_format, Path.unlink])
def test_an_unreadable_model_gives_way_to_the_last_good_one_and_is_retrained(
    trained, retrain, restart, spoil
):
    run = retrain()
    spoil(Path(run.bundle.path))
    restart()
    assert live.live_model().run_id == trained.pk
    run.refresh_from_db()
    assert run.status == "Unreadable"
    assert TrainingRun.objects.get(state=State.QUEUED).trigger == Trigger.REPAIR


def test_with_no_good_model_left_the_untrained_one_serves(trained, restart):
    truncate(Path(trained.bundle.path))
    restart()
    assert live.live_model().run_id is None
    assert live.first_training().trigger == Trigger.REPAIR


def test_a_damaged_local_copy_is_not_served(trained, restart, settings, monkeypatch):
    restart()
    sound = bundle.to_bundle(live.live_model().model)
    flip_a_bit(settings.CACHE_ROOT / trained.bundle.name)
    monkeypatch.setattr(live, "_current", None)
    np.testing.assert_equal(bundle.to_bundle(live.live_model().model), sound)
    assert TrainingRun.live() == trained


@pytest.mark.parametrize(
    ("place", "error"),
    [
        ("django.core.files.storage.FileSystemStorage._open", TOO_MANY_FILES),
        ("mmap.mmap", TOO_MANY_FILES),
        ("recommender.serving.live.from_bundle", TypeError("a slip")),
    ],
)
def test_a_passing_error_marks_no_model_and_pages_answer_meanwhile(
    trained, retrain, restart, clock, client, place, error
):
    run = retrain()
    restart()
    with mock.patch(place, side_effect=error):
        assert live.refresh().run_id is None
    assert client.get("/").status_code == 200
    assert [each.status for each in TrainingRun.objects.all()] == ["Live", "Kept"]
    clock.now += 2
    assert live.refresh().run_id == run.pk


def test_a_lasting_error_is_tried_ever_more_seldom_and_repaired_once(trained, retrain, clock):
    def ten_minutes():
        with mock.patch.object(live, "from_bundle", side_effect=KeyError("ease")) as tries:
            for _ in range(600):
                clock.now += 1
                assert live.refresh().run_id == trained.pk
        return tries.call_count

    retrain()
    assert ten_minutes() == 14
    repair = TrainingRun.objects.get(state=State.QUEUED, trigger=Trigger.REPAIR)
    assert retrain(queued=repair).is_live
    assert ten_minutes() == 14
    assert not TrainingRun.objects.filter(state=State.QUEUED).exists()


def test_a_command_gets_the_error_and_never_another_models_answers(trained, restart):
    restart()
    with mock.patch("mmap.mmap", side_effect=TOO_MANY_FILES), pytest.raises(OSError, match="many"):
        live.live_model()
    assert live.live_model().run_id == trained.pk


@pytest.mark.parametrize("noticing", [live.refresh, scheduling.train_if_untrained])
def test_after_an_upgrade_the_live_recipe_is_trained_again(trained, restart, noticing):
    TrainingRun.objects.update(recipe="private", bundle_format=bundle.FORMAT - 1)
    restart()
    noticing()
    assert TrainingRun.objects.get(state=State.QUEUED).recipe == "private"
    assert live.live_model().run_id is None
    old = TrainingRun.objects.get(pk=trained.pk)
    assert (old.status, old.quality) == ("Outdated", trained.quality)
    assert not publishing.make_live(old)


def test_an_earlier_versions_files_go_when_the_next_run_ends(trained, retrain):
    name = default_storage.save(f"models/{trained.pk}-old.zip", ContentFile(b"PK"))
    TrainingRun.objects.update(bundle=name, bundle_format=bundle.FORMAT - 1)
    run = retrain()
    assert run.is_live
    assert list(files.runs_of(files.MODELS)) == [run.bundle.name]


def test_the_recipe_outlasts_a_damaged_model_and_a_failed_repair(trained, restart):
    TrainingRun.objects.update(recipe="private")
    truncate(Path(trained.bundle.path))
    restart()
    live.refresh()
    TrainingRun.objects.filter(state=State.QUEUED).update(state=State.FAILED)
    assert scheduling.retrain_if_changed().recipe == "private"
