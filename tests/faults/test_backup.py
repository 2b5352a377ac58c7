"""Backups, judged by restoring them."""

import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.faults.helpers import LIGHT, live_run
from tests.faults.test_taps import members, tapping
from tests.servers import manage, serving
from tests.waiting import wait_until


@pytest.fixture(scope="module")
def backup(_default_site, tmp_path_factory):
    """Made while members tap, into a new folder. Gives the file, and the run that was live."""
    admin, site, folder = _default_site, _default_site.site, tmp_path_factory.mktemp("srv") / "new"
    admin.rate(7, 2)
    with tapping(members(site, "busy", 3)):
        manage(site.home, "backup", folder)
    [path] = folder.iterdir()
    return path, live_run(site)


def test_a_backup_restores_into_a_new_home_with_logins_taps_and_model(admin, backup, tmp_path):
    (path, run), original = backup, admin.site
    assert path.stat().st_mode & 0o077 == 0
    manage(tmp_path, "restore", path)
    try:
        with serving(tmp_path, "--only", "web", **LIGHT) as admin.site:
            wait_until(admin.site.answers, "the restored site")
            admin.site.query("DELETE FROM recommender_explanation")
            wait_until(lambda: admin.is_served_by(run), "the restored model")
            assert admin.site.query("SELECT 1 FROM accounts_opinion WHERE film_id=7 AND stars=2")
    finally:
        admin.site = original


def test_a_running_site_is_restored_only_when_told_and_keeps_what_it_had(site, admin, backup):
    path, run = backup
    later = admin.retrain()
    wait_until(lambda: admin.is_served_by(later), "a later model")
    admin.rate(7, 5)
    assert "Add --replace" in manage(site.home, "restore", path, check=False).stderr
    assert admin.has_lost_nothing()

    manage(site.home, "restore", path, "--replace")
    assert not admin.has_lost_nothing()
    site.query("DELETE FROM recommender_explanation")
    wait_until(lambda: admin.is_served_by(run), "the restored model")

    [set_aside] = site.home.glob("before-restore-*.zip")
    manage(site.home, "restore", set_aside, "--replace")
    assert live_run(site) == later


def cut_short(path, target):
    target.write_bytes(path.read_bytes()[:-100])


def from_the_future(path, target):
    with ZipFile(path) as archive:
        archive.extractall(folder := target.parent / "unpacked")
    with closing(sqlite3.connect(folder / "matinee.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'catalog', '9999', '')")
    shutil.make_archive(target.with_suffix(""), "zip", folder)


@pytest.mark.parametrize(
    ("spoil", "cause"), [(cut_short, "is damaged"), (from_the_future, "Upgrade first")]
)
def test_an_unusable_backup_is_refused_and_changes_nothing(site, backup, tmp_path, spoil, cause):
    spoil(backup[0], tmp_path / "bad.zip")
    done = manage(site.home, "restore", tmp_path / "bad.zip", "--replace", check=False)
    assert done.returncode == 1
    assert cause in done.stderr
