import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import HistoryImport
from catalog.models import Film
from jobs import running

FILMS = {
    "heat": {"title": "Heat", "year": 1995, "imdb_id": 113277, "tmdb_id": 949, "community_id": 6},
    "amelie": {"title": "Amelie", "year": 2001, "other_titles": ["Le Fabuleux Destin"]},
    "fargo": {"title": "Fargo", "year": 1996},
    "old dune": {"title": "Dune", "year": 1984, "imdb_id": 87182},
    "emma": {"title": "Emma", "year": 1996, "community_id": 838},
    "other emma": {"title": "Emma", "year": 1996, "community_id": 839},
    "formula": {"title": '=HYPERLINK("x");1', "year": 2010},
}


@pytest.fixture
def films(db):
    return {key: Film.objects.create(**fields) for key, fields in FILMS.items()}


@pytest.fixture
def bring(client, member, films):
    """Uploads a file as `member`, and does the worker's part."""
    client.force_login(member)

    def bring(content, name="ratings.csv"):
        content = content.encode() if isinstance(content, str) else content
        response = client.post("/account/import/", {"file": SimpleUploadedFile(name, content)})
        assert response.status_code == 302, response.context["problem"]
        running.run(HistoryImport, HistoryImport.objects.first().pk)
        return HistoryImport.objects.first()

    return bring
