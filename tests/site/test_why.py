import pytest

from accounts.feedback import Tap
from recommender.engine.serving.reasons import Kind, Pick, Reason
from recommender.engine.serving.verdicts import Verdict
from recommender.web.why import Why
from tests.site.helpers import films_of, give, htmx, shown


@pytest.fixture
def liked(member, trained):
    films = films_of("Horror")[:3]
    give(member, Tap.LIKE, films)
    return {film.pk for film in films}


@pytest.fixture
def url(viewer, liked):
    return f"/films/{shown(viewer.get('/'))[0]}/why/"


def behind(client, url):
    return [card.id for card in client.get(url).context["why"].films]


def test_the_panel_shows_shares_of_the_whole_and_the_viewers_own_films(viewer, url, liked):
    response = viewer.get(url, headers=htmx("sheet"))
    bars = response.context["why"].bars
    assert sum(abs(bar.share) for bar in bars) == pytest.approx(100, abs=len(bars))
    assert response.text.count("<rect") == len(bars)
    assert "<html" not in response.text
    assert set() < set(behind(viewer, url)) <= liked


@pytest.mark.parametrize("verdict", Verdict)
def test_a_reason_is_only_a_point_in_favour_of_a_film_that_is_passed_over(verdict):
    why = Why(Pick(1, 0.0, 4.0, Reason(Kind.POPULAR)), [], [], verdict)
    assert why.verdict_detail
    assert why.is_reason_outweighed == (verdict in (Verdict.DETOUR, Verdict.POOR))


def test_a_poor_fit_says_so_and_leads_with_what_counts_against_it(viewer, member, liked):
    *disliked, unseen = films_of("Romance")[:9]
    give(member, Tap.DISLIKE, disliked)
    page = viewer.get(unseen.get_absolute_url()).text
    assert "Probably not for you" in page
    assert "For it" not in page.partition("Against it")[0]


def test_a_muted_film_stops_counting_until_history_brings_it_back(viewer, url):
    strongest = behind(viewer, url)[0]
    viewer.post(f"/films/{strongest}/tap/", {"tap": "mute", "layout": "mute"})
    assert strongest not in behind(viewer, url)
    assert strongest not in shown(viewer.get("/"))
    history = viewer.get("/history/?show=muted")
    assert shown(history) == [strongest]
    assert 'value="unmute"' in history.text
    viewer.post(f"/films/{strongest}/tap/", {"tap": "unmute"})
    assert behind(viewer, url)[0] == strongest


def test_another_member_sees_none_of_those_films(viewer, url, other_member):
    viewer.force_login(other_member)
    assert behind(viewer, url) == []


def test_a_rated_film_says_that_it_is_no_longer_picked(viewer, liked):
    assert "no longer picked" in viewer.get(f"/films/{min(liked)}/why/").text


def test_a_card_in_a_because_you_liked_row_keeps_its_reason(viewer, liked, other_member):
    home = viewer.get("/")
    row = home.context["rows"][1]
    card = row.cards[0]
    url = f"{card.url}why/?like={row.anchor_id}"
    assert f'href="{url}"' in home.text
    assert viewer.get(url).context["card"].reason == card.reason
    assert behind(viewer, url)[0] == row.anchor_id
    viewer.force_login(other_member)
    assert behind(viewer, url) == []


def test_every_card_of_every_row_keeps_its_reason(viewer, member, liked):
    give(member, Tap.WATCHLIST, films_of("Horror")[5:9])
    cards = [card for row in viewer.get("/").context["rows"] if row.anchor for card in row.cards]
    assert len(cards) > 10
    for card in cards:
        assert "Horror" in card.genres
        assert viewer.get(card.why_url).context["card"].reason == card.reason


def test_the_address_cannot_put_a_claim_in_a_reason(viewer, member, liked):
    def reason(film, like):
        return viewer.get(f"/films/{film.pk}/why/", {"like": like}).context["card"].reason

    anchor, muted, _, alike, *_ = films_of("Horror")
    give(member, Tap.MUTE, [muted])
    assert reason(alike, anchor.pk) == f"In the vein of {anchor.title}"
    for claim in (muted.pk, alike.pk, "", "x", "9" * 5000):
        assert "In the vein" not in reason(alike, claim)
    for comedy in films_of("Comedy")[:5]:
        assert reason(comedy, anchor.pk) == reason(comedy, "")


def test_sharing_a_genre_is_not_enough_for_the_claim(viewer, liked):
    for film in films_of("Comedy") + films_of("Horror"):
        film.genres = [*film.genres, "Musical"]
        film.save()
    page = viewer.get(f"/films/{films_of('Comedy')[-1].pk}/why/", {"like": min(liked)})
    assert "In the vein" not in page.text
