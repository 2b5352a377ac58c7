"""What the apps above the catalogue may plug into. They register in their `AppConfig.ready`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Hook(Generic[Arguments, Answer]):
    def __init__(self) -> None:
        self.__qualname__ = "hook"  # Django names an on_commit callback by this when it fails
        self.receivers: list[Callable[Arguments, Answer]] = []

    def register(self, receiver: Callable[Arguments, Answer]) -> None:
        if receiver not in self.receivers:
            self.receivers.append(receiver)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> list[Answer]:
        return [receiver(*args, **kwargs) for receiver in self.receivers]


class Wanted(NamedTuple):
    """A film that the catalogue lacks. It is sent to Wikidata, so it says nothing of who asked."""

    title: str
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None


# Films were added, or gained titles or outside ids. Called after the commit, at times in a
# request, so a receiver should only queue its work.
catalogue_grew: Hook[[], object] = Hook()

# The community ratings were replaced. Called after the commit.
community_changed: Hook[[], object] = Hook()

# Asks which films should be looked up.
wanted_films: Hook[[], Iterable[Wanted]] = Hook()

# The film with the first id is about to be merged into the film with the second, in this
# transaction. Foreign keys are moved afterwards, so a receiver need only settle rows that would
# collide, and ids kept outside a foreign key.
merging_films: Hook[[int, int], object] = Hook()
