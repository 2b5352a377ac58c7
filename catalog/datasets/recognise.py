"""Tells a set's layout from the names of its files."""

from collections.abc import Callable
from pathlib import Path

from catalog.datasets.folder import Folder, open_folder
from catalog.datasets.movielens import read_100k_layout, read_csv_layout, read_dat_layout
from catalog.datasets.netflix import read_netflix
from catalog.datasets.research import read_book_crossing, read_ciao, read_yahoo
from catalog.datasets.shape import HALF_STARS, RatingScale, RatingSet
from catalog.tables import BadInput
from jobs.progress import Progress, silent

CSV_FILES = ("ratings.csv", "movies.csv", "films.csv")
# The published layouts, each known by any one of its files.
LAYOUTS: dict[tuple[str, ...], Callable[[Folder], RatingSet]] = {
    ("u.data", "u.item"): read_100k_layout,
    ("ratings.dat", "movies.dat"): read_dat_layout,
    ("movie_titles.txt", "movie_titles.csv"): read_netflix,
    ("data_movies.txt",): read_yahoo,
    ("movie-ratings.txt",): read_ciao,
    ("bx-ratings.csv",): read_book_crossing,
}


def read_dataset(
    path: Path | str, *, scale: RatingScale | None = None, progress: Progress = silent
) -> RatingSet:
    """Read a folder or ZIP in any known layout. `scale` is that of an operator's ratings.csv."""
    with open_folder(Path(path), progress) as folder:
        if folder.find(*CSV_FILES):
            return read_csv_layout(folder, scale or HALF_STARS)
        for files, read in LAYOUTS.items():
            if not folder.find(*files):
                continue
            if scale:
                raise BadInput(folder.path, "this layout has its own scale; leave out --scale")
            return read(folder)
        others = ", ".join(files[0] for files in LAYOUTS)
        cause = f"no data set here: expected movies.csv and ratings.csv, or one of {others}"
        raise BadInput(folder.path, cause)
