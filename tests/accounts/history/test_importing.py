import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import opinions, timelines
from accounts.feedback import Feedback, Tap
from accounts.history import applying, files, rematching, uploads
from accounts.history.entries import Unreadable
from accounts.models import HistoryImport, ImportedFilm, Rematch
from catalog import signals
from catalog.merging import merge_films
from catalog.models import Film
from tests.accounts.history.helpers import IMDB, PLAIN, RATINGS, opinions_of, stars_of, zipped
from tests.site.helpers import feedback_on, htmx

HEAT = RATINGS + "2020-01-01,Heat,1995,u,4\n"
HEAT_LATER = RATINGS + "2022-01-01,Heat,1995,u,2\n"
EMMA = RATINGS + "2020-01-01,Emma,1996,u,3\n"
DUNE = RATINGS + "2022-01-01,Dune,2021,u,5\n"


def statuses(job):
    return {str(row): row.status for row in job.films.all()}


def tap(member, film, which):
    return opinions.change(member, film.pk, which)


def page_of(client, job):
    return " ".join(client.get(job.get_absolute_url()).text.split())


def choose(client, job, answer):
    return client.post(f"{job.get_absolute_url()}choose/{job.films.get().pk}/", {"film": answer})


def undo(client, job):
    return client.post(f"{job.get_absolute_url()}undo/", follow=True)


def grow(**film):
    Film.objects.create(**film)
    signals.catalogue_grew.send(None)
    rematching.catch_up()


def test_an_upload_is_queued_and_its_page_follows_the_job(client, member, films):
    client.force_login(member)
    upload = SimpleUploadedFile("ratings.csv", HEAT.encode())
    page = client.post("/account/import/", {"file": upload}, follow=True)
    assert "Waiting to start" in page.text and not member.opinions.exists()
    HistoryImport.objects.update(state="done")
    polled = client.get(page.request["PATH_INFO"], headers={"HX-Request": "true"})
    assert polled["HX-Refresh"] == "true"


def test_the_result_shows_each_outcome_and_the_file_is_not_kept(bring, client):
    rows = "2020-01-01,Emma,1996,u,3\n2022-01-01,<b>Dune,2021,u,5\n2020-01-01,Fargo,1996,u,9\n"
    job = bring(HEAT + rows)
    pages = {status: f"{job.get_absolute_url()}?show={status}" for status in statuses(job).values()}
    assert "Heat" in client.get(pages["matched"]).text
    assert "None of these" in client.get(pages["choice"]).text
    assert "&lt;b&gt;Dune" in client.get(pages["waiting"]).text
    assert "Line 5 of ratings.csv" in client.get(pages["skipped"]).text
    assert bytes(job.upload) == b""


def test_the_result_page_makes_no_more_queries_for_more_films(bring, client):
    counts = []
    for job in (bring(HEAT), bring(HEAT + "2020-01-01,Fargo,1996,u,4\n2020-01-01,Amelie,2001,u,4")):
        with CaptureQueriesContext(connection) as queries:
            client.get(job.get_absolute_url())
        counts.append(len(queries))
    assert counts[1] <= counts[0]


def test_an_unknown_file_fails_with_the_cause_and_is_not_kept(bring, client):
    job = bring("name,price\ntea,2\n")
    assert "not an export from Letterboxd" in client.get(job.get_absolute_url()).text
    assert bytes(job.upload) == b""


def test_an_oversized_file_is_refused_before_any_job_is_made(client, member, monkeypatch):
    client.force_login(member)
    monkeypatch.setattr(files, "LARGEST_FILE", files.MEGABYTE)
    upload = SimpleUploadedFile("big.csv", b"x" * (files.MEGABYTE + 1))
    assert "The file is larger than 1 MB" in client.post("/account/import/", {"file": upload}).text
    assert not HistoryImport.objects.exists()


def test_ids_outrank_titles_and_a_series_is_never_the_film_of_its_name(bring):
    rows = [
        "tt0113277,8,2020-01-01,Heat - La sfida,,Film,1995",
        "tt0211915,8,2020-01-01,Il favoloso mondo,Amélie,Film,2001",
        "tt7777777,8,2020-01-01,Dune,,Film,1984",
        "tt2802850,8,2020-01-01,Fargo,,Serie TV,1996",
    ]
    assert statuses(bring(IMDB + "\n".join(rows))) == {
        "Heat - La sfida (1995)": "matched",
        "Il favoloso mondo (2001)": "matched",
        "Dune (1984)": "waiting",
        "Fargo (1996)": "skipped",
    }


def test_a_film_that_another_row_fits_better_is_only_offered(bring, member):
    job = bring(HEAT + "2021-01-01,Heat,1996,u,1\n")
    assert statuses(job) == {"Heat (1995)": "matched", "Heat (1996)": "choice"}
    grow(title="Unrelated")
    assert stars_of(member) == {"Heat": 4}


def test_the_same_history_replaces_its_earlier_import_whatever_it_is_called(bring, client, member):
    first = bring(HEAT + DUNE.removeprefix(RATINGS))
    before = opinions_of(member)
    job = bring(zipped({"ratings.csv": DUNE + HEAT.removeprefix(RATINGS)}), "again.zip")
    assert opinions_of(member) == before
    assert "Nothing new" in page_of(client, job) and "imported again" in page_of(client, job)
    assert (HistoryImport.objects.get(), ImportedFilm.objects.count()) == (job, 2)
    assert "undone, or replaced" in client.get(first.get_absolute_url()).text
    undo(client, job)
    assert not member.opinions.exists()


@pytest.mark.parametrize("since", ["", "2023-01-01,Dune,2021,u,5\n"], ids=["same", "newer"])
def test_importing_again_restores_what_was_cleared_and_leaves_a_later_verdict(
    bring, client, member, films, since
):
    content = HEAT + "2020-01-01,Fargo,1996,u,4\n2020-01-01,Amelie,2001,u,4\n"
    first = bring(content)
    tap(member, films["fargo"], vars(Feedback()))
    tap(member, films["heat"], Tap.UNRATE)
    tap(member, films["amelie"], {"stars": 1})
    assert "Not in your history: 4 out of 5" in page_of(client, first)
    job = bring(content + since)
    assert stars_of(member) == {"Heat": 4, "Fargo": 4, "Amelie": 1}
    assert "It restored 2 films" in page_of(client, job)


def test_importing_again_keeps_its_place_among_imports_of_the_same_date(bring, member):
    for content in (HEAT, HEAT.replace(",4", ",2"), HEAT):
        bring(content)
        assert stars_of(member) == {"Heat": 4}


def test_a_dated_rating_outranks_an_undated_one_that_was_imported_first(bring, member):
    bring(RATINGS + ",Heat,1995,u,1\n"), bring(HEAT)
    assert stars_of(member) == {"Heat": 4}


def test_a_like_and_three_imported_stars_are_both_kept(bring, member, films):
    tap(member, films["heat"], Tap.LIKE)
    ratings = RATINGS + "2020-01-01,Heat,1995,u,3\n2020-01-01,Fargo,1996,u,3\n"
    bring(zipped({"ratings.csv": ratings, "likes/films.csv": PLAIN + "2020-01-01,Fargo,1996,u"}))
    assert list(member.opinions.values_list("thumb", "stars")) == [(1, 3), (1, 3)]


def test_the_result_says_what_was_not_kept_and_shows_no_such_stars(bring, client, member, films):
    tap(member, films["heat"], Tap.LIKE)
    ratings = RATINGS + "2020-01-01,Fargo,1996,u,2\n2020-01-01,Heat,1995,u,1.5\n"
    likes = PLAIN + "2020-01-01,Fargo,1996,u"
    page = page_of(client, bring(zipped({"ratings.csv": ratings, "likes/films.csv": likes})))
    assert stars_of(member) == {"Heat": None, "Fargo": 2}
    assert "<b>2.0</b>" in page and "<b>1.5</b>" not in page
    first = page.index("Not kept: 1.5 out of 5. Your history has something newer: Liked.")
    assert first < page.index("The like was not kept: it contradicts 2 out of 5.")
    assert "For 1 film, your history had something newer" in page


def test_a_later_rating_replaces_an_earlier_one_in_either_order_of_import(bring, member, client):
    first, second = bring(HEAT), bring(HEAT_LATER)
    assert stars_of(member) == {"Heat": 2}
    undo(client, first), undo(client, second)
    assert not member.opinions.exists()
    bring(HEAT_LATER), bring(HEAT)
    assert stars_of(member) == {"Heat": 2}


def test_a_newer_opinion_stands_and_the_import_only_fills_its_gaps(bring, member, films):
    tap(member, films["heat"], Tap.DISLIKE)
    tap(member, films["fargo"], Tap.LIKE)
    bring(HEAT + "2020-01-01,Fargo,1996,u,4\n")
    bring(PLAIN + "2020-01-01,Fargo,1996,u\n", "watchlist.csv")
    assert feedback_on(member, films["heat"].pk) == Feedback(thumb=-1, seen=True)
    assert feedback_on(member, films["fargo"].pk) == Feedback(thumb=1, stars=4, seen=True)


def test_undoing_restores_opinions_exactly_but_leaves_later_changes(bring, client, member, films):
    tap(member, films["heat"], Tap.WATCHLIST)
    before = opinions_of(member)
    rows = "2020-01-01,Fargo,1996,u,4\n2020-01-01,Amelie,2001,u,4\n2022-01-01,Dune,2021,u,5\n"
    job = bring(HEAT + rows)
    tap(member, films["fargo"], {"stars": 1})
    assert "keep 2 of its films" in undo(client, job).text
    after = opinions_of(member)
    assert after.pop(films["fargo"].pk).stars == 1
    assert after == before
    assert not list(rematching.wanted_films())


def test_a_choice_is_applied_remembered_changed_and_undone(bring, client, member, films):
    job = bring(EMMA)
    for garbled in (10**9, 10**30, "", "²"):
        assert choose(client, job, garbled).status_code == 400
    choose(client, job, films["other emma"].pk)
    assert list(opinions_of(member)) == [films["other emma"].pk]
    later = bring(EMMA.replace("2020", "2021"))
    assert statuses(later) == {"Emma (1996)": "matched"}
    choose(client, job, films["emma"].pk)
    assert list(opinions_of(member)) == [films["emma"].pk]
    undo(client, job), undo(client, later)
    assert not member.opinions.exists()
    assert "already been undone" in undo(client, job).text


def test_a_wrong_match_is_moved_by_a_search_and_the_members_taps_stay(bring, client, member, films):
    job = bring(HEAT)
    tap(member, films["heat"], Tap.LIKE)
    address = f"{job.get_absolute_url()}choose/{job.films.get().pk}/"
    assert address in page_of(client, job)
    assert f'value="{films["fargo"].pk}"' in client.get(address, {"q": "fargo"}).text
    assert choose(client, job, films["fargo"].pk).url == address
    assert feedback_on(member, films["heat"].pk) == Feedback(thumb=1)
    bring(HEAT_LATER)
    assert stars_of(member) == {"Heat": None, "Fargo": 2}


def test_a_match_by_id_that_was_declined_does_not_come_back(bring, client, member):
    content = IMDB + "tt0113277,8,2020-01-01,Heat,,,1995\n"
    choose(client, bring(content), "none")
    grow(title="Unrelated")
    assert statuses(bring(content)) == {"Heat (1995)": "waiting"}
    assert not member.opinions.exists()


def test_namesakes_are_offered_with_what_tells_them_apart(bring, client, films):
    Film.objects.filter(pk=films["emma"].pk).update(cast=["Ada Lane"], runtime=121, imdb_id=7)
    page = page_of(client, bring(EMMA))
    for telling in ("With Ada Lane", "121 min", "tt0000007", films["emma"].get_absolute_url()):
        assert telling in page


def test_two_rows_of_one_name_link_to_their_own_pages_and_are_answered_apart(
    bring, client, member, films
):
    addresses = {"emma": "https://boxd.it/a", "other emma": "javascript:alert(1)"}
    rows = [f"2020-01-01,Emma,1996,{each},{n + 1}\n" for n, each in enumerate(addresses.values())]
    job = bring(RATINGS + "".join(rows))
    page = page_of(client, job)
    assert 'href="https://boxd.it/a"' in page and "javascript:" not in page
    for row, key in zip(job.films.all(), addresses, strict=True):
        client.post(f"{job.get_absolute_url()}choose/{row.pk}/", {"film": films[key].pk})
    assert [feedback_on(member, films[key].pk).stars for key in addresses] == [1, 2]


def test_the_result_shows_what_could_not_be_read_of_a_film_that_was_kept(bring, client, member):
    job = bring(RATINGS + "someday,Heat,1995,u,4\n")
    assert stars_of(member) == {"Heat": 4}
    assert "someday" in job.films.get().reason and "someday" in page_of(client, job)


def test_answering_a_page_of_choices_skips_none_on_the_next(bring, client, films, monkeypatch):
    monkeypatch.setattr("accounts.views.imports.PAGE_LENGTH", 1)
    Film.objects.create(title="Fargo", year=1996)
    job = bring(EMMA + "2020-01-01,Fargo,1996,u,3\n")
    first = job.films.first().pk
    onward = f"?show=choice&amp;after={first}"
    assert onward in page_of(client, job)
    client.post(f"{job.get_absolute_url()}choose/{first}/", {"film": "none"}, headers=htmx())
    assert (
        "Which film is Fargo"
        in client.get(job.get_absolute_url() + onward.replace("amp;", "")).text
    )


def test_films_that_were_declined_are_not_offered_again(bring, client, member):
    job = bring(EMMA)
    choose(client, job, "none")
    grow(title="Unrelated")
    assert statuses(job) == {"Emma (1996)": "waiting"}
    grow(title="Emma", year=1996, runtime=107)
    assert member.opinions.get().film.runtime == 107


def test_a_missing_film_is_wanted_and_matches_once_the_catalogue_has_it(bring, member):
    job = bring(DUNE)
    assert [film for _, films in signals.wanted_films.send(None) for film in films] == [
        ("Dune", 2021, None, None)
    ]
    signals.catalogue_grew.send(None), signals.catalogue_grew.send(None)
    assert Rematch.objects.count() == 1
    grow(title="Dune", year=2021)
    assert statuses(job) == {"Dune (2021)": "matched"}
    assert member.opinions.get().rated_at.year == 2022


def test_an_import_belongs_to_its_member_alone(bring, client, other_member, films):
    job = bring(EMMA)
    client.force_login(other_member)
    assert client.get(job.get_absolute_url()).status_code == 404
    assert choose(client, job, films["emma"].pk).status_code == 404
    undo(client, job)
    assert HistoryImport.objects.get() == job


def test_undoing_an_old_export_leaves_what_a_newer_one_also_lists(bring, client, member):
    old = bring(HEAT + "2020-01-01,Amelie,2001,u,3\n")
    new = bring(HEAT + "2021-01-01,Fargo,1996,u,5\n")
    undo(client, old)
    assert stars_of(member) == {"Heat": 4, "Fargo": 5}
    undo(client, new)
    assert not member.opinions.exists()


def test_a_tap_that_was_undone_is_no_later_change(bring, client, member, films):
    job = bring(HEAT)
    opinions.undo(member, films["heat"].pk, tap(member, films["heat"], Tap.DISLIKE).edit_id)
    undo(client, job)
    assert not member.opinions.exists()


def test_a_choice_follows_its_films_into_a_merge(bring, client, member, films):
    job, kept = bring(EMMA), Film.objects.create(title="Jane Austen's Emma")
    for key in ("emma", "other emma"):
        merge_films(duplicate_id=films[key].pk, kept_id=kept.pk)
    assert job.films.get().offered == [kept.pk]
    choose(client, job, kept.pk)
    assert stars_of(member) == {kept.title: 3}


def test_undoing_beneath_a_later_import_makes_no_query_for_each_film(bring, client, member):
    Film.objects.bulk_create(Film(title=f"Reel {n}", year=2000, imdb_id=n) for n in range(1, 41))

    def all_rated(mark, day):
        return bring(IMDB + "".join(f"tt{n},{mark},{day},,,,\n" for n in range(1, 41)))

    old, new = all_rated(8, "2020-01-01"), all_rated(4, "2021-01-01")
    with CaptureQueriesContext(connection) as queries:
        applying.undo(old)
    assert len(queries) < 25
    assert list(stars_of(member).values()) == [2] * 40
    undo(client, new)
    assert not member.opinions.exists()


def test_two_names_for_one_film_are_combined_across_batches(bring, client, member, monkeypatch):
    monkeypatch.setattr(timelines, "BATCH", 1)
    job = bring(IMDB + "tt0113277,8,2020-01-01,Heat,,,\ntt0113277,4,2021-01-01,La sfida,,,\n")
    assert stars_of(member) == {"Heat": 2}
    undo(client, job)
    assert not member.opinions.exists()


def test_a_tap_that_agrees_with_an_import_outlasts_it(bring, client, member, films):
    job = bring(HEAT)
    tap(member, films["heat"], {"stars": 4})
    undo(client, job)
    assert feedback_on(member, films["heat"].pk) == Feedback(stars=4)


def test_undoing_after_a_merge_of_films_leaves_the_members_own_rating(bring, client, member, films):
    job, kept = bring(HEAT), Film.objects.create(title="La sfida")
    member.opinions.create(film=kept, stars=4)
    merge_films(duplicate_id=films["heat"].pk, kept_id=kept.pk)
    assert feedback_on(member, kept.pk) == Feedback(stars=4, seen=True)
    undo(client, job)
    assert feedback_on(member, kept.pk) == Feedback(stars=4)


def test_a_rating_that_was_cleared_on_a_twin_leaves_the_imported_one_as_it_was(
    bring, client, member, films
):
    job, twin = bring(HEAT), Film.objects.create(title="La sfida")
    tap(member, twin, {"stars": 2}), tap(member, twin, Tap.UNRATE)
    merge_films(duplicate_id=twin.pk, kept_id=films["heat"].pk)
    assert stars_of(member) == {"Heat": 4}
    undo(client, job)
    assert not member.opinions.exists()


def test_undoing_a_tap_after_an_import_leaves_what_the_import_gives(bring, member, films):
    slip = tap(member, films["heat"], Tap.DISLIKE)
    bring(HEAT)
    opinions.undo(member, films["heat"].pk, slip.edit_id)
    assert feedback_on(member, films["heat"].pk) == Feedback(stars=4, seen=True)


@pytest.mark.parametrize(("limit", "value"), [("MOST_KEPT", 1), ("LARGEST_IN_ALL", 400)])
def test_a_members_imports_are_limited_in_all(bring, client, member, monkeypatch, limit, value):
    monkeypatch.setattr(uploads, limit, value)
    bring(HEAT)
    kept, refused = bring(HEAT), bring(HEAT_LATER)
    assert not kept.error and "Undo an old one to make room" in refused.error
    assert (stars_of(member), bytes(refused.upload), refused.films.count()) == ({"Heat": 4}, b"", 0)
    undo(client, kept)
    assert not bring(HEAT_LATER).error


@pytest.mark.django_db(transaction=True)
def test_uploads_at_once_cannot_pass_the_limit(member):
    together = threading.Barrier(8)

    def upload(_):
        together.wait()
        try:
            return bool(uploads.new_import(member, "ratings.csv", HEAT.encode()))
        except Unreadable:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(upload, range(8))) == HistoryImport.objects.count() == 5


@pytest.mark.parametrize("since", ["", "Dune,2021,5,,,\n"], ids=["same", "newer"])
@pytest.mark.parametrize(
    ("flag", "marks", "clear"),
    [("watchlist", "1,", Tap.UNWATCHLIST), ("dismissed", ",1", Tap.UNDISMISS)],
)
def test_importing_again_restores_a_watched_films_flag_unless_a_later_viewing_cleared_it(
    bring, member, films, since, flag, marks, clear
):
    content = "title,year,stars,seen,watchlist,dismissed\n"
    content += f"Heat,1995,4,1,{marks}\nFargo,1996,4,1,{marks}\nAmelie,2001,4,1,{marks}\n"
    bring(content)
    for key, taps in {"heat": [clear], "fargo": [Tap.LIKE], "amelie": [clear, Tap.LIKE]}.items():
        for each in taps:
            tap(member, films[key], each)
    assert not member.opinions.filter(**{flag: True})
    bring(content + since)
    assert member.opinions.get(**{flag: True}).film == films["heat"]
