import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog import tasks
from catalog.models import CommunitySet, Film, Import, Sources, Update
from jobs.attempt import Attempt, SupersededError
from recommender.models import TrainingRun
from tests.catalog.samples import picture, zipped

PAGE, ACTIVITY = reverse("admin:catalog_sources_changelist"), reverse("admin:catalogue_activity")
CLUB = {"movies.csv": "id,title\n1,Up (2009)\n", "ratings.csv": "user,movie,rating\na,1,9\n"}


def upload(files, **fields):
    file = SimpleUploadedFile("club.zip", zipped(files))
    return {"form": "set", "name": "upload", "upload": file, "accepted": "on", **fields}


def test_admins_are_offered_the_page_until_one_has_opened_it(admin_client, client, member):
    client.force_login(member)
    assert PAGE not in client.get("/", follow=True).text
    assert PAGE in admin_client.get("/", follow=True).text
    assert "commercial use needs" in admin_client.get(PAGE).text
    assert PAGE not in admin_client.get("/", follow=True).text


def test_other_staff_are_kept_out(client, member):
    member.is_staff = True
    member.save()
    client.force_login(member)
    assert client.get(ACTIVITY).status_code == client.post(PAGE, upload(CLUB)).status_code == 403


def test_an_upload_is_imported_in_the_background_and_ends_by_retraining(
    admin_client, work, storage
):
    admin_client.post(PAGE, upload(CLUB, highest_mark=10))
    assert "Waiting for a worker" in admin_client.get(ACTIVITY).text
    assert not Film.objects.exists()
    work()
    assert (CommunitySet.current().name, Film.objects.get().rating_mean) == ("club", 4.5)
    assert "1 added" in admin_client.get(ACTIVITY).text
    assert TrainingRun.objects.get().state == "queued"
    assert not [path for path in storage() if path.suffix == ".zip"]


def test_a_training_on_the_old_set_starts_again(admin_client, work):
    admin_client.post(PAGE, upload(CLUB, highest_mark=10))
    run = TrainingRun.objects.create(recipe="default")
    attempt = Attempt.claim(TrainingRun, run.pk)
    work()
    with pytest.raises(SupersededError):
        attempt.progress("Fitting", 0.5)
    assert TrainingRun.objects.get().state == "queued"


def test_a_bad_upload_names_its_file_and_line_and_is_cleared_away(admin_client, work, storage):
    admin_client.post(PAGE, upload(CLUB))
    work()
    assert ">club.zip/ratings.csv, line 2: rating 9" in admin_client.get(PAGE).text
    tasks.keep_current()
    assert not storage()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"form": "set", "name": "ml-32m"}, "terms to import it"),
        ({"form": "set", "name": "upload", "accepted": "on"}, "Choose the ZIP"),
        (upload({}, upload=SimpleUploadedFile("a.csv", b"1,2")), "not a whole ZIP"),
        ({"form": "sources", "wikimedia": "on"}, "a way to reach you"),
        ({"form": "sources", "wikipedia_posters": "on"}, "switched on"),
        ({"form": "sources", "poster_hosts": "*.example.org"}, "not one host"),
        ({"form": "sources", "releases_since": 20}, "a year from 1900"),
    ],
)
def test_a_mistake_is_explained_and_starts_nothing(admin_client, fields, problem):
    assert problem in admin_client.post(PAGE, fields).text
    assert not (Import.objects.exists() or Update.objects.exists() or Sources.current().wikimedia)


def test_the_latest_set_asked_for_is_the_one_imported(admin_client):
    for name in ("ml-1m", "ml-32m"):
        admin_client.post(PAGE, {"form": "set", "name": name, "accepted": "on"})
    jobs = Import.objects.order_by("pk").values_list("source", "state")
    assert list(jobs) == [("ml-1m", "failed"), ("ml-32m", "queued")]


def test_switching_on_queues_one_update_however_often_it_is_pressed(admin_client):
    Film.objects.create(title="Heat")
    for _ in range(2):
        admin_client.post(PAGE, {"form": "sources", "wikimedia": "on", "contact": "a@example.org"})
    assert Update.objects.get().steps == ["details"]


def test_a_zip_of_posters_is_stored_in_the_background(admin_client, work):
    Film.objects.create(title="Heat", year=1995)
    posters = SimpleUploadedFile("art.zip", zipped({"art/Heat (1995).png": picture()}))
    admin_client.post(PAGE, {"form": "posters", "posters": posters})
    work()
    assert Film.objects.get().poster
