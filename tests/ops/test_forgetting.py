import pytest

from accounts.models import Member, Opinion
from catalog.models import Film
from jobs.models import State
from recommender.engine_inputs import training_data
from recommender.models import TrainingRun
from recommender.tasks import retrain_if_changed
from recommender.training import files, publishing, scheduling


def rate(member, **opinion):
    Opinion.objects.create(member=member, film=Film.objects.first(), **opinion or {"stars": 4})
    return member


def stored_models():
    return set(files.runs_of(files.MODELS).values())


def test_a_run_notes_exactly_the_members_whose_ratings_it_reads(retrain):
    said = {
        "stars": {"stars": 2},
        "like": {"thumb": 1},
        "dislike": {"thumb": -1},
        "story": {"story": 4},
        "seen": {"seen": True},
        "saved": {"watchlist": True},
        "dismissed": {"dismissed": True},
        "muted": {"stars": 4, "muted": True},
    }
    read = set()
    for name, opinion in said.items():
        before = len(training_data())
        rate(Member.objects.create(username=name), **opinion)
        if len(training_data()) > before:
            read.add(name)
    assert {"stars", "like"} <= read < set(said)
    assert {member.username for member in retrain().members.all()} == read


@pytest.mark.parametrize("rates_afterwards", [False, True])
def test_a_member_whom_no_run_read_costs_no_model(trained, retrain, member, rates_afterwards):
    old = retrain()
    (rate(member) if rates_afterwards else member).delete()
    assert retrain(0.01).held_back
    assert TrainingRun.live() == old
    new = retrain()
    assert stored_models() >= {trained.pk, old.pk, new.pk}


@pytest.mark.parametrize("cleared_first", [False, True])
def test_the_models_that_read_a_member_go_only_once_a_sound_one_is_live(
    trained, retrain, member, cleared_first
):
    rate(member)
    older, old = retrain(), retrain()
    if cleared_first:
        member.opinions.all().delete()
    member.delete()
    assert scheduling.retrain_if_changed()

    bad = retrain(0.01)
    assert (bad.status, TrainingRun.live()) == ("Held back", old)
    assert stored_models() == {trained.pk, older.pk, old.pk, bad.pk}

    sound = retrain()
    assert sound.is_live
    assert stored_models() == {trained.pk, bad.pk, sound.pk}
    assert not publishing.make_live(old)


def test_trying_a_held_back_model_leaves_the_way_back_open(retrain, member):
    rate(member)
    old = retrain()
    member.delete()
    publishing.make_live(retrain(0.01))
    publishing.prune()
    assert publishing.make_live(old)


def test_a_kept_model_is_forgotten_overnight_when_no_training_is_needed(retrain, member):
    rate(member)
    old = retrain()
    member.opinions.all().delete()
    new = retrain()
    member.delete()
    retrain_if_changed()
    assert TrainingRun.objects.first() == new
    assert old.pk not in stored_models()


def test_a_run_that_has_read_a_member_who_then_leaves_is_trained_again(trained, retrain, member):
    run = retrain(meanwhile=rate(member).delete)
    assert "member since deleted" in run.held_back
    assert stored_models() == {trained.pk}
    assert retrain(queued=TrainingRun.objects.get(state=State.QUEUED)).is_live


def test_such_a_run_may_replace_a_model_that_read_them_too_but_does_not_count(retrain, member):
    rate(member)
    old = retrain()
    assert retrain(meanwhile=member.delete).is_live
    assert old.pk in stored_models()
    assert scheduling.retrain_if_changed()


def test_a_first_rating_made_while_a_run_reads_is_noted(retrain, member, monkeypatch):
    monkeypatch.setattr(
        "recommender.training.run.training_data", lambda: rate(member) and training_data()
    )
    assert list(retrain().members.all()) == [member]


def test_a_pruned_run_lists_nobody(retrain, member, settings):
    settings.KEPT_MODELS = 1
    rate(member)
    old, new = retrain(), retrain()
    assert (old.members.count(), new.members.count()) == (0, 1)
