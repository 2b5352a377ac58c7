import csv
import json

import numpy as np
import pytest
import surprise
from django.core.management import CommandError

from catalog.models import Film
from recommender.engine.evaluation import systems
from recommender.engine.evaluation.evaluator import Evaluator, fit
from recommender.engine.evaluation.systems import Trained
from recommender.lab import evaluating, sources
from recommender.models import TrainingRun
from tests import world
from tests.lab.conftest import QUICK, run, silently

BRIEFLY = ["--recipe=quick", "--lists=0", "--baselines=none"]


def report(*arguments):
    return json.loads(run("evaluate", *BRIEFLY, "--json", *arguments))


@pytest.fixture
def yahoo_folder(tmp_path):
    """The world on a scale of 1 to 13, with criteria, no titles and no times."""
    rows = [
        (rater, *[round(stars * 2.6)] * 5, film, 1) for rater, film, stars, _ in world.ratings()
    ]
    with (tmp_path / "data_movies.txt").open("w", newline="") as file:
        csv.writer(file, delimiter="\t").writerows(rows)
    return tmp_path


def test_a_folder_is_measured_beside_every_baseline_without_a_database(world_folder):
    everything = ["--split=time", "--lists=40", f"--baselines={','.join(systems.BASELINES)}"]
    results = report(world_folder, *everything)["results"]

    assert list(results) == ["Ensemble", "signal basics", "Popularity", *systems.BASELINES]
    ours, chance = results["Ensemble"]["all"], results["NormalPredictor"]["all"]
    assert (ours["ratings"], ours["lists"]) == (720, 40)
    assert ours["rmse"] < chance["rmse"]
    assert ours["ndcg"] > chance["ndcg"]
    assert results["Popularity"]["all"]["novelty"] < chance["novelty"]
    assert results["Popularity"]["all"]["coverage"] < chance["coverage"]
    by_history = [own for name, own in results["Ensemble"].items() if name.startswith("history")]
    assert sum(group["ratings"] for group in by_history) == 720


@pytest.mark.parametrize("how", ["time", "viewers"])
def test_a_replay_has_list_baselines_unless_it_judges_no_lists(world_folder, how):
    replay = [world_folder, f"--split={how}", "--fold=1", "--baselines=trending,ease,recentease"]
    results = report(*replay, "--lists=60")["results"]
    ndcg = {name: groups["all"].get("ndcg") for name, groups in results.items()}
    assert min(ndcg["EASE"], ndcg["RecentEASE"]) > 1.5 * max(ndcg["Trending"], ndcg["Popularity"])
    assert "EASE" not in report(*replay)["results"]


def test_new_viewers_and_films_are_those_that_training_never_saw(world_folder):
    rows = list(world.ratings())
    test, training = rows[:1800], rows[1800:]
    raters, films = ({row[column] for row in training} for column in (0, 1))
    groups = report(world_folder, "--split=file", "--folds=2", "--fold=1")["results"]["Ensemble"]
    assert groups["new viewers"]["ratings"] == sum(row[0] not in raters for row in test)
    assert groups["new films"]["ratings"] == sum(row[1] not in films for row in test)


def test_file_folds_give_the_figure_that_surprise_gives_by_itself(tmp_path):
    folder = world.write_dataset(tmp_path)
    rows = list(world.ratings())
    np.random.default_rng(0).shuffle(rows)
    with (folder / "ratings.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("userId", "movieId", "rating", "timestamp"), *rows])
    reference = surprise.Dataset(surprise.Reader(rating_scale=(0.5, 5)))
    algorithm = surprise.BaselineOnly(verbose=False)
    algorithm.fit(reference.construct_trainset(rows[:720] + rows[1440:]))
    expected = surprise.accuracy.rmse(algorithm.test([row[:3] for row in rows[720:1440]]), False)

    results = report(folder, "--split=file", "--fold=2", "--baselines=baselineonly")["results"]
    assert results["BaselineOnly"]["all"]["rmse"] == pytest.approx(expected, abs=1e-5)


def test_the_stars_measured_are_those_that_the_site_would_show(source):
    data, split = source.data, evaluating.split(source, "random", 5, 0)[0]
    model = fit(QUICK, Evaluator(data, split, 0), silently)
    case = next(split.cases(data))
    viewer, films = case.as_viewer(data), data.films[case.asked]
    measured = Trained(model).stars(case.viewer, viewer, films, None)["Ensemble"]
    assert measured == pytest.approx(model.recommender_for(viewer).stars(data.catalogue.ids[films]))


def test_the_sites_own_ratings_are_measured_and_left_alone(catalogue):
    text = run("evaluate", "--recipe=quick", "--lists=5", "--baselines=svd", "--folds=2")
    for word in ("3,600 ratings", "fold 2", "RMSE", "MAE", "Recall", "NDCG", "Diversity", "SVD"):
        assert word in text
    assert (Film.objects.count(), TrainingRun.objects.count()) == (240, 0)


def test_an_untitled_set_is_also_reported_on_its_own_scale(yahoo_folder):
    figures = report(yahoo_folder, "--fold=1")["results"]["Ensemble"]["all"]
    assert figures["own_rmse"] == pytest.approx(figures["rmse"] * 12 / 4.5)
    assert "RMSE (1-13)" in run("evaluate", yahoo_folder, *BRIEFLY, "--fold=1")


def test_criteria_and_demographics_reach_the_engine(yahoo_folder, tmp_path_factory):
    data = sources.from_files(yahoo_folder).data
    assert data.criteria[:, 3] == pytest.approx(data.stars, abs=0.01)

    folder = world.write_dataset(tmp_path_factory.mktemp("described"))
    (folder / "users.csv").write_text("userId,age,gender\n7,41,F\n")
    data = sources.from_files(folder).data
    (viewer,) = [row for row, person in enumerate(data.people) if person.age == 41]
    own = [film for rater, film, *_ in world.ratings() if rater == 7]
    assert data.viewer(viewer).film_ids.tolist() == own


def test_a_setting_changes_the_result_and_the_same_command_repeats_it(world_folder):
    plain, again = (report(world_folder, "--fold=1", "--viewers=60") for _ in range(2))
    eased = report(world_folder, "--fold=1", "--viewers=60", "--set=combiner.ridge=1")
    assert plain == again
    assert plain["data"]["viewers"] == 60
    assert eased["results"]["Ensemble"]["all"]["rmse"] < plain["results"]["Ensemble"]["all"]["rmse"]


def test_a_baseline_too_large_for_memory_is_left_out_with_the_reason(world_folder, monkeypatch):
    monkeypatch.setattr(systems, "MOST_NEIGHBOURS", 100)
    text = run("evaluate", world_folder, *BRIEFLY, "--fold=1", "--baselines=knnbasic")
    assert "KNNBasic was left out: it is limited to 100 viewers" in text


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--set=combiner.rigde=1", "no setting 'combiner.rigde'.*stars.combiner.ridge"),
        ("--set=combiner.ridge=lots", "stars.combiner.ridge cannot be 'lots'.*valid number"),
        ("--set=combiner.ridge=-1", "cannot be -1.*greater than or equal to 0"),
        ("--set=combiner.ridge=NaN", "finite"),
        ("--set=ridge", "PART.SETTING=VALUE"),
        ("--drop=gru", "no signal 'gru'"),
        ("--drop=basics", "leave no signal"),
        ("--baselines=svd,magic", "some of Trending,EASE"),
        ("--fold=6", "no fold 6"),
        ("--folds=1", "at least 2"),
        ("--folds=9999", "cannot fill"),
        ("--viewers=2", "at least 200 ratings"),
        ("--split=time", "have a time"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(yahoo_folder, argument, message):
    with pytest.raises(CommandError, match=message):
        report(yahoo_folder, argument)


def test_a_valid_setting_that_breaks_a_signal_is_named_as_the_cause(world_folder):
    with pytest.raises(CommandError, match="fails with those settings"):
        report(world_folder, "--recipe=sherpa", "--fold=1", f"--set=als.rank={2**62}")


def test_a_folder_without_a_data_set_is_refused(tmp_path):
    with pytest.raises(CommandError, match="no data set here"):
        report(tmp_path)


def test_the_site_has_no_file_order(catalogue):
    with pytest.raises(CommandError, match="no file order"):
        report("--split=file")
