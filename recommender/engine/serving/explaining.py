"""Reads each pick's reason from the arithmetic that scored it."""

from dataclasses import dataclass

import numpy as np

from recommender.engine.arrays import Floats, Ints
from recommender.engine.serving.causes import Cause, causes, people_behind
from recommender.engine.serving.ranker import Ranker
from recommender.engine.serving.reasons import Breakdown, Kind, Reason
from recommender.engine.signals.strengths import Strengths

CHOSEN_GENRES = "Genres you chose"
SMALLEST_EFFECT = 0.03  # in log-odds; less is no reason
RUNNER_UP_SHARE = 0.6  # of the first film's effect, for a second to be named
# How many times a film's effect a chosen genre's pull must be to be named beside it, or alone.
GENRE_BESIDE, GENRE_ALONE = 3, 12
POOR_ODDS = -2.0
FILMS_IN_BREAKDOWN = 5
# Columns that tell how good a film is, as against how widely it is watched.
MERITS = (".stars", ".above_usual", ".acclaim", ".dud_share")


@dataclass(frozen=True)
class Explainer:
    ranker: Ranker
    film_ids: Ints  # of the ranker's history
    genres: tuple[str, ...]
    pull: Floats  # each film's bonus from those genres

    def reasons(self, picks: Ints) -> list[Reason]:
        if not len(picks):
            return []
        found = [
            [cause for cause in own if cause.effect >= SMALLEST_EFFECT]
            for own in causes(self.ranker, picks)
        ]
        shares = self.ranker.contributions(picks)
        people = people_behind(self.ranker, picks, found)
        cases = zip(picks, shares, found, people, self._criteria(picks), strict=True)
        return [self._reason(*case) for case in cases]

    def breakdown(self, pick: int) -> Breakdown:
        picks = np.array([pick])
        shares = self._by_signal(self.ranker.contributions(picks)[0])
        bars = [(self.ranker.ensemble.signals[name].label, share) for name, share in shares.items()]
        if self.pull[pick]:
            bars.append((CHOSEN_GENRES, float(self.pull[pick])))
        behind = causes(self.ranker, picks, suspects_each=12)[0][:FILMS_IN_BREAKDOWN]
        return Breakdown(
            sorted(bars, key=lambda bar: -bar[1]),
            [(int(self.film_ids[cause.position]), cause.effect) for cause in behind],
        )

    def _reason(
        self,
        pick: int,
        shares: Floats,
        found: list[Cause],
        person: tuple[Kind, str] | None,
        criterion: str,
    ) -> Reason:
        metadata, pull = self.ranker.metadata, self.pull[pick]
        by_signal = self._by_signal(shares)
        signal = max(by_signal, key=by_signal.__getitem__)
        if len(self.ranker.history) and not pull and sum(by_signal.values()) < POOR_ODDS:
            return Reason(Kind.LONG_SHOT, signal=signal)  # Whatever speaks for it is outweighed.
        effect = found[0].effect if found else 0.0
        strong = [cause for cause in found[:2] if cause.effect >= RUNNER_UP_SHARE * effect]
        ids = tuple(int(self.film_ids[cause.position]) for cause in strong)
        genre = self._chosen_genre(pick) if pull else ""
        if genre and pull > GENRE_ALONE * effect:
            return Reason(Kind.GENRE, genre=genre, signal="chosen_genres")
        if criterion and by_signal["strengths"] > effect:
            return Reason(Kind.CRITERION, criterion=criterion, signal="strengths")
        if person and metadata.rows(ids[:1])[0] >= 0:  # A stand-in's people are not the film's own.
            return Reason(person[0], ids[:1], person=person[1], signal="content")
        if genre and pull > GENRE_BESIDE * effect:
            return Reason(Kind.LIKED_AND_GENRE, ids[:1], genre=genre, signal=signal)
        if found:
            return Reason(Kind.LIKED, ids, signal=signal)
        return Reason(self._without_a_film(pick, shares), signal=signal)

    def _chosen_genre(self, pick: int) -> str:
        genres = self.ranker.metadata.genres
        own = {genres.name(genre) for genre in genres.carried_by(pick)}
        return next(name for name in self.genres if name in own)

    def _without_a_film(self, pick: int, shares: Floats) -> Kind:
        metadata, personal = self.ranker.metadata, len(self.ranker.history) > 0
        merit = shares[[name.endswith(MERITS) for name in self.ranker.ensemble.columns]].sum()
        if metadata.acclaimed[pick] and (2 * merit > shares.sum() or not metadata.well_known[pick]):
            return Kind.ACCLAIMED
        if metadata.well_known[pick]:
            return Kind.POPULAR
        return Kind.HISTORY if personal else Kind.LONG_SHOT

    def _criteria(self, picks: Ints) -> list[str]:
        strengths = self.ranker.ensemble.signals.get("strengths")
        if isinstance(strengths, Strengths):
            return strengths.criteria_behind(self.ranker.history, picks)
        return [""] * len(picks)

    def _by_signal(self, shares: Floats) -> dict[str, float]:
        own = shares.tolist()
        return {name: sum(own[span]) for name, span in self.ranker.ensemble.spans.items()}
