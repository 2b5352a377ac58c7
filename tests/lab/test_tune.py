import json
from dataclasses import replace

import pytest
from django.core.management import CommandError
from django.urls import reverse

from recommender.engine.evaluation import search
from recommender.engine.recipes import RECIPES
from recommender.lab import evaluating, searching, tunings
from recommender.models import TrainingRun, Tuning
from recommender.serving.live import live_model
from recommender.training import scheduling
from tests.lab.conftest import QUICK, run, silently
from tests.lab.test_leaks import turned_over

RIDGE = "stars.combiner.ridge"


def tune(*arguments):
    return run("tune", "--recipe=quick", "--trials=5", "--seed=1", *arguments)


def stored(ridge=7.0, **fields):
    scores = dict.fromkeys(
        ["validation_before", "validation_after", "test_before", "test_after"], 1
    )
    usual = {"recipe": "quick", "blend": "stars", "settings": {RIDGE: ridge}, "trials": 2}
    return Tuning.objects.create(**usual | scores | fields)


def trained_ridge():
    run("train", "--recipe=quick")
    TrainingRun.objects.update(quality=[])  # so that no later run is held back
    return live_model().model.stars.combiner.ridge


def test_the_next_training_uses_what_tuning_found_until_that_is_undone(catalogue, admin_client):
    assert tune().endswith("next trained. Undo that in admin.\n")
    tuning = Tuning.objects.get(in_use=True)
    assert tuning.validation_after < tuning.validation_before
    assert tuning.test_after < tuning.test_before

    assert trained_ridge() == tuning.settings[RIDGE] < 5000
    page = reverse("admin:recommender_trainingrun_change", args=[TrainingRun.live().pk])
    assert str(tuning) in admin_client.get(page).text
    assert (
        RIDGE in admin_client.get(reverse("admin:recommender_tuning_change", args=[tuning.pk])).text
    )

    admin_client.post(reverse("admin:choose_tuning", args=[tuning.pk]), {"stop": ""})
    assert trained_ridge() == 5000
    assert not TrainingRun.live().tunings.exists()


def test_test_ratings_cannot_change_the_settings_found(db, source):
    hidden = evaluating.split(source, "random", 5, 1)[0].hidden
    options = {"names": [], "how": "random", "folds": 5, "trials": 3, "seed": 1}
    plain, changed = (
        searching.tune(QUICK, "stars", each, progress=silently, **options)
        for each in (source, replace(source, data=turned_over(source.data, hidden)))
    )
    assert (plain.settings, plain.validation_after) == (changed.settings, changed.validation_after)
    assert plain.test_after != changed.test_after


def test_the_order_of_picks_is_tuned_for_a_higher_ndcg(source, monkeypatch):
    monkeypatch.setattr(search, "score", lambda recipe, *_: recipe.order.combiner.settings["ridge"])
    recipe = replace(QUICK, order=QUICK.stars)
    start = search.starting_point(recipe, "order")
    best = search.search(recipe, "order", start, None, trials=6, seed=0, progress=silently)
    assert best.settings["order.combiner.ridge"] == best.after > best.before == 5000


def test_the_order_of_picks_is_judged_on_hidden_viewers(db, world_folder, monkeypatch):
    judged = []
    monkeypatch.setitem(RECIPES, QUICK.name, replace(QUICK, order=QUICK.stars))
    monkeypatch.setattr(search, "score", lambda *given: judged.append(given[-1]) or len(judged))
    tune(world_folder, "--for=order", "--trials=2")
    assert "viewers split" in Tuning.objects.get().source
    for each in judged:
        assert {*each.data.viewers[each.split.hidden]}.isdisjoint(each.training.viewers)


def test_a_search_that_finds_nothing_better_stores_nothing(catalogue, monkeypatch):
    monkeypatch.setattr(search, "REACH", 1)
    assert "Nothing was changed" in tune("--trials=2")
    assert not Tuning.objects.exists()


def test_a_gain_that_test_ratings_do_not_confirm_is_pointed_out(catalogue, monkeypatch):
    validation, test = [1.0, 0.9], [1.0, 1.1]
    scores = iter(validation + test)
    monkeypatch.setattr(search, "score", lambda *_: next(scores))
    assert "may be chance" in tune("--trials=2")


def test_a_result_can_be_stored_without_being_used(db, world_folder):
    tune(world_folder, "--store-only")
    assert not Tuning.objects.get().in_use


def test_choosing_a_tuning_replaces_the_last_and_prompts_the_nightly_run(catalogue, admin_client):
    stored(in_use=True)
    trained_ridge()
    assert scheduling.retrain_if_changed() is None

    newer = stored(9.0)
    admin_client.post(reverse("admin:choose_tuning", args=[newer.pk]), {"use": ""})
    assert Tuning.objects.get(in_use=True) == newer
    assert scheduling.retrain_if_changed().recipe == "quick"


def test_a_tuning_that_an_upgrade_has_outdated_is_ignored(db, caplog):
    stored(settings={"stars.gone.rank": 3}, in_use=True)
    assert tunings.tuned(QUICK) == (QUICK, {})
    assert "no longer fits" in caplog.text


def test_a_tuning_survives_a_signal_leaving_its_recipe(catalogue):
    tuning = stored(settings={"stars.gone.rank": 3, RIDGE: 4000.0}, in_use=True)
    assert trained_ridge() == 4000
    assert TrainingRun.live().tunings.get() == tuning

    briefly = ["--recipe=quick", "--lists=0", "--baselines=none", "--fold=1", "--json"]
    assert json.loads(run("evaluate", *briefly, "--tuned"))["settings"] == {RIDGE: 4000}
    tune()
    assert Tuning.objects.get(in_use=True).settings.keys() == {RIDGE}


def test_evaluate_applies_tunings_only_when_asked(catalogue):
    stored(in_use=True)
    command = ["evaluate", "--recipe=quick", "--lists=0", "--baselines=none", "--fold=1", "--json"]
    plain, tuned, by_hand = (
        json.loads(run(*command, *more)) for more in ([], ["--tuned"], [f"--set={RIDGE}=7"])
    )
    assert plain["results"] != tuned["results"] == by_hand["results"]


def test_a_recipe_without_its_own_order_cannot_be_tuned_for_it(catalogue):
    with pytest.raises(CommandError, match="orders films by their stars"):
        tune("--for=order")


def test_reviewers_cannot_choose_a_tuning(reviewer):
    response = reviewer.post(reverse("admin:choose_tuning", args=[stored().pk]), {"use": ""})
    assert response.status_code == 403
    assert not Tuning.objects.get().in_use
