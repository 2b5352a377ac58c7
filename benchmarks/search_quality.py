"""Measures how forgiving search is, on the site's own catalogue.

    python -m benchmarks.search_quality

Each of the 1,000 most rated films is searched for by its title, spoilt in one way. A film that
shares its title with another counts as found when either of them is.
"""

import random
import string
import sys
from collections import defaultdict
from collections.abc import Callable

from catalog.models import Film
from catalog.search import search
from catalog.text.words import words

FILMS = 1000


def with_typo(title: str, chance: random.Random) -> str:
    """Drop, add, replace or swap one letter."""
    at = chance.randrange(len(title))
    before, here, after = title[:at], title[at], title[at + 1 :]
    letter = chance.choice(string.ascii_lowercase)
    spoilt = [after, letter + here + after, letter + after, after[:1] + here + after[1:]]
    typed = before + chance.choice(spoilt)
    return typed if typed.strip() and typed != title else with_typo(title, chance)


def main() -> None:

    films = list(Film.objects.filter(rating_count__gt=0).order_by("-rating_count", "pk")[:FILMS])
    if not films:
        sys.exit("The catalogue has no rated films: run manage.py import_dataset first.")
    namesakes = defaultdict(set)
    for pk, title in Film.objects.values_list("pk", "title"):
        namesakes[title.lower()].add(pk)
    chance = random.Random(0)

    def top(query: str, count: int) -> set[int]:
        return set(search(query, count).ids.tolist())

    def found(film: Film, ids: set[int]) -> bool:
        return bool(ids & namesakes[film.title.lower()])

    trials: dict[str, Callable[[Film], bool]] = {
        "Exact title is first": lambda f: found(f, top(f.title, 1)),
        "Without accents or punctuation, first": lambda f: found(
            f, top(" ".join(words(f.title)), 1)
        ),
        "Title and year, that very film first": lambda f: f.pk in top(f"{f.title} {f.year}", 1),
        "One typo, in the top five": lambda f: found(f, top(with_typo(f.title.lower(), chance), 5)),
        "First half typed, in five suggestions": lambda f: found(
            f, set(search(f.title[: (len(f.title) + 1) // 2], 5, unfinished=True).ids.tolist())
        ),
    }
    print(f"{len(films):,} most rated of {Film.objects.count():,} films")
    for name, trial in trials.items():
        missed = [film.title for film in films if not trial(film)]
        print(f"{name:40} {1 - len(missed) / len(films):6.1%}  {'; '.join(missed[:4])}")


if __name__ == "__main__":
    main()
