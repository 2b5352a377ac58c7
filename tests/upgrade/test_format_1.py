"""What the first release stored opens whole.

`format_1` holds a data folder, a backup of it and one member's export, all written by commit
d116787 from `tests.world` and made-up members, with a row in every table. Never write them again.
"""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from http.cookiejar import Cookie
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.conftest import PASSWORD
from tests.servers import manage, running_site
from tests.visitors import RUNS, Visitor
from tests.waiting import wait_until

STORED = Path(__file__).parent / "format_1"
DATABASE = "matinee.sqlite3"
TOKEN = "matinee_ARG7wLLOgEP6qABqPECQZxYJTxL56rw9qH0O1jNsUH8"
SESSIONS = {
    "viewer": "ztnm5ba4q7jb0si30r9p3vt3xkxfqa5f",
    "guest": "9211nh1h8uxr84pnl7whsdftr0bz5r9c",
}

# What migrations change on purpose: a table's or a "table.column"'s new name, or None where its
# content now has another form, which a test of behaviour must then cover.
CHANGED = {
    "recommender_findings": "recommender_rundiagnostics",
    "django_content_type.model": None,  # The admin log's rows keep their types' ids.
    "accounts_importedfilm.said": "feedback",
    "recsite_letter": "recsite_outgoingmail",
    "socialaccount_socialaccount.uid": None,
    "accounts_importedfilm.before": None,
    "accounts_importedfilm.after": None,
}


def rows_of(home):
    """Every table's rows, as dictionaries."""
    with closing(sqlite3.connect(home / DATABASE)) as database:
        database.row_factory = sqlite3.Row
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {
            table: [dict(row) for row in database.execute(f"SELECT * FROM {table}")]
            for (table,) in tables
            if table != "sqlite_sequence"
        }


def history(text):
    """An export's rows, in the columns that it had in format 1 and in a fixed order."""
    columns = next(csv.reader(io.StringIO((STORED / "viewer.csv").read_text("utf-8-sig"))))
    return sorted([row[name] for name in columns] for row in csv.DictReader(io.StringIO(text)))


def stars_of(visitor):
    export = visitor.get("/account/export/matinee.csv").removeprefix("\ufeff")
    return {row["title"]: row["stars"] for row in csv.DictReader(io.StringIO(export))}


def still_logged_in(site, name):
    visitor = Visitor(site)
    attributes = (None, False, "127.0.0.1", False, False, "/", True, False, None, True, None, None)
    visitor.cookies.set_cookie(Cookie(0, "sessionid", SESSIONS[name], *attributes, {}))
    return visitor


def log_in(site, name):
    visitor = Visitor(site, name)
    visitor.submit("/account/login/", login=name, password=PASSWORD)
    return visitor


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    with ZipFile(STORED / "home.zip") as archive:
        archive.extractall(home := tmp_path_factory.mktemp("released"))
    return home


@pytest.fixture(scope="module", params=["data folder", "backup"])
def upgraded(request, released, tmp_path_factory):
    home = tmp_path_factory.mktemp("upgraded")
    if request.param == "backup":
        manage(home, "restore", STORED / "backup.zip")
    else:
        shutil.copytree(released, home, dirs_exist_ok=True)
        manage(home, "migrate", "--noinput")
    return request.param, home


@pytest.fixture(scope="module")
def site(released, tmp_path_factory):
    """Started on the released folder, as an owner who has just upgraded would."""
    home = shutil.copytree(released, tmp_path_factory.mktemp("site") / "home")
    with running_site(home, MATINEE_WEB_WORKERS=1) as site:
        yield site


def test_every_row_is_kept(released, upgraded):
    source, home = upgraded
    after = rows_of(home)
    for table, rows in rows_of(released).items():
        assert rows, table
        # A backup leaves out the steps of a training run, which then begins again.
        if (source, table) == ("backup", "recommender_trainingstep"):
            continue
        names = {column: CHANGED.get(f"{table}.{column}", column) for column in rows[0]}
        names = {old: new for old, new in names.items() if new}
        kept = [[row[new] for new in names.values()] for row in after[CHANGED.get(table, table)]]
        for row in rows:
            assert [row[old] for old in names] in kept, (table, row)


def test_the_ratings_posters_and_secret_are_kept(released, upgraded):
    _, home = upgraded
    files = [*released.glob("files/community/*"), *released.glob("files/posters/*")]
    assert len(files) == 2
    for path in [*files, released / "secret-key"]:
        assert (home / path.relative_to(released)).read_bytes() == path.read_bytes()


def test_a_history_exports_as_it_did_and_the_old_export_imports_unchanged(upgraded, tmp_path):
    home = shutil.copytree(upgraded[1], tmp_path / "home")
    before = history((STORED / "viewer.csv").read_text("utf-8-sig"))
    assert history(manage(home, "export_history", "viewer").stdout) == before
    manage(home, "import_history", "linked", STORED / "viewer.csv")
    assert history(manage(home, "export_history", "linked").stdout) == before


def test_logins_tokens_and_guests_taps_still_work(site):
    viewer = still_logged_in(site, "viewer")
    assert "Because you liked" in viewer.get("/")
    assert "Last Picnic" in viewer.get("/watchlist/")
    assert "owner" in viewer.get("/nights/1/")
    assert "Crimson Pursuit" in viewer.get("/films/243/")  # merged into it
    saved = Visitor(site).get("/api/v1/watchlist", Authorization=f"Bearer {TOKEN}")
    assert "Last Picnic" in saved
    guest = still_logged_in(site, "guest")
    guest.submit("/account/signup/", username="newcomer", password1=PASSWORD)
    assert stars_of(guest).keys() == {"Silent Harvest", "Crimson Harvest"}


def test_search_and_posters_answer(site):
    assert "Silent Pursuit" in Visitor(site).get("/search/?q=silent+pursuit")
    [(poster,)] = site.query("SELECT poster FROM catalog_film WHERE poster != ''")
    assert Visitor(site).opener.open(f"{site.url}/posters/{poster}.webp").read(4) == b"RIFF"


def test_reviewers_still_find_what_they_flagged(site):
    [(flagged,)] = site.query("SELECT id FROM recommender_explanation WHERE flagged")
    page = log_in(site, "Zoë").get(f"/admin/recommender/explanation/{flagged}/change/")
    assert "Worth a second look" in page


def test_a_tuned_model_serves_again_unasked_and_old_runs_keep_their_figures(site):
    viewer = log_in(site, "viewer")

    def served_by_the_live_run():
        live = site.query("SELECT id FROM recommender_trainingrun WHERE is_live")
        return live and viewer.is_served_by(live[0][0]) and live[0][0]

    run = wait_until(served_by_the_live_run, "a trained model")
    tuned = "SELECT tuning_id FROM recommender_trainingrun_tunings WHERE trainingrun_id = ?"
    assert site.query(tuned, run) == [(1,)]
    [(quality,)] = site.query("SELECT quality FROM recommender_trainingrun WHERE id = 1")
    assert f"{json.loads(quality)[0]['rmse']:.3f}" in log_in(site, "owner").get(f"{RUNS}1/change/")


def test_old_models_are_shown_as_outdated_and_their_files_are_replaced(site):
    def old_files():
        return [*site.home.glob("files/models/*.zip"), *site.home.glob("files/search/*.index")]

    wait_until(lambda: not old_files(), "the old models and search index to go")
    owner = log_in(site, "owner")
    assert (owner.get(RUNS).count(">Outdated<"), owner.get(RUNS).count("Unreadable")) == (2, 0)
    assert "Predicted stars" in owner.get(f"{RUNS}2/change/")  # its charts
    assert "Ratings by stars" in owner.get("/admin/recommender/survey/")


def test_an_old_import_is_undone_leaving_the_taps_and_the_other_import(site):
    viewer = log_in(site, "viewer")
    before = stars_of(viewer)
    viewer.submit("/account/import/1/", "/account/import/1/undo/")
    only_the_first = {"Wild Pursuit", "Night Ferry", "Twin Lakes", "Unheard Of"}
    left = {title: stars for title, stars in before.items() if title not in only_the_first}
    # It was liked by a tap, and had its stars from the import.
    assert stars_of(viewer) == left | {"Silent Cellar": ""}


def test_every_stored_tuning_still_fits_its_recipe(released):
    from recommender.engine.evaluation.variations import settings_of, with_settings
    from recommender.engine.recipes import RECIPES

    for tuning in rows_of(released)["recommender_tuning"]:
        stored = json.loads(tuning["settings"])
        tuned = with_settings(RECIPES[tuning["recipe"]], stored)
        assert stored.items() <= settings_of(tuned).items()
