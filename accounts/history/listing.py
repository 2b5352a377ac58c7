"""An import's rows as its pages list them."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.feedback import Feedback, Fields
from accounts.history.dated_feedback import DatedFeedback, fill_gaps
from accounts.history.entries import imdb_code
from accounts.models import ImportedFilm, Member
from accounts.opinions import feedback_of
from catalog.models import Film
from catalog.text.words import squash

LETTERBOXD = ("https://boxd.it/", "https://letterboxd.com/")


class Option(NamedTuple):
    """A film to choose, with what tells it from its namesakes."""

    film: Film

    @property
    def facts(self) -> str:
        film = self.film
        parts = [
            ", ".join(film.directors[:2]),
            film.cast and f"With {', '.join(film.cast[:2])}",
            film.other_titles and f"Also called {film.other_titles[0]}",
            film.runtime and f"{film.runtime} min",
            ", ".join(film.genres[:3]),
            f"{film.rating_count:,} rating{'' if film.rating_count == 1 else 's'}",
        ]
        return " · ".join(str(part) for part in parts if part)

    @property
    def imdb_code(self) -> str:
        return imdb_code(self.film.imdb_id)


class Line(NamedTuple):
    row: ImportedFilm
    given: DatedFeedback  # in the file
    held: Feedback  # in the member's history now
    film: Film | None
    options: list[Option]

    @property
    def shown(self) -> Feedback:
        """What the file gives, less whatever the history does not hold."""
        return self.given.edited({name: getattr(Feedback, name) for name in self._missing})

    @property
    def marks(self) -> list[str]:
        return _marks(self.shown)

    @property
    def shortfall(self) -> str:
        """What of the row is not in the history, and why."""
        if not (missing := self._missing):
            return ""
        lost = _in_words(Feedback(**missing))
        if self.given.missing_from(fill_gaps(DatedFeedback(**vars(self.held)), self.given)):
            return f"Not kept: {lost}. Your history has something newer: {_in_words(self.held)}."
        return f"Not in your history: {lost}. Import the file again to restore it."

    @property
    def is_renamed(self) -> bool:
        """Whether the catalogue calls the film something else, which is worth a glance."""
        name, film = self.row.name, self.film
        return bool(film and (squash(film.title), film.year) != (squash(name.title), name.year))

    @property
    def letterboxd_url(self) -> str:
        """The row's own page, if the address in the file can be trusted with a link."""
        return address if (address := self.row.name.address).startswith(LETTERBOXD) else ""

    @property
    def _missing(self) -> Fields:
        return self.given.missing_from(self.held) if self.film else {}


def lines(member: Member, rows: Sequence[ImportedFilm], found: Sequence[int] = ()) -> list[Line]:
    """Each row's options are the films that were offered, its match, and any that were `found`."""
    options = [list(dict.fromkeys([*row.offered, row.film_id, *found])) for row in rows]
    films = Film.objects.in_bulk({film_id for ids in options for film_id in ids if film_id})
    held = feedback_of(member, [row.film_id for row in rows if row.film_id])
    return [
        Line(
            row,
            DatedFeedback.from_json(row.feedback),
            held.get(row.film_id or 0, Feedback()),
            films.get(row.film_id),
            [Option(films[film_id]) for film_id in ids if film_id in films],
        )
        for row, ids in zip(rows, options, strict=True)
    ]


def _marks(feedback: Feedback) -> list[str]:
    applies = {
        "Liked": feedback.thumb > 0,
        "Disliked": feedback.thumb < 0,
        "Seen": feedback.seen and not feedback.rated,
        "Watchlist": feedback.watchlist,
        "Not interested": feedback.dismissed,
        "Not used for picks": feedback.muted,
    }
    scores = [f"{name.capitalize()} {stars:g}" for name, stars in feedback.scores.items() if stars]
    return [mark for mark, shown in applies.items() if shown] + scores


def _in_words(feedback: Feedback) -> str:
    stars = [f"{feedback.stars:g} out of 5"] if feedback.stars else []
    return ", ".join([*stars, *_marks(feedback)])
