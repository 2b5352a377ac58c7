import errno
import os
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse
from PIL import Image

from catalog import scheduling, tasks
from catalog.models import Edition, Film
from catalog.posters import images
from catalog.posters.stored import path_of, store
from tests.catalog.loopback import Reply, serving
from tests.catalog.samples import picture, zipped

RATINGS = "userId,movieId,rating\n"


def colour_of(title):
    if not (name := Film.objects.get(title=title).poster):
        return None
    with default_storage.open(path_of(name)) as file:
        pixel = Image.open(file).getpixel((200, 300))
    return ("red", "green", "blue")[pixel.index(max(pixel))]


@pytest.fixture
def host(db, storage, waits):
    with serving(lambda request: Reply(picture("blue"))) as server:
        yield server


def test_files_find_their_films_and_a_bad_one_stops_nothing(load, command, make_folder):
    load("1,Heat (1995),,\n2,Fargo (1996),,42\n3,Ran (1985),,\n4,Up (2009),,\n")
    revision = Edition.current().revision
    files = {
        "movieId-1.JPG": picture("red", kind="JPEG"),
        "tt0000042.png": picture("green"),
        "ran (1985).webp": picture("blue", (900, 600), "WEBP"),
        "movieId-4.png": b"<svg onload='alert(1)'/>",
        "Nothing (2001).png": picture(),
    }
    printed = command("import_posters", make_folder(files))
    assert list(map(colour_of, ["Heat", "Fargo", "Ran", "Up"])) == ["red", "green", "blue", None]
    assert "3 of 5" in printed and "4.png is not a whole" in printed
    assert "Nothing (2001).png is not named after" in printed
    assert Edition.current().revision == revision
    assert load("9,Alien (1979),,\n", remove=True).kept == 3


def test_a_name_that_fits_two_films_is_reported_and_not_guessed(load, command, make_folder):
    load("300,Quiz Show (1994),,\n7,300 (2007),,\n8,1917 (2019),,\n9,Up (1984),,\n10,Up (2009),,\n")
    files = dict.fromkeys(["300.png", "1917.png", "Up.png", "10.png"], picture("green"))
    printed = command("import_posters", make_folder(files))
    assert "300.png could be Quiz Show (1994) or 300 (2007)" in printed
    assert "Up.png could be Up (1984) or Up (2009)" in printed
    assert "10.png could be a title, or the movieId of Up (2009)" in printed
    assert list(map(colour_of, ["Quiz Show", "300", "1917"])) == [None, None, "green"]
    files = {"movieId-300.png": picture("red"), "300 (2007).png": picture("blue")}
    command("import_posters", make_folder(files))
    assert list(map(colour_of, ["Quiz Show", "300"])) == ["red", "blue"]


def test_a_number_is_a_movie_id_only_among_other_numbers(load, command, make_folder):
    load("1917,Armageddon (1998),,\n1,Heat (1995),,\n")

    def report_on(*names):
        files = {f"{name}.png": picture("green") for name in names}
        return command("import_posters", make_folder(files))

    for others in ([], ["Heat (1995)", 2012], ["Heat", 2, 3, 4, 5]):
        assert "1917.png could be a title, or the movieId of Arm" in report_on(1917, *others)
    assert colour_of("Armageddon") is None
    assert "1917.png was read as the movieId of Armageddon" in report_on(1917, 2, 3, 4, 5)
    assert colour_of("Armageddon") == "green"


@pytest.mark.parametrize("is_zipped", [True, False])
def test_subfolders_are_read_and_every_file_not_used_is_named(
    load, command, make_folder, tmp_path, is_zipped
):
    load("1,Heat (1995),,42\n2,Ran (1985),,\n3,.45 (2006),,\n")
    unused = {f"misc/scan {letter}.png": picture() for letter in "abcdefghijkl"}
    unused["tt0000042.png"] = picture("red")
    files = unused | {
        "90s/Heat (1995).png": picture("green"),
        "Ran (1985)/poster.png": picture("blue"),
        ".45 (2006).png": picture("red"),
        "__MACOSX/._Heat (1995).png": b"",
    }
    (archive := tmp_path / "art.zip").write_bytes(zipped(files))
    printed = command("import_posters", archive if is_zipped else make_folder(files))
    assert list(map(colour_of, ["Heat", "Ran", ".45"])) == ["green", "blue", "red"]
    assert "3 of 16" in printed and all(f"\n{name} is " in printed for name in unused)


def test_one_name_listed_in_two_folders_goes_by_its_folder(db, command, make_folder):
    for title in ("Heat", "Ran"):
        Film.objects.create(title=title, listed_poster=f"{title[0]}/front.png")
    files = {"h/front.png": picture("green"), "r/front.png": picture("blue")}
    command("import_posters", make_folder(files))
    assert (colour_of("Heat"), colour_of("Ran")) == ("green", "blue")


def test_a_sets_posters_go_by_its_own_ids_and_yield_to_an_admins(load, command, make_folder):
    load("1,Heat (1995),,\n2,Ran (1985),,\n", "a,1,5,\n")
    Film.objects.filter(title="Ran").update(edits={"poster": ""})
    files = {"movies.csv": "movieId,title\n1,Fog (2026)\n5,Ran (1985)\n", "ratings.csv": RATINGS}
    files |= dict.fromkeys(["posters/1.png", "posters/5.png"], picture("green"))
    printed = command("import_dataset", make_folder(files), "--no-retrain")
    assert list(map(colour_of, ["Heat", "Fog", "Ran"])) == [None, "green", None]
    assert "5.png is for a film whose poster an admin has chosen" in printed


def test_a_set_brings_the_posters_that_details_csv_names(storage, command, make_folder):
    files = {
        "movies.csv": "movieId,title\n1,Heat\n",
        "ratings.csv": RATINGS,
        "details.csv": "movieId,poster,language\n1,posters/A.png,English|Spanish\n",
        "posters/a.png": picture("green"),
    }
    command("import_dataset", make_folder(files), "--no-retrain")
    assert (colour_of("Heat"), Film.objects.get().languages) == ("green", ["English", "Spanish"])


def test_a_listed_name_finds_its_file_however_its_accents_are_stored(db, command, make_folder):
    Film.objects.create(title="Heat", listed_poster="caf\u00e9.png")
    command("import_posters", make_folder({"cafe\u0301.png": picture("green")}))
    assert colour_of("Heat") == "green"


def test_a_full_disk_is_not_blamed_on_the_folder(db, command, make_folder, monkeypatch):
    def fill_up(name, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    Film.objects.create(title="Heat", community_id=1)
    monkeypatch.setattr(default_storage, "save", fill_up)
    with pytest.raises(CommandError, match=r"^The disk is full"):
        command("import_posters", make_folder({"Heat.png": picture()}))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (picture(kind="JPEG")[:700], "not a whole"),
        (picture(kind="BMP"), "not a whole"),
        (picture(size=(1, 1)), "under 60 pixels"),
        (b"x" * 20_000_001, "larger than 20 MB"),
    ],
    ids=["cut off", "other format", "tiny", "huge"],
)
def test_a_bad_image_is_refused_with_its_cause(data, cause):
    with pytest.raises(images.BadImageError, match=cause):
        images.shaped(data)


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(images, "MOST_PIXELS", 1000)
    with pytest.raises(images.BadImageError, match="million pixels"):
        images.shaped(picture())


def test_a_listed_poster_is_fetched_only_once_its_host_is_allowed(host, command):
    Film.objects.create(title="Heat", listed_poster=f"{host.url}/heat.png")
    assert "not allowed: 1" in command("import_posters")
    assert not host.requests
    command("catalogue_sources", "--poster-hosts", host.url)
    assert "fetched 1 of 1" in command("import_posters")
    assert colour_of("Heat") == "blue" and scheduling.request_update() is None


def test_a_redirect_to_another_host_is_not_followed(host, command):
    with serving(lambda request: Reply(picture())) as other:
        host.faults = [Reply(status=302, headers={"Location": f"{other.url}/heat.png"})]
        Film.objects.create(title="Heat", listed_poster=f"{host.url}/heat.png")
        disguised = other.url.replace("//", f"//{host.url.removeprefix('http://')}@")
        Film.objects.create(title="Ran", listed_poster=f"{disguised}/ran.png")
        command("catalogue_sources", "--poster-hosts", host.url)
        assert "fetched 0 of 1" in command("import_posters")
        assert not other.requests


def test_a_dead_address_is_tried_once_but_an_outage_again(host, command):
    command("catalogue_sources", "--poster-hosts", host.url)
    for title in ("Missing", "Not an image", "Broken", "Fine", "Unlucky"):
        Film.objects.create(title=title, listed_poster=f"{host.url}/{len(title)}.png")
    errors = [Reply(status=500)] * 5
    host.faults = [Reply(status=404), Reply(b"<html>"), *errors, None, *errors]
    with pytest.raises(CommandError, match="answered 500"):
        command("import_posters")
    assert "fetched 1 of 1" in command("import_posters")
    assert colour_of("Fine") == colour_of("Unlucky") == "blue"


def test_wikipedias_posters_come_and_go_with_the_admins_consent(wikimedia, command, storage):
    wikimedia.film("Heat", "1995-12-15", plot="A heist.")
    Film.objects.create(title="Heat", year=1995)
    command("enrich_films")
    assert "fetched 0 of 0" in command("import_posters")
    assert "under copyright" in command("catalogue_sources", "--wikipedia-posters")
    command("import_posters")
    assert colour_of("Heat") == "red"
    command("catalogue_sources", "--no-wikipedia-posters")
    assert colour_of("Heat") is None
    os.utime(*storage(), (0, 0))
    tasks.keep_current()
    assert not storage()


def test_an_admins_poster_or_its_removal_outranks_any_fetch(host, command, admin_client):
    film = Film.objects.create(title="Heat", listed_poster=f"{host.url}/heat.png")
    command("catalogue_sources", "--poster-hosts", host.url)
    page = reverse("admin:catalog_film_change", args=[film.pk])
    upload = SimpleUploadedFile("heat.png", picture("green"))
    for change, colour in (({"new_poster": upload}, "green"), ({"remove_poster": "on"}, None)):
        admin_client.post(page, {"title": "Heat", **change})
        command("import_posters")
        assert colour_of("Heat") == colour
    assert not host.requests


def test_a_film_page_shows_its_poster_from_this_site_and_credits_its_text(client, db, storage):
    name = store(images.shaped(picture(size=(1000, 1400))))
    source = "https://en.wikipedia.org/wiki/Heat"
    film = Film.objects.create(title="Heat", poster=name, overview="A.", overview_source=source)
    page, address = client.get(film.get_absolute_url()).text, reverse("poster", args=[name])
    assert f'src="{address}"' in page
    assert f'href="{source}"' in page and "creativecommons.org/licenses/by-sa" in page
    response = client.get(address)
    image = Image.open(BytesIO(b"".join(response.streaming_content)))
    assert (image.format, image.size) == ("WEBP", (400, 600))
    assert "immutable" in response["Cache-Control"]
    assert client.get(reverse("poster", args=["0" * 24])).status_code == 404
