from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import opinions
from accounts.feedback import Feedback, Tap
from accounts.history import applying, files, rematching
from accounts.models import HistoryImport, Rematch
from catalog import signals
from catalog.merging import merge_films
from catalog.models import Film
from tests.accounts.history.helpers import IMDB, PLAIN, RATINGS, opinions_of, stars_of

HEAT = RATINGS + "2020-01-01,Heat,1995,u,4\n"
HEAT_LATER = RATINGS + "2022-01-01,Heat,1995,u,2\n"
EMMA = RATINGS + "2020-01-01,Emma,1996,u,3\n"
DUNE = RATINGS + "2022-01-01,Dune,2021,u,5\n"


def statuses(job):
    return {str(row): row.status for row in job.films.all()}


def tap(member, film, how):
    opinions.change(member=member, film_id=film.pk, how=how)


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


def test_importing_twice_changes_nothing_even_where_the_member_has_cleared_a_film(
    bring, member, films
):
    content = HEAT + "2020-01-01,Fargo,1996,u,4\n"
    bring(content)
    tap(member, films["fargo"], lambda feedback: Feedback())
    before = opinions_of(member)
    bring(content)
    assert opinions_of(member) == before


def test_a_later_rating_replaces_an_earlier_one_in_either_order_of_import(bring, member, client):
    first, second = bring(HEAT), bring(HEAT_LATER)
    assert stars_of(member) == {"Heat": 2}
    undo(client, first), undo(client, second)
    assert not member.opinions.exists()
    bring(HEAT_LATER), bring(HEAT)
    assert stars_of(member) == {"Heat": 2}


def test_a_newer_opinion_stands_and_the_import_only_fills_its_gaps(bring, member, films):
    tap(member, films["heat"], lambda feedback: feedback.after(Tap.DISLIKE))
    tap(member, films["fargo"], lambda feedback: feedback.after(Tap.LIKE))
    bring(HEAT + "2020-01-01,Fargo,1996,u,4\n")
    bring(PLAIN + "2020-01-01,Fargo,1996,u\n", "watchlist.csv")
    assert opinions.stance_of(member, films["heat"].pk) == Feedback(thumb=-1, seen=True)
    assert opinions.stance_of(member, films["fargo"].pk) == Feedback(thumb=1, stars=4, seen=True)


def test_undoing_restores_opinions_exactly_but_leaves_later_changes(bring, client, member, films):
    tap(member, films["heat"], lambda feedback: feedback.after(Tap.WATCHLIST))
    before = opinions_of(member)
    rows = "2020-01-01,Fargo,1996,u,4\n2020-01-01,Amelie,2001,u,4\n2022-01-01,Dune,2021,u,5\n"
    job = bring(HEAT + rows)
    tap(member, films["fargo"], lambda feedback: feedback.with_stars(1))
    assert "left 1 film that" in undo(client, job).text
    after = opinions_of(member)
    assert after.pop(films["fargo"].pk).stars == 1
    assert after == before
    assert not list(rematching.wanted_films())


def test_a_choice_is_applied_remembered_and_undone(bring, client, member, films):
    job = bring(EMMA)
    assert choose(client, job, films["heat"].pk).status_code == 400
    choose(client, job, films["other emma"].pk)
    choose(client, job, films["emma"].pk)
    assert list(opinions_of(member)) == [films["other emma"].pk]
    assert statuses(bring(EMMA)) == {"Emma (1996)": "matched"}
    undo(client, job)
    assert not member.opinions.exists()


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
    assert undo(client, job).status_code == 404


def test_undoing_an_old_export_leaves_what_a_newer_one_also_lists(bring, client, member):
    old = bring(HEAT + "2020-01-01,Amelie,2001,u,3\n")
    new = bring(HEAT + "2021-01-01,Fargo,1996,u,5\n")
    undo(client, old)
    assert stars_of(member) == {"Heat": 4, "Fargo": 5}
    undo(client, new)
    assert not member.opinions.exists()


def test_a_tap_that_was_undone_is_no_later_change(bring, client, member, films):
    job, heat = bring(HEAT), {"member": member, "film_id": films["heat"].pk}
    slip = opinions.change(**heat, how=lambda feedback: feedback.after(Tap.DISLIKE))
    opinions.undo(**heat, token=slip.undo_token)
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
    assert len(queries) < 20
    assert list(stars_of(member).values()) == [2] * 40
    undo(client, new)
    assert not member.opinions.exists()


def test_two_names_for_one_film_are_combined_across_batches(bring, client, member, monkeypatch):
    monkeypatch.setattr(applying, "BATCH", 1)
    job = bring(IMDB + "tt0113277,8,2020-01-01,Heat,,,\ntt0113277,4,2021-01-01,La sfida,,,\n")
    assert stars_of(member) == {"Heat": 2}
    undo(client, job)
    assert not member.opinions.exists()
