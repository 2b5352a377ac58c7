from accounts.feedback import Tap
from catalog.models import CommunitySet, Film
from recommender.models import Explanation, TrainingRun
from recommender.serving import explanation_log, live
from recommender.serving.personaliser import Personaliser
from tests.site.helpers import films_of, give, queries_for, shown
from tests.world import GENRES


def prefer(member, *genres):
    member.genres = list(genres)
    member.save()


def test_a_guest_gets_search_and_well_known_films_but_no_members_buttons(client, catalogue):
    response = client.get("/")
    most_rated = Film.objects.order_by("-rating_count").values_list("pk", flat=True)[:5]
    assert set(most_rated) & set(shown(response)[:5])
    assert 'role="search"' in response.text
    assert "/tap/" not in response.text


def test_an_empty_catalogue_is_explained_to_guests_and_members(client, member):
    assert "The catalogue is empty" in client.get("/").text
    client.force_login(member)
    assert "The catalogue is empty" in client.get("/").text


def test_someone_who_has_ruled_everything_out_is_told_so(viewer):
    viewer.post("/genres/never/", {"genres": list(GENRES)})
    page = viewer.get("/").text
    assert "Nothing to pick from" in page
    assert "everyone’s favourites" not in page


def test_the_footer_credits_the_community_set(client, catalogue):
    CommunitySet.objects.update(credit="Ratings by the <Film Club>")
    assert "Ratings by the &lt;Film Club&gt;" in client.get("/").text


def test_rows_run_from_top_picks_to_the_watchlist_without_a_film_twice(viewer, member, trained):
    prefer(member, "Comedy", "Horror")
    liked, *saved = films_of("Action")[:3]
    give(member, Tap.LIKE, [liked])
    give(member, Tap.WATCHLIST, saved)
    response = viewer.get("/")
    top, because, comedy, horror, watchlist = response.context["rows"]
    assert top.place == "top picks"
    assert because.anchor.title == liked.title
    assert [card.genres for card in comedy.cards] == [["Comedy"]] * 10
    assert [card.genres for card in horror.cards] == [["Horror"]] * 10
    assert watchlist.film_ids == [film.pk for film in reversed(saved)]
    assert len(shown(response)) == len(set(shown(response)))


def test_every_card_has_stars_and_a_reason_and_is_logged(viewer, member, trained):
    give(member, Tap.LIKE, films_of("Horror")[:3])
    response = viewer.get("/")
    cards = [card for row in response.context["rows"] for card in row.cards]
    assert response.text.count("</b> for you") == response.text.count('"reason"') == len(cards)
    explanation_log.flush()
    logged = Explanation.objects.filter(member=member, run_id=trained.pk)
    assert set(logged.values_list("film", "wording")) == {(c.id, c.reason) for c in cards}


def test_someone_who_chose_only_horror_gets_mostly_horror(viewer, member, trained):
    prefer(member, "Horror")
    top = viewer.get("/").context["rows"][0].cards
    assert sum(card.genres == ["Horror"] for card in top) > len(top) / 2


def test_rated_seen_and_dismissed_films_leave_on_the_next_request(viewer, trained):
    taps = ["like", "dislike", "seen", "dismiss"]
    tapped = shown(viewer.get("/"))[: len(taps)]
    for film_id, tap in zip(tapped, taps, strict=True):
        viewer.post(f"/films/{film_id}/tap/", {"tap": tap})
    assert not set(tapped) & set(shown(viewer.get("/")))


def test_a_film_deleted_since_training_leaves_no_hole(viewer, trained):
    before = shown(viewer.get("/"))
    Film.objects.filter(pk=before[0]).delete()
    assert len(shown(viewer.get("/"))) == len(before)


def test_someone_elses_taps_do_not_show(viewer, other_member):
    before = shown(viewer.get("/"))
    give(other_member, Tap.DISMISS, Film.objects.filter(pk__in=before))
    assert shown(viewer.get("/")) == before


def test_more_rows_take_no_more_queries(viewer, member, trained):
    give(member, Tap.LIKE, films_of("Horror")[:1])
    few = queries_for(viewer, "/")
    prefer(member, *GENRES)
    give(member, Tap.LIKE, films_of("Comedy")[:10])
    give(member, Tap.WATCHLIST, films_of("Drama")[:10])
    assert queries_for(viewer, "/") <= few


def test_a_banner_follows_the_first_training(client, catalogue):
    run = TrainingRun.objects.create(stage="Fitting factors", progress=0.4)
    assert "Fitting factors" in client.get("/").text
    assert 'value="0.40"' in client.get("/training/").text
    run.delete()
    assert not client.get("/training/").text.strip()


def test_the_banner_ends_by_offering_the_new_picks(client, trained):
    assert 'id="training"' not in client.get("/").text
    last = client.get("/training/").text
    assert "See the new picks" in last
    assert "hx-trigger" not in last


def test_the_banner_waits_while_a_web_process_loads_the_new_model(client, trained, monkeypatch):
    monkeypatch.setattr(live, "_following", True)
    monkeypatch.setattr(live, "_current", None)
    assert "hx-trigger" in client.get("/training/").text


def test_a_reason_gives_the_year_of_a_film_whose_namesake_was_watched_too(viewer, member, trained):
    liked, namesake = films_of("Horror")[0], films_of("Action")[0]
    give(member, Tap.LIKE, [liked])
    namesake.title = liked.title
    namesake.save()
    assert f"In the vein of {liked.title}</p>" in viewer.get("/").text
    give(member, Tap.SEEN, [namesake])
    assert f"In the vein of {liked.title} ({liked.year})</p>" in viewer.get("/").text


def test_a_reason_gives_the_year_of_a_film_with_the_picks_own_title(viewer, member, trained):
    liked, remake = films_of("Horror")[:2]
    give(member, Tap.LIKE, [liked])
    remake.title = liked.title
    remake.save()
    card = viewer.get(f"/films/{remake.pk}/why/", {"like": liked.pk}).context["card"]
    assert card.reason == f"In the vein of {liked.title} ({liked.year})"


def test_no_row_offers_a_film_that_its_sheet_advises_against(viewer, member, trained):
    prefer(member, "Romance")
    give(member, Tap.LIKE, films_of("Horror")[:6])
    give(member, Tap.DISLIKE, films_of("Romance")[:12])
    offered = shown(viewer.get("/"))
    assert len(offered) >= 13
    for film_id in offered:
        assert "Probably not for you" not in viewer.get(f"/films/{film_id}/why/").text


def test_new_films_have_a_row_of_their_own_in_order_of_taste(viewer, member, trained):
    give(member, Tap.LIKE, films_of("Horror")[:3])
    assert "arrivals" not in viewer.get("/").text
    horror, comedy, banned, dismissed = (
        Film.objects.create(title=f"New {number}", year=2030, genres=[genre])
        for number, genre in enumerate(["Horror", "Comedy", "Drama", "Horror"])
    )
    viewer.post("/genres/never/", {"genres": banned.genres})
    give(member, Tap.DISMISS, [dismissed])
    response = viewer.get("/")
    assert "New <em>arrivals</em>" in response.text
    assert response.context["rows"][-1].film_ids == [horror.pk, comedy.pk]


def test_a_film_newer_than_the_ratings_keeps_its_row_once_the_model_knows_it(
    viewer, member, trained
):
    *liked, old, new = films_of("Horror")
    give(member, Tap.LIKE, liked[:3])
    Film.objects.filter(pk__in=[old.pk, new.pk]).update(rating_count=0, year=1950)
    new.year, new.rating_count = 2030, 0
    new.save()
    assert Personaliser(member).arrivals(10, []) == [new.pk]
