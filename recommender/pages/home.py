"""The rows of the home page. No film stands in two of them."""

from collections.abc import Collection, Sequence
from random import Random

from recommender.cards import Programme, Row
from recommender.pages.well_known import well_known

TOP_PICKS = 13  # One to lead, and twelve to fill any grid.
WELL_KNOWN = 12
ROW_LENGTH = 10
LIKED_ROWS = 3
SHUFFLE_POOL = 40
GUEST_GENRES = ("Comedy", "Sci-Fi", "Crime", "Animation")


def personal_rows(programme: Programme, shuffles: dict[str, str]) -> list[Row]:
    """`shuffles` maps a genre to the seed that its row is shuffled with."""
    taken = list(programme.watchlist)
    rows: list[Row] = []

    def add(row: Row) -> None:
        rows.append(row)
        taken.extend(row.film_ids)

    add(Row("top picks", programme.top(TOP_PICKS, exclude=taken)))
    for anchor_id in programme.advice.anchors(LIKED_ROWS):
        alike = programme.similar([anchor_id], ROW_LENGTH, exclude=taken)
        add(Row("because you liked", alike, anchor_id=anchor_id))
    for genre in programme.viewer.genres:
        row = Row("genre row", _best_of(programme, genre, ROW_LENGTH, taken), genre=genre)
        if genre in shuffles:
            row = shuffled_row(programme, genre, shuffles[genre], taken, current=row.film_ids)
        add(row)
    return [*rows, Row("watchlist row", programme.watchlist[:ROW_LENGTH])]


def shuffled_row(
    programme: Programme, genre: str, seed: str, taken: Collection[int], current: Sequence[int]
) -> Row:
    """A draw from the genre's next best films. The current ones stay only if those run short."""
    dice = Random(seed)
    ranked = _best_of(programme, genre, SHUFFLE_POOL, taken)
    dice.shuffle(ranked)
    ranked.sort(key=set(current).__contains__)
    return Row("genre row", ranked[:ROW_LENGTH], genre=genre)


def guest_rows(programme: Programme) -> list[Row]:
    rows = [Row("well known", well_known(programme, [], WELL_KNOWN))]
    for genre in GUEST_GENRES:
        taken = [film_id for row in rows for film_id in row.film_ids]
        famous = well_known(programme, [genre], ROW_LENGTH, taken)
        rows.append(Row("genre row", famous, genre=genre))
    return rows


def _best_of(programme: Programme, genre: str, count: int, taken: Collection[int]) -> list[int]:
    return programme.top(count, within=programme.shelf.in_genres([genre]), exclude=taken)
