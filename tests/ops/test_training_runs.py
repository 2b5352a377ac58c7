import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import Opinion
from catalog.models import Film
from jobs import queueing
from jobs.models import State
from recommender.engine.errors import CannotTrain
from recommender.engine.recipes import DEFAULT
from recommender.engine_inputs import viewer_of
from recommender.models import TrainingRun
from recommender.serving import live
from recommender.training import files, publishing, scheduling
from tests.servers import manage

Trigger = TrainingRun.Trigger


def test_before_any_training_picks_come_from_the_untrained_model(catalogue, member):
    run = scheduling.train_if_untrained()
    assert live.first_training() == run
    assert live.live_model().run_id is None
    assert len(live.live_model().model.recommender_for(viewer_of(member)).top(5)) == 5


def test_a_trained_run_is_live_with_its_size_and_quality(trained):
    assert live.live_model().run_id == trained.pk
    assert trained.ratings > trained.viewers > 0
    assert {"Popularity", "Ensemble"} < {row["label"] for row in trained.quality}
    assert scheduling.train_if_untrained() is None


def test_retraining_a_trained_site_shows_no_banner(trained):
    scheduling.request_training(DEFAULT, Trigger.ADMIN)
    assert live.first_training() is None


def test_a_new_model_replaces_the_old(retrain):
    run = retrain()
    assert live.live_model().run_id == run.pk
    assert TrainingRun.objects.get(is_live=True) == run


def test_a_web_process_never_loads_or_queries_during_a_request(
    trained, retrain, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(live, "_following", True)
    run = retrain()
    with django_assert_num_queries(0):
        assert live.live_model().run_id == trained.pk
    live.refresh()
    assert live.live_model().run_id == run.pk


@pytest.mark.parametrize(
    ("outcome", "cause"),
    [
        ({"error": CannotTrain("There are no ratings.")}, "There are no ratings."),
        ({"share": float("nan")}, "Training diverged: the NDCG of “Ensemble” is not a number."),
    ],
)
def test_a_failed_run_leaves_the_old_model_serving(trained, retrain, outcome, cause):
    run = retrain(**outcome)
    assert (run.status, run.error) == ("Failed", cause)
    assert live.live_model().run_id == trained.pk


def test_a_much_worse_model_is_held_back_until_made_live_by_hand(trained, retrain):
    run = retrain(0.89)
    assert run.status == "Held back"
    assert "more than 10% worse" in run.held_back
    assert live.live_model().run_id == trained.pk
    assert publishing.make_live(run)
    assert live.live_model().run_id == run.pk


def test_pruning_keeps_the_live_model_and_the_newest(trained, retrain, settings):
    settings.KEPT_MODELS = 1
    default_storage.save(f"models/{trained.pk}-left-by-a-crash.zip", ContentFile(b"PK"))
    older, newest = retrain(0), retrain(0)
    assert set(files.runs_of(files.MODELS)) == {trained.bundle.name, newest.bundle.name}
    assert not publishing.make_live(older)
    assert TrainingRun.live() == trained


def test_models_that_were_held_back_do_not_push_out_a_sound_one(trained, retrain, settings):
    settings.KEPT_MODELS = 3
    serving, _, _, newest = retrain(), retrain(0), retrain(0), retrain(0)
    assert list(TrainingRun.kept()) == [newest, serving, trained]


def test_pruning_spares_a_bundle_that_is_about_to_be_published(trained):
    run, _ = scheduling.open_run(DEFAULT, Trigger.ADMIN)
    name = default_storage.save(f"models/{run.pk}-new.zip", ContentFile(b"PK"))
    publishing.prune()
    assert default_storage.exists(name)


def test_the_nightly_run_happens_only_when_ratings_have_changed(retrain, member):
    retrain()
    assert scheduling.retrain_if_changed() is None
    opinion = Opinion.objects.create(member=member, film=Film.objects.first(), stars=4)
    assert scheduling.retrain_if_changed().trigger == Trigger.NIGHTLY
    retrain()
    assert scheduling.retrain_if_changed() is None
    opinion.delete()
    assert scheduling.retrain_if_changed()


@pytest.fixture
def another_recipe_goes_live(trained):
    def choose():
        TrainingRun.objects.filter(pk=trained.pk).update(recipe="sherpa")
        publishing.make_live(trained)

    return choose


def test_a_nightly_run_does_not_undo_a_later_choice_of_recipe(retrain, another_recipe_goes_live):
    run, _ = scheduling.open_run(DEFAULT, Trigger.NIGHTLY)
    another_recipe_goes_live()
    assert retrain(queued=run).held_back.startswith("The sherpa recipe was made live")
    assert TrainingRun.live().recipe == "sherpa"


def test_a_queued_run_that_someone_then_asks_for_is_their_choice(retrain, another_recipe_goes_live):
    run, _ = scheduling.open_run(DEFAULT, Trigger.FIRST)
    another_recipe_goes_live()
    assert retrain() == run == TrainingRun.live()


def test_a_new_community_set_restarts_the_runs_of_every_recipe(trained):
    run = TrainingRun.objects.create(recipe="sherpa", state=State.RUNNING)
    scheduling.retrain_on_new_community()
    queued = TrainingRun.objects.filter(state=State.QUEUED)
    assert set(queued.values_list("recipe", flat=True)) == {run.recipe, DEFAULT}


def test_an_empty_site_queues_no_training(db):
    assert scheduling.train_if_untrained() is None
    assert scheduling.retrain_if_changed() is None


def test_the_command_takes_over_a_run_whose_worker_died(retrain):
    silent_since = timezone.now() - 2 * queueing.SILENCE
    dead = TrainingRun.objects.create(
        recipe=DEFAULT, state=State.RUNNING, heartbeat_at=silent_since
    )
    assert retrain() == dead == TrainingRun.live()


def test_the_command_shows_stages_and_says_what_became_of_the_model(trained, retrain, capsys):
    retrain(0)
    call_command("train")
    printed = capsys.readouterr()
    assert "Saving the model" in printed.err
    assert "was held back" in printed.out


def test_the_command_fails_with_the_cause_when_there_is_nothing_to_learn(db):
    with pytest.raises(CommandError, match="failed, and the live model is unchanged") as failed:
        call_command("train", verbosity=0)
    assert "Error:" not in str(failed.value)


def test_the_command_asks_for_a_migration_on_a_new_home(tmp_path):
    done = manage(tmp_path, "train", check=False)
    assert done.returncode == 1
    assert done.stderr.endswith("First run: manage.py migrate\n")
