import sqlite3
from contextlib import closing
from zipfile import ZipFile

from recommender.models.explanations import fold
from tests.servers import manage
from tests.upgrade.test_format_1 import DATABASE, STORED


def test_the_wordings_of_an_old_log_can_be_searched(tmp_path):
    with ZipFile(STORED / "home.zip") as archive:
        archive.extractall(tmp_path)
    manage(tmp_path, "migrate", "--noinput")
    with closing(sqlite3.connect(tmp_path / DATABASE)) as database:
        query = "SELECT wording, folded_wording FROM recommender_explanation"
        folded = dict(database.execute(query))
    assert folded and folded == {wording: fold(wording) for wording in folded}
