"""The lists, the taste page, the engine's history and training agree on what an opinion means."""

from itertools import product

from accounts import opinions
from accounts.feedback import HALF_STARS, Feedback, Tap, agree
from accounts.models.opinions import WATCHED
from catalog.models import Film
from catalog.snapshot import catalogue_snapshot
from recommender.engine.data import scale
from recommender.engine_inputs import training_data, viewer_of
from recommender.web.own_lists import HISTORY
from recommender.web.taste.watched import watched_films
from tests.site.helpers import htmx, shown


def test_liked_means_a_like_or_four_stars_everywhere(member, catalogue):
    pairs = [pair for pair in product((-1, 0, 1), (None, *HALF_STARS)) if agree(*pair)]
    given = dict(zip(Film.objects.values_list("pk", flat=True), pairs, strict=False))
    for film_id, (thumb, stars) in given.items():
        opinions.change(member, film_id, {"thumb": thumb, "stars": stars})
    liked = {pk for pk, (thumb, stars) in given.items() if thumb > 0 or (stars or 0) >= 4}
    disliked = {pk for pk, (thumb, stars) in given.items() if thumb < 0 or (stars or 5) <= 2.5}

    def tab(name):
        return set(member.opinions.filter(HISTORY[name].condition).values_list("film", flat=True))

    viewer, watched, data = (
        viewer_of(member),
        watched_films(member, catalogue_snapshot()),
        training_data(),
    )
    assert tab("liked") == set(viewer.film_ids[viewer.stars >= scale.LIKED]) == liked
    assert tab("disliked") == set(viewer.film_ids[viewer.stars <= scale.DUD]) == disliked
    assert set(watched.film_ids[watched.liked]) == liked
    assert sorted(data.stars[data.viewers == 0]) == sorted(viewer.stars)  # members come first


def test_the_database_and_the_value_agree_on_what_is_watched(member, catalogue):
    flags = {"thumb": -1, "seen": True, "watchlist": True, "dismissed": True, "muted": True}
    fields = dict.fromkeys(opinions.FEEDBACK_FIELDS, 3) | flags
    for film, (name, value) in zip(Film.objects.all(), fields.items(), strict=False):
        member.opinions.create(film=film, **{name: value})
        is_watched = member.opinions.filter(WATCHED, film=film).exists()
        assert is_watched == Feedback(**{name: value}).is_watched, name


def test_a_scored_film_is_no_pick_until_its_last_score_is_cleared(viewer, member):
    pick = shown(viewer.get("/"))[0]
    for tap in (Tap.LIKE, {"story": 4}, Tap.UNLIKE):
        opinions.change(member, pick, tap)
    assert pick not in shown(viewer.get("/"))
    assert "Scored" in viewer.get("/history/").text
    viewer.post(f"/films/{pick}/tap/", {"score": "story 0"}, headers=htmx())
    assert pick in shown(viewer.get("/"))


def test_clearing_the_only_score_leaves_nothing(viewer, member, film):
    for score in ("story 4", "story 0"):
        viewer.post(f"/films/{film.pk}/tap/", {"score": score})
    assert not member.opinions.exists()
