"""An import's rows as its page lists them."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.history.dated_feedback import DatedFeedback
from accounts.models import ImportedFilm
from catalog.models import Film
from catalog.text.words import squash

SHOWN = ("title", "year", "genres", "directors", "rating_count")


class Line(NamedTuple):
    row: ImportedFilm
    feedback: DatedFeedback
    film: Film | None
    offered: list[Film]

    @property
    def marks(self) -> list[str]:
        feedback = self.feedback
        applies = {
            "Liked": feedback.thumb > 0,
            "Disliked": feedback.thumb < 0,
            "Seen": feedback.seen and not feedback.rated,
            "Watchlist": feedback.watchlist,
            "Not interested": feedback.dismissed,
        }
        return [mark for mark, shown in applies.items() if shown]

    @property
    def is_renamed(self) -> bool:
        """Whether the catalogue calls the film something else, which is worth a glance."""
        name, film = self.row.name, self.film
        return bool(film and (squash(film.title), film.year) != (squash(name.title), name.year))


def lines(rows: Sequence[ImportedFilm]) -> list[Line]:
    ids = {film_id for row in rows for film_id in (row.film_id, *row.offered) if film_id}
    films = Film.objects.only(*SHOWN).in_bulk(ids)
    return [
        Line(
            row,
            DatedFeedback.from_json(row.feedback),
            films.get(row.film_id),
            [films[film_id] for film_id in row.offered if film_id in films],
        )
        for row in rows
    ]
