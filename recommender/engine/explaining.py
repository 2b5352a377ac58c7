"""Reads each pick's reason from the arithmetic that scored it."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.causes import Cause, causes
from recommender.engine.facts import Facts
from recommender.engine.ranker import Ranker
from recommender.engine.reasons import Breakdown, Kind, Reason

CHOSEN_GENRES = "Genres you chose"
SMALLEST_EFFECT = 0.02  # in log-odds; less is no reason
RUNNER_UP_SHARE = 0.6  # of the first film's effect, for a second to be named
PERSON_SHARE = 0.25  # of a film's effect, for its director or actor to be named
OUTWEIGHED = 4  # A cause this many times weaker than another goes unmentioned.
POOR_ODDS = -1.5
FILMS_IN_BREAKDOWN = 5


@dataclass(frozen=True)
class Explainer:
    facts: Facts
    ranker: Ranker
    genres: tuple[str, ...]

    def reasons(self, picks: Ints) -> list[Reason]:
        if not len(picks):
            return []
        shares = self.ranker.contributions(self.ranker.features(picks))
        found = [
            [cause for cause in own if cause.effect >= SMALLEST_EFFECT]
            for own in causes(self.ranker, picks)
        ]
        return [
            self._reason(*case)
            for case in zip(picks, shares, found, self._people(picks, found), strict=True)
        ]

    def breakdown(self, pick: int) -> Breakdown:
        picks = np.array([pick])
        shares = self._by_signal(self.ranker.contributions(self.ranker.features(picks))[0])
        signals = self.ranker.ensemble.signals
        bars = [(signals[name].label, share) for name, share in shares.items()]
        if self.ranker.pull[pick]:
            bars.append((CHOSEN_GENRES, float(self.ranker.pull[pick])))
        behind = causes(self.ranker, picks, suspects_each=12)[0][:FILMS_IN_BREAKDOWN]
        return Breakdown(
            sorted(bars, key=lambda bar: -bar[1]),
            [(int(self.facts.ids[cause.film]), cause.effect) for cause in behind],
        )

    def _reason(
        self, pick: int, shares: Floats, found: list[Cause], person: tuple[Kind, str] | None
    ) -> Reason:
        by_signal = self._by_signal(shares)
        signal = max(by_signal, key=by_signal.__getitem__)
        pull = float(self.ranker.pull[pick])
        own_genres = self.facts.labels("genres", pick) if pull else []
        genre = next((genre for genre in self.genres if genre in own_genres), "")
        strong = [cause for cause in found[:2] if cause.effect >= RUNNER_UP_SHARE * found[0].effect]
        ids = tuple(int(self.facts.ids[cause.film]) for cause in strong)
        if genre and (not found or pull > OUTWEIGHED * 2 * found[0].effect):
            return Reason(Kind.GENRE, genre=genre, signal="chosen_genres")
        if person:
            return Reason(person[0], ids[:1], person=person[1], signal="content")
        if genre and pull * OUTWEIGHED > found[0].effect:
            return Reason(Kind.LIKED_AND_GENRE, ids[:1], genre=genre, signal=signal)
        if found:
            return Reason(Kind.LIKED, ids, signal=signal)
        return Reason(self._without_a_film(pick, shares), signal=signal)

    def _without_a_film(self, pick: int, shares: Floats) -> Kind:
        if shares.sum() > POOR_ODDS or not len(self.ranker.history):
            columns = self.ranker.ensemble.columns
            merit = sum(s for name, s in zip(columns, shares, strict=True) if _is_merit(name))
            if self.facts.acclaimed[pick] and (
                merit > shares.sum() - merit or not self.facts.well_known[pick]
            ):
                return Kind.ACCLAIMED
            if self.facts.well_known[pick]:
                return Kind.POPULAR
            if len(self.ranker.history):
                return Kind.HISTORY
        return Kind.LONG_SHOT

    def _people(self, picks: Ints, found: list[list[Cause]]) -> list[tuple[Kind, str] | None]:
        """Someone shared with the pick's main cause, where that link carries enough of its effect."""
        people: list[tuple[Kind, str] | None] = [None] * len(picks)
        for kind, field in ((Kind.CAST, "cast"), (Kind.DIRECTOR, "directors")):
            linked = np.char.startswith(list(self.ranker.ensemble.columns), f"content.{field}")
            shared = {
                number: min(names)
                for number, (pick, own) in enumerate(zip(picks, found, strict=True))
                if own
                and (
                    names := {*self.facts.labels(field, pick)}
                    & {*self.facts.labels(field, own[0].film)}
                )
            }
            if not shared:
                continue
            whole = self.ranker.features(picks[list(shared)])
            unlinked = np.where(linked, [found[number][0].features for number in shared], whole)
            losses = self.ranker.combine(whole) - self.ranker.combine(unlinked)
            for (number, name), loss in zip(shared.items(), losses, strict=True):
                if loss >= PERSON_SHARE * found[number][0].effect:
                    people[number] = kind, name
        return people

    def _by_signal(self, shares: Floats) -> dict[str, float]:
        return {
            name: float(shares[span].sum()) for name, span in self.ranker.ensemble.spans.items()
        }


def _is_merit(column: str) -> bool:
    """Whether a column tells how good a film is, as against how widely it is watched."""
    return column.rpartition(".")[2] in ("stars", "above_usual", "acclaim", "dud_share")
