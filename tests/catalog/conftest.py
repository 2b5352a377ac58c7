from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from catalog import signals
from catalog.datasets import read_dataset
from catalog.importing import published
from catalog.importing.consent import Consent
from catalog.importing.run import import_dataset
from catalog.models import CommunitySet, Import, Sources
from catalog.posters import addresses
from catalog.services.wikimedia import client
from jobs import running
from tests.catalog.loopback import Reply, serving
from tests.catalog.wikimedia import Wikimedia


@pytest.fixture
def make_folder(tmp_path_factory):
    """Write files, given as text or bytes by name, into a new folder."""

    def make(files):
        folder = tmp_path_factory.mktemp("set")
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return folder

    return make


@pytest.fixture
def storage(settings, tmp_path):
    """Give the test its own stored files, and a way to list them."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: sorted(path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file())


@pytest.fixture
def load(db, storage, make_folder, django_capture_on_commit_callbacks):
    """Import rows of movieId,title,genres,imdbId and userId,movieId,rating,timestamp.

    It agrees to the replacing of the ratings, and with `remove` to the removal of other films.
    """

    def run(movies, ratings="", details=None, remove=False):
        current = CommunitySet.current() or CommunitySet()
        consent = Consent(current.fingerprint, most_removed=1000 * remove)
        files = {
            "movies.csv": f"movieId,title,genres,imdbId\n{movies}",
            "ratings.csv": f"userId,movieId,rating,timestamp\n{ratings}",
        }
        if details:
            files["details.csv"] = f"movieId,overview,director,cast,tags,source\n{details}"
        with django_capture_on_commit_callbacks(execute=True):
            return import_dataset(read_dataset(make_folder(files)), consent=consent)

    return run


@pytest.fixture(scope="session")
def _dead_end():
    with serving(lambda request: Reply(status=410)) as server:
        yield server.url


@pytest.fixture(autouse=True)
def _no_real_hosts(monkeypatch, _dead_end):
    for name in ("WIKIDATA", "WIKIPEDIA", "SPARQL"):
        monkeypatch.setattr(client, name, _dead_end)
    monkeypatch.setattr(addresses, "WIKIPEDIA_HOSTS", ())
    monkeypatch.setattr(published, "HOME", _dead_end)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def waits(monkeypatch):
    """Give the client a clock that moves only when it sleeps, and list its sleeps."""
    sleeps = []
    clock = SimpleNamespace(sleep=sleeps.append, monotonic=lambda: sum(sleeps))
    monkeypatch.setattr(client, "time", clock)
    return sleeps


@pytest.fixture
def wikimedia(db, storage, monkeypatch, waits):
    """A loopback Wikimedia, which the site has been switched on to use."""
    world = Wikimedia()
    with serving(world.answer) as world.server:
        url = world.server.url
        for name in ("WIKIDATA", "WIKIPEDIA", "SPARQL"):
            monkeypatch.setattr(client, name, f"{url}/{name.lower()}")
        monkeypatch.setattr(addresses, "WIKIPEDIA_HOSTS", (url,))
        Sources.note(wikimedia=True, contact="admin@example.org")
        yield world


@pytest.fixture
def command(db, django_capture_on_commit_callbacks):
    """Run a command with its after-commit work, and give what it printed."""

    def run(*arguments):
        printed = StringIO()
        with django_capture_on_commit_callbacks(execute=True):
            call_command(*map(str, arguments), stdout=printed)
        return printed.getvalue()

    return run


@pytest.fixture
def work(storage, django_capture_on_commit_callbacks):
    """Do the queued imports, as a worker would."""

    def run():
        with django_capture_on_commit_callbacks(execute=True):
            for job in Import.objects.order_by("pk"):
                running.run(Import, job.pk)

    return run


@pytest.fixture
def growth(monkeypatch):
    """Lists the times that the catalogue said it had grown."""
    calls = []
    monkeypatch.setattr(signals.catalogue_grew, "receivers", [])
    signals.catalogue_grew.connect(lambda **_: calls.append(True), weak=False)
    return calls
