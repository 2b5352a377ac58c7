import pytest

from catalog.datasets import read_dataset
from catalog.importing import import_dataset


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
    """Import rows of movieId,title,genres,imdbId and userId,movieId,rating,timestamp."""

    def run(movies, ratings="", details=None):
        files = {
            "movies.csv": f"movieId,title,genres,imdbId\n{movies}",
            "ratings.csv": f"userId,movieId,rating,timestamp\n{ratings}",
        }
        if details:
            files["details.csv"] = f"movieId,overview,director,cast,tags,source\n{details}"
        with django_capture_on_commit_callbacks(execute=True):
            return import_dataset(read_dataset(make_folder(files)))

    return run
