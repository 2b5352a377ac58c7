import numpy as np

from accounts.models import Opinion
from catalog.models import Film
from recommender.engine_inputs import training_data, viewer_of


def test_without_criteria_scores_the_engine_is_given_none(catalogue, member):
    Opinion.objects.create(member=member, film=Film.objects.first(), stars=4)

    assert viewer_of(member).criteria is None
    assert training_data().criteria is None


def test_criteria_scores_reach_serving_and_training_beside_their_film(catalogue, member):
    plain, scored, muted = Film.objects.order_by("pk")[:3]
    Opinion.objects.create(member=member, film=plain, stars=2)
    Opinion.objects.create(member=member, film=scored, stars=4, story=4.5, visuals=1)
    Opinion.objects.create(member=member, film=muted, stars=5, action=5, muted=True)

    data = training_data()

    assert np.isfinite(data.criteria).sum() == 2
    for viewer in (viewer_of(member), data.viewer(data.public.argmin())):
        by_film = dict(zip(viewer.film_ids.tolist(), viewer.criteria.tolist(), strict=True))
        np.testing.assert_equal(
            by_film, {plain.pk: [np.nan] * 4, scored.pk: [4.5, np.nan, np.nan, 1]}
        )
