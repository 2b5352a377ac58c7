"""What the explanation log makes of taps on the pages."""

import pytest

from recommender.models import Explanation
from recommender.serving import explanation_log
from tests.site.helpers import htmx, shown


@pytest.mark.parametrize(
    ("taps", "outcome"),
    [
        (["like", "seen"], "like"),
        (["like", "watchlist", "mute"], "like"),
        (["like", "seen", "Undo"], "like"),
        (["like", "dislike", "Undo"], "like"),
        (["like", "4.5", "unrate"], "like"),
        (["like", "3.5"], "like"),
        (["like", "2"], "2 stars"),
        (["4", "seen"], "4 stars"),
        (["seen", "like", "unlike"], "seen"),
        (["like", "Undo"], "undo"),
        (["unlike"], ""),
    ],
)
def test_the_log_says_where_the_taps_left_the_film(viewer, taps, outcome):
    film_id, answer = shown(viewer.get("/"))[0], None
    for tap in taps:
        if tap == "Undo":
            action, data = "undo", {"token": answer.context["undo"].split()[-1]}
        else:
            action, data = "tap", {"tap" if tap.isalpha() else "stars": tap}
        answer = viewer.post(f"/films/{film_id}/{action}/", data, headers=htmx())
        assert answer.status_code == 200
    explanation_log.flush()
    assert Explanation.objects.get(film=film_id).outcome == outcome
