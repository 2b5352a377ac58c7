from dataclasses import replace

import numpy as np

from recommender.engine.serving.reasons import Kind
from recommender.serving.wording import evidence
from tests.engine.planted import ids_of, viewer

HORROR = ids_of("Horror")


def reasons(model, person):
    return model.recommender_for(person).explain(HORROR[16:])


def test_the_default_recipe_cites_the_criterion_that_drives_a_viewers_stars(trained):
    model, _ = trained("default")
    stars = np.tile([5.0, 3.0], 8)
    plain = replace(viewer(HORROR[:16]), stars=stars)
    criteria = np.full((16, 4), 4.0)
    criteria[:, 3] = stars
    cited = [
        pick
        for pick in reasons(model, replace(plain, criteria=criteria))
        if pick.reason.kind == Kind.CRITERION
    ]
    # Films in odd rows, which have even ids, are the ones with fine visuals.
    assert {(evidence(pick.reason)["criterion"], pick.film_id % 2) for pick in cited} == {
        ("visuals", 0)
    }
    assert all(pick.reason.criterion is None for pick in reasons(model, plain))
