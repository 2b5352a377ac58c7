"""Chooses each pick's reason, from the arithmetic that scored it and what makes sense to say."""

from dataclasses import dataclass, replace

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, ratio
from recommender.engine.data.labels import Labels
from recommender.engine.lazy import lazy
from recommender.engine.serving.causes import Cause, behind, citable
from recommender.engine.serving.ranker import Ranker
from recommender.engine.serving.reasons import Breakdown, Kind, Reason
from recommender.engine.signals.strengths import Strengths

CHOSEN_GENRES = "Genres you chose"
GENRE_BESIDE = 3  # times a film's effect, for a chosen genre's boost to be named beside it
POOR_ODDS = -2.0  # below which a pick is a long shot
FILMS_IN_BREAKDOWN = 5
# Columns that tell how good a film is, as against how widely it is watched.
MERITS = (".stars", ".above_usual", ".acclaim", ".dud_share")
TELLING_PAIR = 0.02  # Two genres that meet in a larger share of the catalogue say too little.
# A genre is a viewer's own from this many likes, at this many times its share of all ratings.
GENRE_LIKES, GENRE_LIFT = 3, 1.4


@dataclass
class Explainer:
    """A reason depends on the viewer and the film alone, so every page gives the same one."""

    ranker: Ranker
    film_ids: Ints  # of the ranker's history
    genres: tuple[str, ...]
    genre_boost: Floats  # each film's boost from those genres

    def reasons(self, picks: Ints) -> list[Reason]:
        if not len(picks):
            return []
        shares, found = self.ranker.contributions(picks), citable(self.ranker, picks)
        cases = zip(picks.tolist(), shares, found, self._criteria(picks), strict=True)
        return [self._reason(*case) for case in cases]

    def breakdown(self, pick: int) -> Breakdown:
        shares = self._by_signal(self.ranker.contributions(np.array([pick]))[0])
        bars = [(self.ranker.ensemble.signals[name].label, share) for name, share in shares.items()]
        if self.genre_boost[pick]:
            bars.append((CHOSEN_GENRES, float(self.genre_boost[pick])))
        causes = behind(self.ranker, pick)[:FILMS_IN_BREAKDOWN]
        return Breakdown(
            sorted(bars, key=lambda bar: -bar[1]),
            [(int(self.film_ids[cause.position]), cause.effect) for cause in causes],
        )

    def _reason(
        self, pick: int, shares: Floats, found: list[Cause], criterion: int | None
    ) -> Reason:
        genre_boost, by_signal = self.genre_boost[pick], self._by_signal(shares)
        signal = max(by_signal, key=by_signal.__getitem__)
        if len(self.ranker.history) and not genre_boost and sum(by_signal.values()) < POOR_ODDS:
            return Reason(Kind.LONG_SHOT, signal=signal)  # Whatever speaks for it is outweighed.
        genre = self._chosen_genre(pick) if genre_boost else ""
        if genre and not found:
            return Reason(Kind.GENRE, genre=genre, signal="chosen_genres")
        effect = found[0].effect if found else 0.0
        if criterion is not None and by_signal["strengths"] > effect:
            return Reason(Kind.CRITERION, criterion=criterion, signal="strengths")
        if not found:
            reason = self._from_likes(pick, shares) or Reason(self._from_the_crowd(pick, shares))
            return replace(reason, signal=signal)
        ids = tuple(int(self.film_ids[cause.position]) for cause in found)
        if self._own_films[found[0].position] and (link := self._link(pick, found[0].position)):
            return replace(link, film_ids=ids[:1], signal=signal)
        if genre_boost > GENRE_BESIDE * effect:
            return Reason(Kind.LIKED_AND_GENRE, ids[:1], genre=genre, signal=signal)
        return Reason(Kind.LIKED, ids, signal=signal)

    def _link(self, pick: int, position: int) -> Reason | None:
        """The most telling thing that the pick shares with a film of the viewer's."""
        metadata, film = self.ranker.metadata, self.ranker.history.films.item(position)
        if metadata.first_parts[pick] == metadata.first_parts[film]:
            return Reason(Kind.SERIES)
        for kind, people in ((Kind.DIRECTOR, metadata.directors), (Kind.CAST, metadata.cast)):
            if both := people.shared(pick, film):
                best_known = max(sorted(both), key=people.frequencies.item)
                return Reason(kind, person=people.name(best_known))
        genres = metadata.genres
        pair = sorted(sorted(genres.shared(pick, film)), key=genres.frequencies.item)[:2]
        if len(pair) == 2 and genres.together[pair[0], pair[1]] <= TELLING_PAIR * len(metadata):
            return Reason(Kind.GENRE_PAIR, genre=" and ".join(map(genres.name, sorted(pair))))
        return None

    def _from_likes(self, pick: int, shares: Floats) -> Reason | None:
        """Where no one film can be named: what the pick shares with several, if that counted."""
        metadata = self.ranker.metadata
        if self._share_of("director", shares) > 0:
            for director in metadata.directors.carried_by(pick):
                if self._liked_directors[director]:
                    return Reason(Kind.LIKED_DIRECTOR, person=metadata.directors.name(director))
        if self._share_of("genre", shares) > 0:
            genre = max(metadata.genres.carried_by(pick), key=self._genre_lifts.item, default=None)
            if genre is not None and self._genre_lifts[genre] >= GENRE_LIFT:
                return Reason(Kind.LIKED_GENRE, genre=metadata.genres.name(genre))
        return None

    def _from_the_crowd(self, pick: int, shares: Floats) -> Kind:
        metadata, personal = self.ranker.metadata, len(self.ranker.history) > 0
        merit = shares[[name.endswith(MERITS) for name in self.ranker.ensemble.columns]].sum()
        if metadata.acclaimed[pick] and (2 * merit > shares.sum() or not metadata.well_known[pick]):
            return Kind.ACCLAIMED
        if metadata.well_known[pick]:
            return Kind.POPULAR
        return Kind.HISTORY if personal else Kind.LONG_SHOT

    @lazy
    def _own_films(self) -> Mask:
        """False where a proxy stands in the history, whose people are not the film's own."""
        return self.ranker.metadata.rows(self.film_ids) >= 0

    @lazy
    def _liked_directors(self) -> Mask:
        """Those of whose films the viewer liked at least half."""
        liked, watched = self._tallies(self.ranker.metadata.directors)
        return (liked > 0) & (2 * liked >= watched)

    @lazy
    def _genre_lifts(self) -> Floats:
        """Each genre's share of the viewer's likes, over its share of all ratings."""
        liked, _ = self._tallies(self.ranker.metadata.genres)
        expected = self.ranker.metadata.genre_shares * self.ranker.history.liked.sum()
        return ratio(liked, expected) * (liked >= GENRE_LIKES)

    def _tallies(self, labels: Labels) -> tuple[Floats, Floats]:
        """For each label, how many films with it the viewer liked, and how many they rated."""
        history = self.ranker.history
        counted = np.array([history.liked, history.rated]) & self._own_films
        liked, rated = counted.astype(np.float32) @ labels.matrix[history.films]
        return liked, rated

    def _share_of(self, subject: str, shares: Floats) -> float:
        return shares[[subject in name for name in self.ranker.ensemble.columns]].sum()

    def _chosen_genre(self, pick: int) -> str:
        genres = self.ranker.metadata.genres
        own = {genres.name(genre) for genre in genres.carried_by(pick)}
        return next(name for name in self.genres if name in own)

    def _criteria(self, picks: Ints) -> list[int | None]:
        strengths = self.ranker.ensemble.signals.get("strengths")
        if isinstance(strengths, Strengths):
            return strengths.criteria_behind(self.ranker.history, picks)
        return [None] * len(picks)

    def _by_signal(self, shares: Floats) -> dict[str, float]:
        own = shares.tolist()
        return {name: sum(own[span]) for name, span in self.ranker.ensemble.spans.items()}
