"""Everything that one request asks about one viewer. Film ids go in and come out."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask, best
from recommender.engine.data.scale import HIGHEST, LOWEST, NO_VERDICT
from recommender.engine.history import History, Viewer, average
from recommender.engine.lazy import lazy
from recommender.engine.numerics.baseline import USER_SHRINKAGE
from recommender.engine.serving import similar
from recommender.engine.serving.cold_start import Affinity, Attributes, rows_or_proxies
from recommender.engine.serving.ensemble import Ensemble
from recommender.engine.serving.explaining import Explainer
from recommender.engine.serving.film_metadata import FilmMetadata
from recommender.engine.serving.ranker import LONGEST_HISTORY, Ranker
from recommender.engine.serving.reasons import Breakdown, Kind, Pick, Reason
from recommender.engine.serving.selection import Selection, genre_boost
from recommender.engine.serving.standards import Releases, has_evidence, least_stars
from recommender.engine.serving.tastes import Taste, clear_tastes, shared_out
from recommender.engine.serving.variety import varied
from recommender.engine.serving.verdicts import (
    GOOD_CHANCE,
    POOR_CHANCE,
    Calibration,
    Verdict,
    of_likely_film,
)

Ids = Sequence[int] | Ints
UNKNOWN_ODDS = -3.0  # for a film that is newer than the model
ARRIVALS_SCORED = 100  # of the unrated films: those whose genres and makers suit best
TEMPERATURE = 2  # of `scores`, so that the best picks do not all round to 1


class Recommender:
    def __init__(
        self,
        metadata: FilmMetadata,
        stars: Ensemble,
        order: Ensemble | None,
        releases: Releases,
        calibration: Calibration,
        viewer: Viewer,
        new_films: Mapping[int, Attributes],
    ) -> None:
        self._metadata, self._stars = metadata, stars
        self._viewer, self._releases, self._calibration = viewer, releases, calibration
        self._predicted = np.full(len(metadata), np.nan)
        rows = rows_or_proxies(metadata, viewer.film_ids, new_films)
        self._history = viewer.history(rows)
        self._recent_ids = viewer.film_ids[rows >= 0][-LONGEST_HISTORY:]
        self._watched = metadata.mask(viewer.film_ids)
        self._open = ~self._watched & ~metadata.mask(viewer.hidden_ids)
        self._boost = genre_boost(metadata, viewer.genres, len(self._history))
        recent = self._history.last(LONGEST_HISTORY)
        self._ranker = Ranker(metadata, order or stars, order is None, recent)
        self._explainer = Explainer(self._ranker, self._recent_ids, viewer.genres, self._boost)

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

        Films with too few ratings come after the others, and last those that we expect the viewer
        to dislike. `obscurity` runs from -1, for famous films, to 1, for hidden gems.
        """
        allowed, selection = self._allowed(among, exclude), self._selection()
        least = max(self._least_stars, min_stars or 0)

        def sound(pool: Mask) -> Iterator[int]:
            return selection.sound(pool, count, obscurity, least)

        proven = allowed & self._proven
        tastes = [] if obscurity else self._tastes  # whose few films would ignore the dial
        theirs = [sound(proven & taste.films) for taste in tastes]
        rows = self._varied(shared_out(sound(proven), tastes, theirs), count)
        rows += self._varied(sound(allowed & ~proven), count - len(rows))
        if len(rows) < count:
            allowed[rows] = False
            rest = selection.ranked(allowed, count, obscurity, min_stars)
            rows += self._varied(rest, count - len(rows))
        picks = self._ids(rows)
        if len(picks) < count and among is not None and not min_stars:
            # Films that are newer than the model have no score, and come last.
            taken = [*exclude, *self._viewer.film_ids, *self._viewer.hidden_ids]
            picks += np.setdiff1d(np.asarray(among)[self._metadata.rows(among) < 0], taken).tolist()
        return picks[:count]

    def arrivals(
        self,
        count: int,
        among: Ids,
        describe: Callable[[Ints], Mapping[int, Attributes]],
        exclude: Collection[int] = (),
    ) -> list[int]:
        """The best of some films that no one has rated. `describe` those newer than the model.

        Only the others have a score, so the two kinds take turns.
        """
        ids = np.setdiff1d(among, [*exclude, *self._viewer.film_ids, *self._viewer.hidden_ids])
        if not len(ids):
            return []
        affinity = Affinity(self._metadata, self._ranker.history, self._viewer.genres)
        rows = self._metadata.rows(ids)
        newer = describe(ids[rows < 0]) if (rows < 0).any() else {}
        unscored = sorted(newer, key=lambda film: -affinity.of_attributes(newer[film]))
        rows = rows[rows >= 0]
        rows = rows[best(affinity.of_rows(rows), ARRIVALS_SCORED)]
        scored = self._ids(self._varied(rows[best(self._score(rows), len(rows))], count))
        turns = chain.from_iterable(zip_longest(unscored[:count], scored))
        return [film for film in turns if film is not None][:count]

    def verdict(self, film_id: int) -> Verdict | None:
        """None for a film that is newer than the model."""
        rows = self._metadata.rows([film_id])
        if rows[0] < 0:
            return None
        if self._is_poor(rows)[0]:
            return Verdict.POOR
        if (chance := self._calibration.chance(self._predict(rows)).item()) < GOOD_CHANCE:
            return Verdict.EVEN
        score, history = self._score(rows).item(), self._ranker.history
        lift = self._boost[rows].item()
        if len(history):
            lift = score - replace(self._ranker, history=History.empty()).scores(rows).item()
        likeness = self._metadata.likeness
        alike = likeness.between(history.films[history.liked], rows) >= likeness.close
        return of_likely_film(chance, score, lift, bool(alike.any()))

    def worth_offering(self, ids: Sequence[int], count: int) -> list[int]:
        """The first `count` of these films whose verdict is not `POOR`."""
        kept: list[int] = []
        while len(kept) < count and len(ids):
            some, ids = np.array(ids[: count - len(kept)]), ids[count - len(kept) :]
            rows = self._metadata.rows(some)
            poor = rows >= 0
            poor[poor] = self._is_poor(rows[poor])
            kept += some[~poor].tolist()
        return kept

    def candidates(self, *, among: Ids | None = None, exclude: Collection[int] = ()) -> list[int]:
        """The few hundred films that are worth scoring for this viewer, in no order."""
        return self._ids(self._selection().candidates(self._allowed(among, exclude)))

    def similar(
        self,
        film_ids: Ids,
        count: int,
        *,
        among: Ids | None = None,
        exclude: Collection[int] = (),
        obscurity: float = 0.0,
        min_stars: float | None = None,
        only_alike: bool = False,
    ) -> list[int]:
        """Films like the given ones that are new to this viewer.

        The list goes on to any film at all, unless it is of `only_alike` ones.
        """
        given = self._metadata.mask(film_ids)
        if not given.any():
            return []
        likeness = self._metadata.likeness.to_all(np.flatnonzero(given))
        alike = likeness >= self._metadata.likeness.alike
        retrieval, scores = similar.ranking(self._metadata, likeness)
        selection = Selection(self._metadata, retrieval, scores.take, self._predict, alike)
        allowed = self._allowed(among, exclude) & ~given & (alike | (not only_alike))
        ranked = selection.ranked(allowed, count, obscurity, min_stars)
        return self._ids(varied(ranked, count, self._metadata, self._watched | given))

    def are_alike(self, film_id: int, other_id: int) -> bool:
        rows, likeness = self._metadata.rows([film_id, other_id]), self._metadata.likeness
        return bool(rows.min() >= 0 and likeness.between(rows[:1], rows[1:]) >= likeness.alike)

    def anchors(self, count: int) -> list[int]:
        known = self._metadata.rows(self._recent_ids) >= 0
        return self._ids(similar.anchors(self._metadata, self._ranker.history, count, known))

    def scores(self, ids: Ids) -> Floats:
        """How well each film suits the viewer, from 0 to 1."""
        return 1 / (1 + np.exp(-self._odds(ids) / TEMPERATURE))

    def stars(self, ids: Ids, when: Floats | None = None) -> Floats:
        """Predicted stars; `when` is the time of each rating, for those that have one."""
        rows = self._metadata.rows(ids)
        known = rows >= 0
        above = self._history.stars[:, None] - NO_VERDICT
        user_bias = average(self._history.rated_weights, above, USER_SHRINKAGE)
        stars = np.full(len(rows), NO_VERDICT + user_bias.item())
        stars[known] = self._predict(rows[known], None if when is None else when[known])
        return stars

    def explain(self, ids: Ids, *, anchors: Mapping[int, int] | None = None) -> list[Pick]:
        """`anchors` maps films that `similar` found to the liked film that it was given."""
        odds, stars = self._odds(ids), self.stars(ids)  # first, so that all are scored at once
        reasons = {
            film: Reason(Kind.SIMILAR, (anchor,), signal="likeness")
            for film, anchor in (anchors or {}).items()
        }
        rows = self._metadata.rows([film for film in ids if film not in reasons])
        rows = rows[rows >= 0]
        reasons.update(zip(self._ids(rows), self._explainer.reasons(rows), strict=True))
        return [
            Pick(int(film), score, predicted, reasons.get(film) or Reason(Kind.NEW))
            for film, score, predicted in zip(ids, odds.tolist(), stars.tolist(), strict=True)
        ]

    def breakdown(self, film_id: int) -> Breakdown:
        (row,) = self._metadata.rows([film_id])
        return self._explainer.breakdown(row) if row >= 0 else Breakdown([], [])

    @lazy
    def _proven(self) -> Mask:
        return has_evidence(self._metadata, self._releases, self._viewer)

    @lazy
    def _tastes(self) -> list[Taste]:
        return clear_tastes(self._metadata.likeness, self._history, self._open & self._proven)

    @lazy
    def _least_stars(self) -> float:
        if not len(self._metadata):
            return LOWEST
        return least_stars(self._viewer, lambda: self._predict(self._metadata.reference))

    def _is_poor(self, rows: Ints) -> Mask:
        """Unlikely to be liked, and below the viewer's usual: a hard marker likes few films."""
        unlikely = self._calibration.stars_at(POOR_CHANCE)
        return self._predict(rows).round(1) < min(self._least_stars, unlikely)

    def _varied(self, ranked: Iterable[int], count: int) -> list[int]:
        return varied(ranked, count, self._metadata, self._watched)

    def _selection(self) -> Selection:
        retrieval = self._ranker.retrieval
        return Selection(self._metadata, retrieval, self._score, self._predict, self._boost > 0)

    def _score(self, rows: Ints) -> Floats:
        return self._ranker.scores(rows) + self._boost[rows] if len(rows) else np.empty(0)

    def _predict(self, rows: Ints, when: Floats | None = None) -> Floats:
        """Stars as on a card are kept, since choosing and showing a film both ask for them."""
        if when is not None:
            return self._predict_afresh(rows, when)
        new = rows[np.isnan(self._predicted[rows])]
        self._predicted[new] = self._predict_afresh(new, None)
        return self._predicted[rows]

    def _predict_afresh(self, rows: Ints, when: Floats | None) -> Floats:
        if not len(rows):
            return np.empty(0)
        features = self._stars.features(self._history, rows, when)[0]
        return self._stars.combine(features).astype(np.float64).clip(LOWEST, HIGHEST)

    def _allowed(self, among: Ids | None, exclude: Collection[int]) -> Mask:
        allowed = self._open & ~self._metadata.mask(list(exclude))
        if among is None:
            return allowed
        # A page gives the same long array for each of its rows.
        return allowed & self._history.remembered(among, lambda _: self._metadata.mask(among))

    def _odds(self, ids: Ids) -> Floats:
        rows = self._metadata.rows(ids)
        odds = np.full(len(rows), UNKNOWN_ODDS)
        odds[rows >= 0] = self._score(rows[rows >= 0])
        return odds

    def _ids(self, rows: Ids) -> list[int]:
        return self._metadata.ids[np.asarray(rows, np.int64)].tolist()
