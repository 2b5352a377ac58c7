import hashlib
import ssl
from dataclasses import replace

import pytest
import trustme
from django.core.management import CommandError

from catalog.importing import published
from catalog.models import CommunitySet, Film
from recommender.models import TrainingRun
from tests.catalog.loopback import Reply, serving
from tests.catalog.samples import zipped

NAME = "ml-latest-small"


ARCHIVE = zipped(
    {
        f"{NAME}/movies.csv": "movieId,title,genres\n1,Heat (1995),Crime\n",
        f"{NAME}/ratings.csv": "userId,movieId,rating,timestamp\n1,1,4,10\n",
    }
)


@pytest.fixture
def host(storage, monkeypatch, tmp_path):
    """Serves the set over TLS, with a certificate that is trusted."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "trusted.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    pin = {"size": len(ARCHIVE), "sha256": hashlib.sha256(ARCHIVE).hexdigest()}
    monkeypatch.setitem(published.PUBLISHED, NAME, replace(published.PUBLISHED[NAME], **pin))
    with serving(lambda request: Reply(ARCHIVE), tls) as server:
        monkeypatch.setattr(published, "HOME", server.url)
        yield server


def test_a_named_set_is_downloaded_after_its_terms_and_a_training_is_queued(host, command):
    host.faults = [Reply(status=301, headers={"Location": "/moved.zip"})]
    printed = command("import_dataset", NAME)
    assert printed.index("imply no endorsement") < printed.index("Imported ml-latest-small")
    assert [request.path for request in host.requests] == [f"/{NAME}.zip", "/moved.zip"]
    assert (CommunitySet.current().name, Film.objects.get().title) == (NAME, "Heat")
    assert TrainingRun.objects.get().state == "queued"


def test_terms_declined_at_a_terminal_download_nothing(host, command, monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: "")
    with pytest.raises(CommandError, match="not accepted"):
        command("import_dataset", NAME)
    assert not host.requests
    assert "1 added" in command("import_dataset", NAME, "--accept-terms")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (Reply(ARCHIVE.replace(b"Heat", b"Cold")), "checksum"),
        (Reply(ARCHIVE, cut_off=True), "connection"),
        (Reply(ARCHIVE * 3), "larger than"),
        (Reply(status=404), "404"),
    ],
)
def test_a_failed_download_says_how_to_supply_the_file(host, command, storage, fault, cause):
    host.faults = [fault]
    with pytest.raises(CommandError, match=f"{cause}.*by hand.*import_dataset {NAME}.zip"):
        command("import_dataset", NAME)
    assert not (Film.objects.exists() or storage() or TrainingRun.objects.exists())


def test_an_untrusted_certificate_is_refused(host, command, tmp_path):
    trustme.CA().cert_pem.write_to_path(tmp_path / "trusted.pem")
    with pytest.raises(CommandError, match=r"CERTIFICATE_VERIFY_FAILED.*by hand"):
        command("import_dataset", NAME)
    assert not host.requests


def test_an_unknown_name_lists_the_known(command):
    with pytest.raises(CommandError, match=r"no such file.*ml-32m"):
        command("import_dataset", "ml-32")


def test_a_set_that_must_ask_first_is_downloaded_once(host, load, command, storage, monkeypatch):
    load("1,Up (2009),,\n", "a,1,5,\n")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda prompt: "y")
    command("import_dataset", NAME)
    assert (CommunitySet.current().name, len(host.requests)) == (NAME, 1)
    assert not [path for path in storage() if path.suffix == ".zip"]
