"""What the explanation log makes of taps on the pages."""

import re
from dataclasses import replace

import pytest

from jobs.models import State
from recommender.models import Explanation, TrainingRun
from recommender.serving import explanation_log
from recommender.serving.live import live_model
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


@pytest.mark.parametrize("page", ["/browse/", "/films/{}/"], ids=["card", "film page"])
def test_taps_in_an_old_tab_go_to_the_model_that_drew_it(viewer, film, monkeypatch, page):
    def fields_on_page():
        text = viewer.get(page.format(film.pk)).text
        form = re.search(rf'action="/films/{film.pk}/tap/".*?</form>', text, re.DOTALL)[0]
        return dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))

    def outcomes_after(**form):
        viewer.post(f"/films/{film.pk}/tap/", form)
        explanation_log.flush()
        return set(Explanation.objects.filter(film=film).values_list("run", "outcome"))

    old_tab = fields_on_page()
    newer = replace(live_model(), run_id=TrainingRun.objects.create(state=State.DONE).pk)
    monkeypatch.setattr("recommender.serving.personaliser.live_model", lambda: newer)
    new_tab = fields_on_page()
    assert outcomes_after(tap="like", **old_tab) == {(None, "like"), (newer.run_id, "")}
    assert outcomes_after(tap="unlike") == {(None, "undo"), (newer.run_id, "")}
    assert outcomes_after(tap="seen", **new_tab) == {(None, "undo"), (newer.run_id, "seen")}
    answer = viewer.post(f"/films/{film.pk}/tap/", {"tap": "like", **old_tab}, headers=htmx())
    assert 'name="run" value="0"' in answer.text  # for the card's next tap
