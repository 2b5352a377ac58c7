from accounts.feedback import Tap
from tests.site.helpers import films_of, give, queries_for, shown


def test_each_tab_lists_its_own_kind_of_opinion(viewer):
    taps = [{"tap": tap} for tap in ("like", "dislike", "seen", "dismiss", "watchlist")]
    ids = [film.pk for film in films_of("Drama")[:6]]
    for film_id, data in zip(ids, [*taps, {"stars": "4"}], strict=True):
        viewer.post(f"/films/{film_id}/tap/", data)
    liked, disliked, seen, dismissed, _, starred = ids
    expected = {
        "": [starred, dismissed, seen, disliked, liked],
        "liked": [starred, liked],
        "disliked": [disliked],
        "starred": [starred],
        "seen": [seen],
        "dismissed": [dismissed],
        "muted": [],
    }
    assert {tab: shown(viewer.get("/history/", {"show": tab})) for tab in expected} == expected


def test_someone_elses_history_stays_theirs(viewer, other_member, film):
    give(other_member, Tap.LIKE, [film])
    assert "Nothing here yet" in viewer.get("/history/").text


def test_an_unknown_tab_is_not_found(viewer):
    assert viewer.get("/history/?show=adored").status_code == 404


def test_more_films_take_no_more_queries(viewer, member, film):
    give(member, Tap.LIKE, [film])
    few = queries_for(viewer, "/history/")
    give(member, Tap.LIKE, films_of("Comedy"))
    assert queries_for(viewer, "/history/") == few
