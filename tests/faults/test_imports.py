import shutil

from tests.faults.gates import Gate
from tests.faults.helpers import LIGHT, RUN, has_ended, kill_in_every_stage, newest
from tests.servers import manage, serving
from tests.visitors import new_member
from tests.waiting import wait_until

HISTORY, DATASET = "accounts_historyimport", "catalog_import"
RATINGS = b"Date,Name,Year,Rating\n2020-01-01,Silent Cellar,1980,4\n2020-01-02,Last Waltz,1982,2\n"


def upload_history(member):
    member.upload("/account/import/", "file", "ratings.csv", RATINGS)


def test_a_history_import_killed_in_every_stage_ends_with_each_film_once(site):
    member = new_member(site, "mover")

    def carry_on():
        member.rate(3, 4)
        assert "Silent Cellar" not in member.get("/history/")

    stages = kill_in_every_stage(site, HISTORY, lambda: upload_history(member), carry_on)

    assert len(stages) >= 3
    job, state, attempts = newest(site, HISTORY, "id, state, attempts")
    assert (state, attempts) == ("done", len(stages) + 1)
    rows = site.query("SELECT status FROM accounts_importedfilm WHERE source_id = ?", job)
    assert rows == [("matched",), ("matched",)]
    assert "Silent Cellar" in member.get("/history/")
    assert member.has_lost_nothing()


def test_a_community_import_killed_in_every_stage_leaves_one_whole_set(
    site, admin, world_folder, tmp_path
):
    archive = tmp_path / shutil.make_archive(tmp_path / "again", "zip", world_folder)
    whole = "SELECT count(*), sum(rating_count) FROM catalog_film"
    before = site.query(whole)

    def start():
        fields = {"form": "set", "name": "upload", "accepted": "on"}
        admin.upload(
            "/admin/catalog/sources/", "upload", "again.zip", archive.read_bytes(), **fields
        )

    def carry_on():
        assert site.query(whole) == before
        assert "Silent Cellar" in admin.get("/search/?q=silent+cellar")

    stages = kill_in_every_stage(site, DATASET, start, carry_on)

    assert {"Storing ratings", "Merging films"} <= set(stages)
    assert newest(site, DATASET, "state, attempts") == ("done", len(stages) + 1)
    assert site.query("SELECT name FROM catalog_communityset") == [("again",)]
    assert site.query(whole) == before


def test_an_import_does_not_wait_behind_training(site, admin):
    member = new_member(site, "hurried")
    with Gate(site.home, RUN) as gate:
        admin.retrain()
        wait_until(gate.held, "training to start")
        upload_history(member)
        wait_until(lambda: has_ended(site, HISTORY), "the import")
        assert newest(site, HISTORY, "state") == ("done",)
        assert newest(site, RUN, "state") == ("running",)


def test_a_lost_search_index_is_rebuilt_as_soon_as_a_worker_starts(tmp_path, world_folder):
    manage(tmp_path, "migrate")
    manage(tmp_path, "import_dataset", "--no-retrain", world_folder)
    indexes = tmp_path / "files" / "search"
    shutil.rmtree(indexes)
    with serving(tmp_path, "--only", "worker", **LIGHT):
        wait_until(lambda: any(indexes.glob("*")), "a new index")
