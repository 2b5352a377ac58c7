"""Posters that an operator supplies as files."""

from __future__ import annotations

import re
import unicodedata
from functools import cached_property
from pathlib import PurePath

from catalog.datasets.folder import Folder
from catalog.matching import Fit, TitleIndex
from catalog.models import OWN_POSTER, Film
from catalog.posters import images
from catalog.posters.stored import store
from catalog.tables import Source
from catalog.tables.errors import ARCHIVE_ERRORS
from catalog.text.titles import parse_title

MOST_NAMED = 10  # of the files that were passed over


def import_posters(folder: Folder) -> str:
    """Give each image to the film that its name points to. A bad file does not stop the rest."""
    files = [entry for _, entry in sorted(folder.entries.items()) if entry.is_file()]
    finder, problems = FilmFinder(), []
    for done, file in enumerate(files, 1):
        try:
            if not (pks := finder.find(file.name)):
                raise images.BadImageError("is not named after exactly one film")
            name = store(images.shaped(_read(file)))
            Film.objects.filter(pk__in=pks).note(poster=name, poster_source=OWN_POSTER)
        except images.BadImageError as error:
            problems.append(f"{file.name} {error}.")
        folder.progress("Storing posters", done / len(files))
    lines = [f"Posters: stored {len(files) - len(problems):,} of {len(files):,} files."]
    lines += problems[:MOST_NAMED]
    if len(problems) > MOST_NAMED:
        lines.append(f"{len(problems) - MOST_NAMED:,} more were passed over.")
    return "\n".join(lines)


class FilmFinder:
    """Knows a file by its name in details.csv, or as tt0113277, a movieId, or Heat (1995)."""

    def find(self, file_name: str) -> list[int]:
        if listed := self._listed.get(unicodedata.normalize("NFC", file_name).lower()):
            return listed
        stem = PurePath(file_name).stem
        if numbered := re.fullmatch(r"(tt)?([0-9]{1,9})", stem.lower()):
            field = "imdb_id" if numbered[1] else "community_id"
            return list(Film.objects.filter(**{field: numbered[2]}).values_list("pk", flat=True))
        title = parse_title(stem)
        match = self._titles.match([title.name, *title.others], title.year)
        return match.ids if match and len(match.ids) == 1 and match.fit <= Fit.UNDATED else []

    @cached_property
    def _listed(self) -> dict[str, list[int]]:
        films = Film.objects.exclude(listed_poster="").exclude(listed_poster__contains="://")
        listed: dict[str, list[int]] = {}
        for pk, path in films.values_list("pk", "listed_poster"):
            listed.setdefault(re.split(r"[\\/]", path)[-1].lower(), []).append(pk)
        return listed

    @cached_property
    def _titles(self) -> TitleIndex:
        return TitleIndex.of_catalogue()


def _read(file: Source) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(images.LARGEST_FILE + 1)
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise images.BadImageError(f"cannot be read ({error})") from None
