import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from recommender.engine.serving import causes, explaining
from recommender.engine.serving.reasons import Kind, Reason
from recommender.serving.wording import word
from tests.engine import planted
from tests.engine.planted import ids_of, viewer

HORROR, COMEDY = ids_of("Horror"), ids_of("Comedy")
films = st.lists(st.integers(1, 240), unique=True, min_size=2, max_size=12)


def score(model, liked, disliked, film):
    return model.recommender_for(viewer(liked, disliked)).explain([film])[0].score


@settings(max_examples=10)
@given(films)
def test_a_cited_film_was_liked_and_the_pick_falls_without_it(model, watched):
    disliked, liked = watched[: len(watched) // 3], watched[len(watched) // 3 :]
    recommender = model.recommender_for(viewer(liked, disliked))
    picks = recommender.explain(recommender.top(4))
    assume(any(pick.reason.film_ids for pick in picks))  # Fails the test if none ever cites.
    for pick in picks:
        assert set(pick.reason.film_ids) <= set(liked)
        for cited in pick.reason.film_ids:
            rest = [film for film in liked if film != cited]
            assert score(model, rest, disliked, pick.film_id) < pick.score


def test_each_pick_cites_the_taste_that_it_belongs_to(model):
    recommender = model.recommender_for(viewer(HORROR[:2] + COMEDY[:2]))
    horror, comedy = recommender.explain([HORROR[5], COMEDY[5]])
    assert horror.reason.film_ids[0] in HORROR
    assert comedy.reason.film_ids[0] in COMEDY


@settings(max_examples=10)
@given(films)
def test_a_reason_does_not_depend_on_the_films_explained_with_it(model, liked):
    together = model.recommender_for(viewer(liked))
    for pick in together.explain(together.top(12)):
        (alone,) = model.recommender_for(viewer(liked)).explain([pick.film_id])
        assert alone.reason == pick.reason


@settings(max_examples=10)
@given(films)
def test_a_cited_film_counts_for_more_than_the_latest_other_like(model, liked):
    recommender = model.recommender_for(viewer(liked))
    for pick in recommender.explain(recommender.top(4)):
        for cited in pick.reason.film_ids:
            rest = [film for film in liked if film != cited]
            others = [film for film in liked if film != rest[-1]]
            without, without_other = (
                score(model, each, [], pick.film_id) for each in (rest, others)
            )
            assert without < without_other + 0.001


def test_a_film_unlike_the_pick_is_never_cited(model):
    recommender = model.recommender_for(viewer(HORROR[:3]))
    others = np.setdiff1d(model.metadata.ids, HORROR)
    assert not any(pick.reason.film_ids for pick in recommender.explain(others))


def test_with_no_film_to_cite_a_reason_draws_on_the_likes_as_a_whole(model, monkeypatch):
    monkeypatch.setattr(causes, "SMALLEST_EFFECT", np.inf)
    catalogue, liked = planted.catalogue(), HORROR[:4]
    picks = model.recommender_for(viewer(liked)).explain(HORROR[4:])
    assert {pick.reason.genre for pick in picks if pick.reason.kind == Kind.LIKED_GENRE} == {
        "Horror"
    }
    named = [pick for pick in picks if pick.reason.kind == Kind.LIKED_DIRECTOR]
    for pick in named:
        assert [pick.reason.person] == catalogue.directors[pick.film_id - 1]
        assert [pick.reason.person] in [catalogue.directors[film - 1] for film in liked]


def test_a_named_person_worked_on_both_films(model):
    catalogue = planted.catalogue()
    recommender = model.recommender_for(viewer(HORROR[:3] + COMEDY[:3]))
    picks = recommender.explain(HORROR[3:] + COMEDY[3:])
    named = [pick for pick in picks if pick.reason.person and pick.reason.film_ids]
    assert {pick.reason.kind for pick in named} == {Kind.DIRECTOR, Kind.CAST}
    for pick in named:
        credits = catalogue.directors if pick.reason.kind == Kind.DIRECTOR else catalogue.cast
        for film in (pick.film_id, *pick.reason.film_ids):
            assert pick.reason.person in credits[film - 1]


def test_someone_who_only_disliked_things_is_told_of_no_likes(model):
    recommender = model.recommender_for(viewer(disliked=HORROR[:5]))
    assert not any(pick.reason.film_ids for pick in recommender.explain(recommender.top(10)))


def test_the_bars_account_for_the_difference_between_two_scores(model):
    recommender = model.recommender_for(viewer(HORROR[:3], genres=("Horror",)))
    picks = recommender.explain([HORROR[5], COMEDY[5]])
    totals = [
        sum(share for _, share in recommender.breakdown(pick.film_id).signals) for pick in picks
    ]
    assert np.diff(totals) == pytest.approx(np.diff([pick.score for pick in picks]), abs=0.01)


def test_a_poor_fit_is_called_a_long_shot_whatever_speaks_for_it(model, monkeypatch):
    recommender = model.recommender_for(viewer([*HORROR[:8], COMEDY[0]]))
    poor = [pick for pick in recommender.explain(model.metadata.ids[80:]) if pick.score < -3]
    assert {pick.reason.kind for pick in poor} == {Kind.LONG_SHOT}
    cited = [pick.film_id for pick in recommender.explain(HORROR[8:]) if pick.reason.film_ids]
    monkeypatch.setattr(explaining, "POOR_ODDS", np.inf)
    assert {pick.reason.kind for pick in recommender.explain(cited)} == {Kind.LONG_SHOT}


def test_the_breakdown_gives_each_films_true_effect(model):
    film = HORROR[7]
    cause, effect = model.recommender_for(viewer(HORROR[:3])).breakdown(film).films[0]
    rest = [liked for liked in HORROR[:3] if liked != cause]
    fall = score(model, HORROR[:3], [], film) - score(model, rest, [], film)
    assert effect == pytest.approx(fall, abs=0.01)


@pytest.mark.parametrize(
    ("reason", "sentence"),
    [
        (Reason(Kind.LIKED, (1, 2)), "Because you liked Heat and {Casino}"),
        (Reason(Kind.GENRE, genre="Action"), "Because you like Action"),
        (Reason(Kind.DIRECTOR, (1,), person="Michael Mann"), "Directed by Michael Mann, like Heat"),
        (
            Reason(Kind.LIKED_AND_GENRE, (1,), genre="Action"),
            "Because you liked Heat, and you like Action",
        ),
    ],
)
def test_wording(reason, sentence):
    assert word(reason, {1: "Heat", 2: "{Casino}"}) == sentence


def test_every_kind_has_its_own_sentence():
    assert len({word(Reason(kind, (1,)), {1: "Heat"}) for kind in Kind}) == len(Kind)
