"""Reads each pick's reason from the arithmetic that scored it, by leave-one-out attribution."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recommender.engine.arrays import Floats, Ints, best
from recommender.engine.serving.ranker import Ranker, level
from recommender.engine.serving.reasons import Breakdown, Kind, Reason
from recommender.engine.signals.strengths import Strengths

CHOSEN_GENRES = "Genres you chose"
SMALLEST_EFFECT = 0.03  # in log-odds; less is no reason
RUNNER_UP_SHARE = 0.6  # of the first film's effect, for a second to be named
# How many times a film's effect a chosen genre's boost must be to be named beside it, or alone.
GENRE_BESIDE, GENRE_ALONE = 3, 12
POOR_ODDS = -2.0  # below which a pick is a long shot
FILMS_IN_BREAKDOWN, TRIES_FOR_BREAKDOWN = 5, 12
# Columns that tell how good a film is, as against how widely it is watched.
MERITS = (".stars", ".above_usual", ".acclaim", ".dud_share")

# The search for causes.
MOST_VERSIONS = 32  # of the history, however many picks are explained at once
LATEST_LIKES = 2  # The sequence signals lean on these, and cannot name their evidence.
VOTE_DECAY = 0.3  # Picks vote on which films to try; each further choice counts this much less.
PERSON_SHARE = 0.25  # of a film's effect, for its director or actor to be named

Credit = tuple[Kind, str]  # a director or one of the cast, by name


class Cause(NamedTuple):
    position: int  # in the history
    effect: float  # how far the pick's score falls without it
    features: Floats  # the pick's features without it


@dataclass(frozen=True)
class Explainer:
    ranker: Ranker
    film_ids: Ints  # of the ranker's history
    genres: tuple[str, ...]
    genre_boost: Floats  # each film's boost from those genres

    def reasons(self, picks: Ints) -> list[Reason]:
        if not len(picks):
            return []
        tried = causes(self.ranker, picks)
        found = [[cause for cause in own if cause.effect >= SMALLEST_EFFECT] for own in tried]
        shares = self.ranker.contributions(picks)
        people = people_behind(self.ranker, picks, found)
        cases = zip(picks, shares, found, people, self._criteria(picks), strict=True)
        return [self._reason(*case) for case in cases]

    def breakdown(self, pick: int) -> Breakdown:
        picks = np.array([pick])
        shares = self._by_signal(self.ranker.contributions(picks)[0])
        bars = [(self.ranker.ensemble.signals[name].label, share) for name, share in shares.items()]
        if self.genre_boost[pick]:
            bars.append((CHOSEN_GENRES, float(self.genre_boost[pick])))
        behind = causes(self.ranker, picks, tries=TRIES_FOR_BREAKDOWN)[0][:FILMS_IN_BREAKDOWN]
        return Breakdown(
            sorted(bars, key=lambda bar: -bar[1]),
            [(int(self.film_ids[cause.position]), cause.effect) for cause in behind],
        )

    def _reason(
        self, pick: int, shares: Floats, found: list[Cause], person: Credit | None, criterion: str
    ) -> Reason:
        metadata, genre_boost = self.ranker.metadata, self.genre_boost[pick]
        by_signal = self._by_signal(shares)
        signal = max(by_signal, key=by_signal.__getitem__)
        if len(self.ranker.history) and not genre_boost and sum(by_signal.values()) < POOR_ODDS:
            return Reason(Kind.LONG_SHOT, signal=signal)  # Whatever speaks for it is outweighed.
        effect = found[0].effect if found else 0.0
        strong = [cause for cause in found[:2] if cause.effect >= RUNNER_UP_SHARE * effect]
        ids = tuple(int(self.film_ids[cause.position]) for cause in strong)
        genre = self._chosen_genre(pick) if genre_boost else ""
        if genre and genre_boost > GENRE_ALONE * effect:
            return Reason(Kind.GENRE, genre=genre, signal="chosen_genres")
        if criterion and by_signal["strengths"] > effect:
            return Reason(Kind.CRITERION, criterion=criterion, signal="strengths")
        if person and metadata.rows(ids[:1])[0] >= 0:  # A proxy's people are not the film's own.
            return Reason(person[0], ids[:1], person=person[1], signal="content")
        if genre and genre_boost > GENRE_BESIDE * effect:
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


def causes(ranker: Ranker, picks: Ints, tries: int = 3) -> list[list[Cause]]:
    """For each pick, the liked films that raise its score, strongest first."""
    history = ranker.history
    likes = np.flatnonzero(history.liked)
    found: list[list[Cause]] = [[] for _ in picks]
    if not len(likes):
        return found
    evidence = ranker.ensemble.evidence(history, picks)[likes]
    evidence[-LATEST_LIKES:] = np.inf
    leaders = np.argsort(-evidence, axis=0, kind="stable")[: LATEST_LIKES + tries]
    weights = VOTE_DECAY ** np.arange(len(leaders))
    votes = np.bincount(leaders.ravel(), weights.repeat(len(picks)))
    tried = best(votes, min(MOST_VERSIONS, int(np.count_nonzero(votes))))
    versions = np.argsort(-evidence[tried], axis=0, kind="stable")[: len(leaders)]
    asked = np.concatenate([picks, ranker.metadata.reference])
    features = ranker.ensemble.features(history.without_each(likes[tried]), asked)
    levels = level(ranker.combine(features[:, len(picks) :]))[:, 0]
    without = features[versions, np.arange(len(picks))]
    effects = ranker.scores(picks) - (ranker.combine(without) - levels[versions])
    positions, falls = likes[tried][versions].T.tolist(), effects.T.tolist()
    for pick, trials in enumerate(np.argsort(-effects.T, kind="stable").tolist()):
        found[pick] = [
            Cause(positions[pick][trial], falls[pick][trial], without[trial, pick])
            for trial in trials
            if falls[pick][trial] > 0
        ]
    return found


def people_behind(ranker: Ranker, picks: Ints, found: list[list[Cause]]) -> list[Credit | None]:
    """Someone shared with each pick's main cause, where that link carries enough of its effect."""
    films, metadata = ranker.history.films, ranker.metadata
    pairs = {n: (picks.item(n), films.item(own[0].position)) for n, own in enumerate(found) if own}
    people: list[Credit | None] = [None] * len(picks)
    roles = (Kind.CAST, "cast", metadata.cast), (Kind.DIRECTOR, "directors", metadata.directors)
    for kind, role, labels in roles:
        shared = {
            number: labels.name(min(both))
            for number, pair in pairs.items()
            if (both := labels.shared(*pair))
        }
        if not shared:
            continue
        linked = [name.startswith(f"content.{role}") for name in ranker.ensemble.columns]
        whole = ranker.features(picks[list(shared)])
        unlinked = np.where(linked, [found[number][0].features for number in shared], whole)
        with_link, without = ranker.combine(np.array([whole, unlinked]))
        for (number, name), loss in zip(shared.items(), with_link - without, strict=True):
            if loss >= PERSON_SHARE * found[number][0].effect:
                people[number] = kind, name
    return people
