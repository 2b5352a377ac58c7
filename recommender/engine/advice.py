"""Everything that one request asks about one viewer. Film ids go in and come out."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best, ratio
from recommender.engine.chosen_genres import genre_pull
from recommender.engine.ensemble import Ensemble, Scouting
from recommender.engine.explaining import Explainer
from recommender.engine.facts import Facts
from recommender.engine.fame_dial import fame_lean, favourites
from recommender.engine.history import History, Viewer
from recommender.engine.ranker import Ranker
from recommender.engine.reasons import Breakdown, Kind, Pick, Reason
from recommender.engine.scale import HIGHEST, LIKE, LOWEST, NO_VERDICT
from recommender.engine.variety import varied

Ids = Sequence[int] | Ints
ANCHORS_CONSIDERED = 30
STARS_AT_ONCE = 2000
UNKNOWN_ODDS = -3.0  # for a film that is newer than the model


class Advice:
    def __init__(
        self, facts: Facts, stars: Ensemble, order: Ensemble | None, viewer: Viewer
    ) -> None:
        self._facts, self._stars = facts, stars
        self._history = viewer.history(facts.rows(viewer.film_ids))
        self._watched = facts.mask(viewer.film_ids)
        self._open = ~self._watched & ~facts.mask(viewer.hidden_ids)
        pull = genre_pull(facts, viewer.genres, len(self._history))
        self._ranker = Ranker(order or stars, order is None, self._history, pull)
        self._explainer = Explainer(facts, self._ranker, viewer.genres)

    def top(
        self,
        count: int,
        *,
        among: Ids | None = None,
        exclude: Collection[int] = (),
        obscurity: float = 0.0,
        min_stars: float | None = None,
    ) -> list[int]:
        """The best picks, after the variety rules; fewer only when the allowed films run out.

        `obscurity` runs from -1, for famous films, to 1, for hidden gems.
        """
        allowed = self._allowed(among, exclude)
        lean = fame_lean(self._facts, obscurity)
        favoured = [favourites(lean, allowed)] if obscurity else []
        shortlist = self._shortlist(allowed, count, *favoured)
        if min_stars is not None:
            shortlist = self._good_enough(shortlist, allowed, min_stars, count)
        ranked = shortlist[best(self._ranker.scores(shortlist) + lean[shortlist], len(shortlist))]
        return self._ids(varied(ranked, count, self._facts, self._watched))

    def shortlist(self, *, among: Ids | None = None, exclude: Collection[int] = ()) -> list[int]:
        """The few hundred films that are worth scoring for this viewer, in no order."""
        return self._ids(self._shortlist(self._allowed(among, exclude), 0))

    def similar(
        self, film_ids: Ids, count: int, *, among: Ids | None = None, exclude: Collection[int] = ()
    ) -> list[int]:
        """Films like the given ones that are new to this viewer."""
        rows = self._facts.rows(film_ids)
        rows = rows[rows >= 0]
        allowed = np.flatnonzero(self._allowed(among, [*exclude, *film_ids]))
        if not len(rows) or not len(allowed):
            return []
        given = History.of(rows, np.full(len(rows), LIKE), np.full(len(rows), np.nan))
        likeness = self._ranker.ensemble.evidence(given, allowed).sum(axis=0)
        # Likeness alone favours obscure films that share one rater or one rare word.
        likeness *= np.log(self._facts.counts[allowed] + 2) * self._facts.usual_stars[allowed]
        leaders = best(likeness, 4 * count)
        ranked = allowed[leaders[likeness[leaders] > 0]]
        return self._ids(
            varied(ranked, count, self._facts, self._watched | self._facts.mask(film_ids))
        )

    def anchors(self, count: int) -> list[int]:
        """Liked films to head "Because you liked" rows: recent, loved and unlike each other."""
        history = self._history
        fame = np.log(self._facts.counts[history.films] + 2)
        merit = history.liked * (0.2 + history.recency(8)[0]) * (history.stars - 3) * fame
        candidates = best(merit, min(ANCHORS_CONSIDERED, int(history.liked.sum())))
        films, merit = history.films[candidates], merit[candidates]
        own = History.of(films, history.stars[candidates], np.full(len(films), np.nan))
        likeness = self._ranker.ensemble.evidence(own, films)
        np.fill_diagonal(likeness, 0)
        likeness = ratio(likeness.clip(min=0), likeness.max(initial=0))
        chosen: list[int] = []
        for _ in range(min(count, len(films))):
            chosen.append(int(merit.argmax()))
            merit *= 1 - 0.8 * likeness[chosen[-1]]
            merit[chosen] = -1
        return self._ids(films[chosen])

    def scores(self, ids: Ids) -> Floats:
        """How well each film suits the viewer, from 0 to 1."""
        return 1 / (1 + np.exp(-self._odds(ids) / 2))

    def stars(self, ids: Ids, when: Floats | None = None) -> Floats:
        """Predicted stars; `when` is the time of each rating, for those that have one."""
        rows = self._facts.rows(ids)
        known = rows >= 0
        verdicts = self._history.stars[self._history.judged]
        stars = np.full(len(rows), (verdicts.sum() + 5 * NO_VERDICT) / (len(verdicts) + 5))
        if known.any():
            times = None if when is None else when[known]
            features = self._stars.features(self._history, rows[known], times)
            stars[known] = self._stars.combine(features[0])
        return stars.clip(LOWEST, HIGHEST)

    def explain(self, ids: Ids, *, anchors: Mapping[int, int] | None = None) -> list[Pick]:
        """`anchors` maps films that `similar` found to the liked film that it was given."""
        reasons = {
            film: Reason(Kind.SIMILAR, (anchor,), signal="likeness")
            for film, anchor in (anchors or {}).items()
        }
        rows = self._facts.rows([film for film in ids if film not in reasons])
        rows = rows[rows >= 0]
        reasons.update(zip(self._ids(rows), self._explainer.reasons(rows), strict=True))
        return [
            Pick(int(film), float(odds), float(stars), reasons.get(film, Reason(Kind.NEW)))
            for film, odds, stars in zip(ids, self._odds(ids), self.stars(ids), strict=True)
        ]

    def breakdown(self, film_id: int) -> Breakdown:
        (row,) = self._facts.rows([film_id])
        return self._explainer.breakdown(row) if row >= 0 else Breakdown([], [])

    @cached_property
    def _scouting(self) -> Scouting:
        return self._ranker.ensemble.scout(self._history, len(self._facts))

    def _shortlist(self, allowed: Mask, count: int, *favoured: Mask) -> Ints:
        """Scouts know nothing of chosen genres or the dial, so those films get a search each."""
        pools = [allowed, *(allowed & films for films in (self._ranker.pull > 0, *favoured))]
        found = [self._scouting.shortlist(np.flatnonzero(pool), at_least=count) for pool in pools]
        return np.unique(np.concatenate(found))

    def _good_enough(self, shortlist: Ints, allowed: Mask, min_stars: float, count: int) -> Ints:
        """Films whose card would show at least these stars, looking further if there are few."""
        rest = np.setdiff1d(np.flatnonzero(allowed), shortlist)
        rest = rest[best(self._facts.usual_stars[rest], len(rest))]
        kept = np.empty(0, np.int64)
        for films in [shortlist, *np.array_split(rest, len(rest) // STARS_AT_ONCE + 1)]:
            kept = np.append(kept, films[self.stars(self._facts.ids[films]).round(1) >= min_stars])
            if len(kept) >= count:
                break
        return kept

    def _allowed(self, among: Ids | None, exclude: Collection[int]) -> Mask:
        allowed = self._open & ~self._facts.mask(list(exclude))
        return allowed if among is None else allowed & self._facts.mask(among)

    def _odds(self, ids: Ids) -> Floats:
        rows = self._facts.rows(ids)
        odds = np.full(len(rows), UNKNOWN_ODDS)
        odds[rows >= 0] = self._ranker.scores(rows[rows >= 0])
        return odds

    def _ids(self, rows: Ids) -> list[int]:
        return self._facts.ids[np.asarray(rows, np.int64)].tolist()
