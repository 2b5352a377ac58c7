import hashlib
from datetime import timedelta
from pathlib import Path

from django.conf import settings

from catalog.importing.published import Published
from catalog.services.http import FetchError, HttpClient, chunks
from catalog.tables import BadInput
from jobs.progress import Progress


def download(published: Published, folder: Path, progress: Progress) -> Path:
    """Fetch a set's ZIP into the folder, and accept only the very bytes that were pinned."""
    path, digest = folder / f"{published.name}.zip", hashlib.sha256()
    stage = f"Downloading {path.name}"
    progress(stage, 0)
    try:
        with HttpClient([published.url]) as http, http.open("GET", published.url) as response:
            with path.open("wb") as file:
                for chunk in chunks(response, 2 * published.size, timedelta(hours=4)):
                    file.write(chunk)
                    digest.update(chunk)
                    progress(stage, file.tell() / published.size)
            if digest.hexdigest() != published.sha256:
                raise FetchError("its checksum is not the pinned one; it may be a new edition")
    except FetchError as error:
        by_hand = (
            f"To supply it by hand, get {published.url} (its SHA-256 should be "
            f"{published.sha256}), then upload it in admin or run: "
            f"{settings.COMMAND} import_dataset {path.name}"
        )
        raise BadInput(published.name, f"the download failed ({error}). {by_hand}") from None
    return path
