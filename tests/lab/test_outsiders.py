"""`evaluate --outsiders`, on diaries from years after the world's ratings end."""

import csv
import json
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import numpy as np
import pytest
from django.core.management import CommandError

from recommender.engine.data.scale import DAY
from recommender.engine.evaluation import list_baselines, outsiders
from recommender.engine.evaluation.outsiders import Case, OutsiderEvaluator
from recommender.engine.evaluation.systems import Trained
from recommender.engine.history import Viewer
from recommender.engine.numerics.metrics import ideal_gain
from recommender.engine.serving.reasons import Kind, Pick, Reason
from recommender.lab import sources
from recommender.lab.diaries import read_diaries
from tests import world
from tests.lab.conftest import run, silently

NEW_YEAR = datetime(2003, 1, 1, tzinfo=UTC).timestamp()  # The world's ratings end in 2002.
PEOPLE = 12


def diary_rows(start=NEW_YEAR):
    """Fans of a genre, who watch 30 of its films and ten others, two a day."""
    random, ids = np.random.default_rng(1), np.arange(1, 241)
    for person in range(PEOPLE):
        own = (ids - 1) // world.FILMS_PER_GENRE == person % len(world.GENRES)
        films = [*random.permutation(ids[own])[:30], *random.permutation(ids[~own])[:10]]
        for place, film in enumerate(random.permutation(films).tolist()):
            yield person, film, 5 if own[film - 1] else 2, int(start + place // 2 * DAY)


def write_table(folder, rows):
    with (folder / "ratings.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("userId", "movieId", "rating", "timestamp"), *rows])
    return folder


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path, diary_rows())


@pytest.fixture
def exports(tmp_path_factory):
    """The same diaries as Letterboxd's files, each with a film that the site lacks."""
    folder, names = tmp_path_factory.mktemp("exports"), {id_: own for id_, *own in world.films()}
    for person in range(PEOPLE):
        rows = [
            (datetime.fromtimestamp(time, UTC).date(), *names[film][:2], "", stars)
            for rater, film, stars, time in diary_rows()
            if rater == person
        ]
        with (folder / f"person-{person:02}.csv").open("w", encoding="utf-8", newline="") as file:
            header = "Date", "Name", "Year", "Letterboxd URI", "Rating"
            csv.writer(file).writerows([header, *rows, ("2003-01-01", "Unheard Of", 1950, "", 4)])
    return folder


def report(folder, *arguments):
    command = ["evaluate", *arguments, f"--outsiders={folder}", "--recipe=quick", "--json"]
    return json.loads(run(*command))


def evaluator(source, folder, current=False):
    diaries = read_diaries(folder, source, silently)
    return OutsiderEvaluator.of(source.data, diaries, current=current, seed=0)


def viewer(film_ids, stars):
    return Viewer(np.array(film_ids), np.array(stars, float), np.zeros(len(stars)))


def test_a_set_and_a_table_are_measured_beside_baselines_without_a_database(world_folder, table):
    found = report(table, world_folder)
    figures = {name: groups["all"] for name, groups in found["results"].items()}
    assert list(figures) == ["Ensemble", "Popularity", "Trending", "EASE", "RecentEASE"]
    assert found["cases"] == {"ndcg": 2 * PEOPLE, "long": 0, "taps": PEOPLE}
    assert found["data"]["ratings"] == 3600
    for measure in ("ndcg", "taps"):
        assert figures["EASE"][measure] > 2 * figures["Popularity"][measure]
    assert figures["Popularity"]["canon"] == 1

    text = run("evaluate", world_folder, "--outsiders", table, "--recipe=quick", "--baselines=svd")
    assert f"{figures['Ensemble']['ndcg']:.4f}" in text
    assert "One voice" in text and "SVD was left out: it knows only" in text


def test_a_baseline_is_reported_at_its_best_setting(world_folder, table, monkeypatch):
    def ease(*penalties):
        monkeypatch.setattr(list_baselines, "PENALTIES", penalties)
        return report(table, world_folder, "--baselines=ease")["results"]["EASE"]["all"]

    good, bad = ease(100), ease(0.01)
    assert ease(0.01, 100, 0.02) == good != bad


def test_ease_picks_only_within_its_head(source, monkeypatch):
    monkeypatch.setattr(list_baselines, "HEAD", 12)
    system = next(list_baselines.ease("EASE", source.data, graded=False))
    likes = source.data.per_film(source.data.liked)
    picks = system.picks(0, viewer([240, 1], [5, 5]))
    assert len(picks) == 10 and 0 not in picks
    assert likes[picks].min() >= np.sort(likes)[-12]


def test_a_diary_is_cut_between_days_and_only_after_the_sets_last_year(source, table, monkeypatch):
    monkeypatch.setattr(outsiders, "HORIZON", 20)
    cuts = evaluator(source, table).cuts
    assert {(len(c.past.stars), len(c.future.stars)) for c in cuts} == {(18, 20), (32, 8)}
    assert all(case.past.times.max() < case.future.times.min() for case in cuts)

    write_table(table, diary_rows(start=NEW_YEAR - 9 * DAY))  # The first cut is on New Year's Eve.
    assert {len(case.past.stars) for case in evaluator(source, table).cuts} == {32}


def test_taps_are_favourites_and_are_judged_on_other_films(source, table):
    taps = evaluator(source, table).taps
    assert len(taps) == PEOPLE
    for case in taps:
        assert len({world.genre_of(film) for film in case.past.film_ids}) == 1
        assert len({*case.past.film_ids, *case.future.film_ids}) == 8 + 30


def test_a_current_community_gains_every_second_diary_and_those_are_not_judged(source, table):
    judge = evaluator(source, table, current=True)
    assert (len(judge.training), len(judge.cuts)) == (3600 + PEOPLE // 2 * 40, PEOPLE)
    added = judge.training.where(judge.training.liked & (judge.training.times >= NEW_YEAR))
    genres = {world.genre_of(film) for film in added.catalogue.ids[added.films]}
    assert genres == set(world.GENRES[::2])
    assert {world.genre_of(case.past.film_ids[0]) for case in judge.taps} == set(world.GENRES[1::2])


def test_each_measure_of_a_known_list(source):
    def explain(ids):
        reasons = [Reason(Kind.LIKED, (film,)) for film in (200, 200, 200, 200, 200, 201)]
        reasons += [Reason(Kind.POPULAR)] * 4
        return [*map(Pick, ids, [0] * 10, [3.7, 3.8, *[4.5] * 8], reasons)]

    model = SimpleNamespace(
        metadata=SimpleNamespace(rows=lambda ids: np.array(ids) - 1),
        recommender_for=lambda _: SimpleNamespace(top=lambda n: range(1, n + 1), explain=explain),
    )
    short = Case(viewer([200, 201], [4, 4]), viewer([1, 2, 3, 50], [4, 2.5, 3, 5]))
    long = Case(viewer(range(41, 241), [4] * 200), viewer([3], [4.5]))
    tapped = replace(short, future=viewer([1], [5]))
    judge = OutsiderEvaluator(source.data, [short, long], [tapped], canon=np.array([1, 2, 3, 99]))
    assert judge.measure(Trained(model), silently)["Ensemble"]["all"] == pytest.approx(
        {"ndcg": (1 / ideal_gain(2) + 0.5) / 2, "long": 0.5, "taps": 1, "duds": 1 / 4}
        | {"canon": 0.3, "films": 10, "weak": 0.1, "cited": 0.6, "one_voice": 1}
    )


def test_on_the_site_exports_are_the_same_diaries_as_a_table(catalogue, table, exports):
    site = sources.from_site()
    both = (read_diaries(folder, site, silently) for folder in (table, exports))
    for pair in zip(*both, strict=True):
        rows = [{*zip(own.film_ids, own.stars, own.times // DAY, strict=True)} for own in pair]
        assert rows[0] == rows[1]
    assert report(exports, "--baselines=none")["cases"]["ndcg"] == 2 * PEOPLE


def test_a_member_who_imported_their_diary_is_not_trained_on(catalogue, exports, django_user_model):
    for name in ("ann", "bo"):
        django_user_model.objects.create_user(name)
    run("import_history", "ann", exports / "person-00.csv")
    run("import_history", "bo", exports / "person-01.csv")
    (exports / "person-01.csv").unlink()
    assert report(exports, "--baselines=none")["data"]["ratings"] == 3600 + 40


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, 1, 4, 0), (1, 999, 4, 0)], "line 3: film 999 is not in the set"),
        ([(1, 1, 9, 0)], "rating 9 is outside"),
        ([(*row[:3], "") for row in diary_rows()], "no rating of a known film has a date"),
        ([*diary_rows()][:80], "give 4 cases, and the test needs 10"),
        ([*diary_rows(start=NEW_YEAR - 100 * DAY)], "give 0 cases.*in 2003 or later"),
    ],
)
def test_a_table_that_cannot_be_judged_is_refused(world_folder, tmp_path, rows, message):
    with pytest.raises(CommandError, match=message):
        report(write_table(tmp_path, rows), world_folder)


def test_a_wrong_folder_or_option_is_refused(catalogue, world_folder, exports, tmp_path):
    (exports / "shopping.csv").write_text("eggs,milk\n6,1\n")
    for arguments, message in [
        ([tmp_path / "missing"], "missing: No such file"),
        ([tmp_path], "no ratings.csv here, nor any export"),
        ([exports, world_folder], "matched only to a site's catalogue"),
        ([exports], "shopping.csv: It is not an export"),
        ([exports, "--split=time"], "takes no --split"),
    ]:
        with pytest.raises(CommandError, match=message):
            report(*arguments)
    with pytest.raises(CommandError, match="needs --outsiders"):
        run("evaluate", "--current")
