from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from catalog import scheduling, tasks
from catalog.enrichment import steps
from catalog.models import Film, Import, Sources, Update
from catalog.search import search
from catalog.services import http
from jobs import running
from jobs.models import State
from tests.catalog.loopback import Reply
from tests.catalog.wikimedia import UNKNOWN, claim, date, duration

MAXLAG = {"error": {"code": "maxlag", "info": "Waiting for a replica: 7 seconds lagged"}}


@pytest.fixture
def heat(wikimedia):
    wikimedia.film("Heat", "1995-12-15", "tt0000042", "A thief meets a detective.")
    return Film.objects.create(title="Heat", year=1995)


def overview(film):
    film.refresh_from_db()
    return film.overview


def test_a_film_corrected_during_its_look_up_does_not_get_the_wrong_films_plot(
    heat, command, monkeypatch
):
    def correct(self):
        command("edit_film", heat.pk, "--year", 1972)

    monkeypatch.setattr(steps.Steps, "_wait_for_imports", correct)
    command("enrich_films")
    assert (overview(heat), heat.imdb_id, heat.looked_up_at) == ("", None, None)


def test_a_film_gains_its_plot_people_runtime_language_and_titles(wikimedia, command, growth):
    named = wikimedia.named
    item = wikimedia.film(
        "Amélie",
        "2001-04-25",
        "tt0000042",
        "A waitress meddles.\nShe is shy.\nIt made money.",
        P57=[named("Jo Prévert", "mul"), UNKNOWN],
        P161=[named("Extra"), named("Star") | {"rank": "preferred"}, named("無名", "ja")],
        P725=[named("Wrong") | {"rank": "deprecated"}],
        P2047=[duration(7320, "Q11574")],
        P364=[named("French")],
        P136=[named("romantic comedy"), named("science fiction film")],
        P1476=[claim({"text": "Le Fabuleux Destin", "language": "fr"})],
        P577=[date("2002-01-05"), date("2001-00-00", 9), date("1901-00-00", 7)],
    )
    film = Film.objects.create(title="Amelie", imdb_id=42)
    assert "found 1 of 1" in command("enrich_films")
    film.refresh_from_db()
    assert (film.directors, film.cast) == (["Jo Prévert"], ["Star", "Extra"])
    assert (film.year, film.runtime, film.languages) == (2001, 122, ["French"])
    assert film.genres == ["Comedy", "Romance", "Sci-Fi"]
    assert (film.title, film.other_titles) == ("Amelie", ["Le Fabuleux Destin"])
    assert film.overview == "A waitress meddles. She is shy."
    assert film.overview_source == "https://en.wikipedia.org/wiki/Am%C3%A9lie_%282001_film%29"
    assert (f"Q{film.wikidata_id}", film.poster) == (item, "")
    assert search("fabuleux destin", 1).ids.tolist() == [film.pk]
    assert growth


def test_only_gaps_are_filled(wikimedia, command):
    people = {"P57": [wikimedia.named("Them")], "P161": [wikimedia.named("Cy Orr")]}
    wikimedia.film("Heat", "1995-12-15", "tt0000042", "Theirs.", **people)
    Film.objects.create(title="Heat", imdb_id=42, overview="Ours.", edits={"directors": ["Old"]})
    command("enrich_films")
    film = Film.objects.get()
    assert (film.overview, film.overview_source) == ("Ours.", "")
    assert (film.directors, film.cast) == ([], ["Cy Orr"])


def test_a_title_is_matched_only_when_its_year_singles_out_one_film(wikimedia, command):
    wikimedia.film("Emma", "1996-08-02", "tt0000001")
    wikimedia.film("Emma", "1996-11-24", "tt0000002")
    wikimedia.film("Emma", "2020-02-14", "tt0000003", language="mul")
    wikimedia.film("Emma Returns", "1950-01-01", "tt0000004")
    for year in (1996, 2020, 1950, None):
        Film.objects.create(title="Emma", year=year)
    Film.objects.create(title='"*?\\', year=2000)
    assert "found 1 of 5" in command("enrich_films")
    assert list(Film.objects.exclude(imdb_id=None).values_list("year", "imdb_id")) == [(2020, 3)]
    assert "found 0 of 0" in command("enrich_films")


def test_articles_are_followed_through_redirects_and_continuations(wikimedia, command):
    for number, title in enumerate(["eXit", "Moved", "Gone", "Novel", "Plain"], 1):
        wikimedia.film(title, "2000-01-01", f"tt{number:07}", f"About {title}.")
        Film.objects.create(title=title, imdb_id=number)
    pages, wikimedia.extracts_a_reply = wikimedia.pages, 2
    pages["EXit (2000 film)"] = pages.pop("eXit (2000 film)")
    pages["Elsewhere"] = pages.pop("Moved (2000 film)")
    pages["A book"] = {"extract": "About a book.", "pageprops": {"wikibase_item": "Q9"}}
    del pages["Gone (2000 film)"]
    wikimedia.redirects = {"Moved (2000 film)": "Elsewhere", "Novel (2000 film)": "A book"}
    command("enrich_films")
    overviews = Film.objects.order_by("pk").values_list("overview", flat=True)
    assert list(overviews) == ["About eXit.", "About Moved.", "", "", "About Plain."]
    assert Film.objects.get(title="Moved").overview_source.endswith("/wiki/Elsewhere")


def test_merged_and_deleted_items_are_taken_in_stride(wikimedia, command):
    wikimedia.merged["Q7"] = wikimedia.film("Heat", "1995-12-15", plot="A heist.")
    merged = Film.objects.create(title="Heat", wikidata_id=7)
    Film.objects.create(title="Lost", wikidata_id=8)
    assert "found 1 of 2" in command("enrich_films")
    assert overview(merged) == "A heist."


def test_requests_are_batched_paced_and_signed(wikimedia, command, waits):
    for number in range(1, 56):
        wikimedia.film(f"Film {number}", "2000-01-01", f"tt{number:07}", "A plot.")
    Film.objects.bulk_create(Film(title="Film", imdb_id=number) for number in range(1, 56))
    assert "found 55 of 55" in command("enrich_films")
    requests = wikimedia.server.requests
    assert [len(each["titles"].split("|")) for each in wikimedia.asked(exintro="1")] == [20, 20, 15]
    assert len(requests) == 7 and len(wikimedia.asked(maxlag="5")) == 6
    assert sum(waits) >= (len(requests) - 1) * 60 / 200
    for request in requests:
        assert "(admin@example.org)" in request.headers["User-Agent"]
        assert "gzip" in request.headers["Accept-Encoding"]


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        (Reply(status=429, headers={"Retry-After": 42}), 42),
        (Reply(status=429), 5),
        (Reply(status=503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 5),
        (Reply(MAXLAG, headers={"Retry-After": 7}), 7),
        (Reply({"query": {"search": []}}, cut_off=True), 5),
        (Reply(b'{"results": {"bindings": [ java.util.concurrent.TimeoutException'), 5),
        (Reply(silent=True), 5),
    ],
)
def test_a_passing_fault_is_waited_out(wikimedia, command, heat, waits, monkeypatch, fault, wait):
    if fault.silent:
        monkeypatch.setattr(http, "SILENT_SECONDS", 0.5)
    wikimedia.server.faults = [fault]
    command("enrich_films")
    assert overview(heat) == "A thief meets a detective."
    assert max(waits) == wait


def test_an_outage_keeps_what_was_saved_and_the_next_run_carries_on(
    wikimedia, command, heat, waits, monkeypatch
):
    monkeypatch.setattr(steps, "BATCH", 1)
    wikimedia.film("Ran", "1985-06-01", plot="A lord retires.")
    ran = Film.objects.create(title="Ran", year=1985, rating_count=9)
    wikimedia.server.faults = [None] * 4 + [Reply(status=502)] * 5
    with pytest.raises(CommandError, match="answered 502"):
        command("enrich_films")
    assert (overview(ran), overview(heat)) == ("A lord retires.", "")
    assert [each for each in waits if each > 1] == [5, 10, 20, 40]
    assert "found 1 of 1" in command("enrich_films")


def test_a_long_pause_is_kept_by_later_jobs_too(wikimedia, command, heat):
    wikimedia.server.faults = [Reply(status=429, headers={"Retry-After": 7200})]
    for cause in ("answered 429", "asked not to be contacted"):
        with pytest.raises(CommandError, match=cause):
            command("enrich_films")
    assert scheduling.request_update() is None
    assert len(wikimedia.server.requests) == 1
    Sources.note(quiet_until=timezone.now())
    assert scheduling.request_update()


def test_a_refusal_is_not_retried(wikimedia, command, heat):
    wikimedia.server.faults = [Reply(status=403)]
    with pytest.raises(CommandError, match="answered 403"):
        command("enrich_films")
    assert len(wikimedia.server.requests) == 1


def test_nothing_is_sent_until_an_admin_switches_it_on_with_a_contact(wikimedia, command, heat):
    Sources.objects.all().delete()
    tasks.keep_current()
    assert not Update.objects.exists()
    for name in ("enrich_films", "add_new_films"):
        with pytest.raises(CommandError, match="switched off"):
            command(name)
    for contact in ("", "nobody", "a@example.org\r\nCookie: x"):
        with pytest.raises(CommandError, match="--contact"):
            command("catalogue_sources", "--wikimedia", "--contact", contact)
    assert not wikimedia.server.requests
    command("catalogue_sources", "--wikimedia", "--contact", "https://example.org/me")
    assert "found 1 of 1" in command("enrich_films")


def test_the_schedule_works_in_rounds_until_nothing_is_left(wikimedia, heat, monkeypatch):
    monkeypatch.setattr(scheduling, "ROUND", 1)
    Sources.note(new_releases=False)
    Film.objects.create(title="Unknown")
    tasks.keep_current()
    tasks.keep_current()
    while job := Update.objects.filter(state=State.QUEUED).first():
        running.run(Update, job.pk)
    assert list(Update.objects.values_list("state", flat=True)) == [State.DONE] * 2
    assert not Film.objects.filter(looked_up_at=None).exists()


def test_switching_off_stops_a_running_update(wikimedia, command, heat, monkeypatch):
    monkeypatch.setattr("jobs.attempt.SECONDS_BETWEEN_REPORTS", 0)

    def switch_off_after_one_request(stage, fraction):
        if wikimedia.server.requests:
            command("catalogue_sources", "--no-wikimedia")

    running.run(Update, scheduling.request_update().pk, switch_off_after_one_request)
    assert len(wikimedia.server.requests) == 1
    assert Update.objects.get().error.startswith("Stopped")


def test_no_film_changes_while_an_import_runs(heat, command, monkeypatch):
    Import.objects.create(state=State.RUNNING)
    meanwhile = []

    def end_the_import(seconds):
        meanwhile.append(overview(heat))
        Import.objects.update(state=State.DONE)

    monkeypatch.setattr(steps, "sleep", end_the_import)
    command("enrich_films")
    assert meanwhile == [""] and overview(heat)


def test_a_young_film_that_was_bare_is_asked_about_again(wikimedia, command):
    now = timezone.now()
    for year, days in ((now.year, 40), (now.year, 3), (1990, 40)):
        Film.objects.create(title="Bare", year=year, looked_up_at=now - timedelta(days))
    assert "found 0 of 1" in command("enrich_films")


def test_a_film_not_found_by_title_is_found_once_a_set_gives_its_id(
    wikimedia, load, command, make_folder
):
    wikimedia.film("Ansiktet", "1958-12-26", "tt0000042")
    load("1,The Magician (1958),,\n")
    assert "found 0 of 1" in command("enrich_films")
    movies = "movieId,title,imdbId\n1,The Magician (1958),42\n"
    command(
        "import_dataset", make_folder({"movies.csv": movies, "ratings.csv": "user,movie,rating"})
    )
    assert "details" in Update.objects.get(state=State.QUEUED).steps
    assert "found 1 of 1" in command("enrich_films")


def test_a_failing_search_for_releases_holds_up_nothing_else(wikimedia, heat):
    Film.objects.create(title="Later", year=1900)
    job = Update.objects.create(steps=["releases", "details"], limit=1, follow_up=True)
    wikimedia.server.faults = [Reply(status=500)] * 5
    running.run(Update, job.pk)
    assert overview(heat) and "Releases stopped" in Update.objects.get(pk=job.pk).error
    assert Update.objects.get(state=State.QUEUED).steps == ["releases", "details"]
