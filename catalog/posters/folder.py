"""Posters that an operator supplies as files."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import PurePosixPath

from catalog.datasets import FilmRecord
from catalog.datasets.folder import Folder
from catalog.importing.pairing import pair_films, pairing_rows
from catalog.matching import Fit, TitleIndex
from catalog.models import OWN_POSTER, Film
from catalog.posters import images
from catalog.posters.images import BadImageError
from catalog.posters.stored import store
from catalog.tables import Source
from catalog.tables.errors import ARCHIVE_ERRORS
from catalog.text.titles import parse_title

MAC_METADATA = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
NAMED_BY_FOLDER = ("poster", "cover", "folder")  # as media servers keep them: Heat/poster.jpg
ADVICE = "Add the year, or name it by id, like tt0113277 or movieId-6"
FEWEST_NUMBERED = 5  # files, for their numbers to be taken as movie ids
MOST_NAMED = 10  # of the files that were used


def import_posters(folder: Folder, of_set: Mapping[int, FilmRecord] | None = None) -> str:
    """Give each image to the film that its name points to, and report every file not used.

    Posters that come with a set go by that set's movie ids, and yield to an admin's edits.
    """
    files, finder = _files(folder.path), FilmsByFileName(of_set)
    # Alone, or beside Heat.jpg, 1917.jpg is likelier a film that the catalogue lacks than an id.
    names = [PurePosixPath(path).stem for path in files]
    are_few = sum(map(str.isdecimal, names)) < FEWEST_NUMBERED
    by_title = not of_set and (are_few or any(map(finder.is_bare_title, names)))
    used: dict[int, str] = {}
    problems, by_number = [], []
    for done, (path, file) in enumerate(files.items(), 1):
        try:
            pks = finder.find(PurePosixPath(folder.name, path))
            if earlier := next((used[pk] for pk in pks if pk in used), None):
                raise BadImageError(f"is for the same film as {earlier}")
            films = Film.objects.filter(pk__in=pks)
            is_number = pks == finder.numbered(PurePosixPath(path).stem) and not of_set
            if is_number and by_title:
                raise BadImageError(
                    f"could be a title, or the movieId of {films.first()}. {ADVICE}"
                )
            films = films.exclude(edits__has_key="poster") if of_set else films
            if not films.note(poster=store(images.shaped(_read(file))), poster_source=OWN_POSTER):
                raise BadImageError("is for a film whose poster an admin has chosen")
            used |= dict.fromkeys(pks, path)
            if is_number:
                by_number.append(f"{path} was read as the movieId of {films.first()}.")
        except BadImageError as error:
            problems.append(f"{path} {error}.")
        folder.progress("Storing posters", done / len(files))
    if len(by_number) > MOST_NAMED:
        by_number[MOST_NAMED:] = [f"So were {len(by_number) - MOST_NAMED:,} more."]
    summary = f"Posters: stored {len(files) - len(problems):,} of {len(files):,} files."
    return "\n".join([summary, *by_number, *problems])


class FilmsByFileName:
    """Knows a file by its name in details.csv, or as tt0113277, movieId-6, 6 or Heat (1995)."""

    def __init__(self, of_set: Mapping[int, FilmRecord] | None) -> None:
        self._rows = pairing_rows(Film.objects.all(), "listed_poster")
        keys = {row["community_id"]: key for key, row in self._rows.items()}
        keys = pair_films(of_set, self._rows) if of_set else keys
        self._by_movie_id = {movie_id: self._rows[key]["pk"] for movie_id, key in keys.items()}
        self._by_imdb_id, self._by_file_name = defaultdict(set), defaultdict(list)
        for row in self._rows.values():
            self._by_imdb_id[row["imdb_id"]].add(row["pk"])
            if (listed := row.get("listed_poster")) and "://" not in listed:
                parts = _parts(listed)
                self._by_file_name[parts[0]].append((parts, row["pk"]))

    def find(self, path: PurePosixPath) -> set[int]:
        """Several films share a file only where details.csv says so."""
        if listed := self._listed(_parts(str(path))):
            return listed
        name = path.parent.name if path.stem.lower() in NAMED_BY_FOLDER else path.stem
        if imdb := re.fullmatch(r"tt([0-9]{1,9})", name.lower()):
            pks = self._by_imdb_id[int(imdb[1])]
        elif name.lower().startswith("movieid-"):
            pks = self.numbered(name.partition("-")[2])
        else:
            pks = self.numbered(name) | self._titled(name)
        if not pks:
            raise BadImageError("is not named after a film in the catalogue")
        if len(pks) > 1:
            films = Film.objects.filter(pk__in=pks).order_by("year", "pk")
            raise BadImageError(f"could be {' or '.join(map(str, films))}. {ADVICE}")
        return pks

    def numbered(self, name: str) -> set[int]:
        pk = self._by_movie_id.get(int(name)) if re.fullmatch("[0-9]{1,18}", name) else None
        return {pk} if pk else set()

    def is_bare_title(self, name: str) -> bool:
        return not (name.isdecimal() or parse_title(name).year) and bool(self._titled(name))

    def _listed(self, parts: list[str]) -> set[int]:
        """Where one name is listed in several folders, the folder must agree too."""
        listings = self._by_file_name[parts[0]]
        if any(listed != listings[0][0] for listed, _ in listings):
            return {pk for listed, pk in listings if listed == parts[: len(listed)]}
        return {pk for _, pk in listings}

    def _titled(self, name: str) -> set[int]:
        title = parse_title(name)
        match = self._titles.match([title.name, *title.others], title.year)
        return set(match.ids) if match and match.fit <= Fit.UNDATED else set()

    @cached_property
    def _titles(self) -> TitleIndex:
        return TitleIndex.of_catalogue()


def _files(top: Source) -> dict[str, Source]:
    """Give the files at any depth, in order, by their paths from the top."""
    found: dict[str, Source]
    if isinstance(top, zipfile.Path):
        names = (name for name in top.root.namelist() if name.startswith(top.at))
        found = {name.removeprefix(top.at): zipfile.Path(top.root, name) for name in names}
    else:
        found = {path.relative_to(top).as_posix(): path for path in top.rglob("*")}
    wanted = (path for path in sorted(found) if not MAC_METADATA.search(path))
    return {path: found[path] for path in wanted if not found[path].is_dir()}


def _parts(path: str) -> list[str]:
    """The file's name, then its folders from the nearest outwards."""
    return re.split(r"[\\/]", unicodedata.normalize("NFC", path).lower())[::-1]


def _read(file: Source) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(images.LARGEST_FILE + 1)
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise BadImageError(f"cannot be read ({error})") from None
