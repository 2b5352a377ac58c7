"""The one place where reasons become sentences."""

from collections.abc import Mapping
from typing import Any

from accounts.feedback import CRITERIA
from recommender.engine.serving.reasons import Kind, Reason

SENTENCES = {
    Kind.LIKED: "Because you liked {films}",
    Kind.LIKED_AND_GENRE: "Because you liked {films}, and you like {genre}",
    Kind.SERIES: "From the same series as {films}",
    Kind.DIRECTOR: "Directed by {person}, like {films}",
    Kind.CAST: "With {person}, like {films}",
    Kind.GENRE_PAIR: "Mixes {genre}, like {films}",
    Kind.SIMILAR: "In the vein of {films}",
    Kind.GENRE: "Because you like {genre}",
    Kind.LIKED_DIRECTOR: "Directed by {person}, whose work you have liked",
    Kind.LIKED_GENRE: "{genre} is often among your likes",
    Kind.CRITERION: "Praised for its {criterion}, which matters to you",
    Kind.HISTORY: "Fits your viewing as a whole",
    Kind.POPULAR: "Widely watched by other viewers",
    Kind.ACCLAIMED: "Highly rated by other viewers",
    Kind.LONG_SHOT: "A long shot: little points to it yet",
    Kind.NEW: "New to the catalogue",
}


def evidence(reason: Reason) -> dict[str, Any]:
    """The reason as JSON data, with its criterion by name."""
    criterion = "" if reason.criterion is None else CRITERIA[reason.criterion]
    named = {"kind": reason.kind.value, "film_ids": list(reason.film_ids), "criterion": criterion}
    return vars(reason) | named


def word(reason: Reason, titles: Mapping[int, str]) -> str:
    """`titles` must hold those of the reason's films."""
    films = " and ".join(titles[film_id] for film_id in reason.film_ids)
    return SENTENCES[reason.kind].format_map(evidence(reason) | {"films": films})
