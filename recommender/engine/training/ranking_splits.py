"""Two ways to hide ratings from the signals, so that the ranker can learn how far to trust each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from recommender.engine.arrays import Floats, Ints, Mask
from recommender.engine.data.scale import DAY, LIKE, SEASON, YEAR
from recommender.engine.dataset import ERA, Dataset
from recommender.engine.history import History
from recommender.engine.numerics.metrics import TOP, ideal_gain

FOLDS = 5
HORIZON = 50  # ratings. A pick is for some evening to come, not for the very next one.
CUTS_PER_OUTSIDER = 8
SHORTEST_PAST = 3
MONTH = YEAR / 12
YEARS_LATER = 100  # past any season
FEWEST_TAPS, MOST_TAPS = 2, 10

REPLAYED_SHARE = 0.2  # of the ratings, at the most
CUTS_PER_VIEWER = 12
FIRST_CUTS = (1, 3, 5, 8)  # Newcomers matter more than their share of the ratings.
LATER_CUTS_FROM, CUT_SPACING = 12, 5
AUGMENTED_SHARE = 0.07  # of histories, which keep only their likes


@dataclass(frozen=True)
class Cuts:
    """One viewer at several moments. `past` has a version for each, and `gains` a row."""

    history: History
    places: Ints
    past: History
    gains: Floats  # of picking each film of the history; a perfect list sums to one
    weight: float = 1.0


@dataclass(frozen=True)
class Outsiders:
    """Hides whole viewers, who then come back as members do: unknown, and years afterwards."""

    fold: int

    def known(self, data: Dataset) -> Mask:
        return ~self._hidden(data)[data.viewers]

    def cuts(self, data: Dataset, random: np.random.Generator) -> Iterator[Cuts]:
        lengths = data.per_viewer()
        weights = data.per_viewer(data.recency(ERA)) / np.maximum(lengths, 1)
        viewers = np.flatnonzero(self._hidden(data) & (lengths > SHORTEST_PAST))
        # A weighted shuffle: where only some are asked, they are those most like members.
        for viewer in viewers[np.argsort(random.exponential(size=len(viewers)) / weights[viewers])]:
            diary = _as_diary(data.history(viewer), random)
            places = np.arange(SHORTEST_PAST, len(diary))
            places = np.sort(random.permutation(places)[:CUTS_PER_OUTSIDER])
            yield _looking_ahead(diary, places, weights[viewer])
            if (loved := int((diary.stars >= LIKE).sum())) > FEWEST_TAPS:
                taps = np.unique(random.integers(FEWEST_TAPS, min(loved, MOST_TAPS), size=2))
                yield _looking_ahead(_as_taps(diary, taps[-1], random), taps, weights[viewer])

    def _hidden(self, data: Dataset) -> Mask:
        return np.random.default_rng(0).permutation(data.shape[0]) % FOLDS == self.fold


@dataclass(frozen=True)
class Replay:
    """Hides all but the earliest `start` of the ratings, and asks about the season that follows.

    It teaches what only a current community can tell: trends, new releases, and what comes next.
    """

    start: float

    def known(self, data: Dataset) -> Mask:
        return data.age >= 1 - self.start

    def cuts(self, data: Dataset, random: np.random.Generator) -> Iterator[Cuts]:
        known = data.where(self.known(data))
        firsts = known.per_viewer().astype(int)
        hidden = ~self.known(data) & (data.times < known.present + SEASON)
        ends = firsts + data.per_viewer(
            hidden & (data.age >= 1 - self.start - REPLAYED_SHARE)
        ).astype(int)
        for viewer in random.permutation(np.flatnonzero(ends > firsts)):
            history, first, end = data.history(viewer), firsts[viewer], ends[viewer]
            spaced = np.arange(max(first, LATER_CUTS_FROM), end, CUT_SPACING)
            early = [place for place in FIRST_CUTS if first <= place < end]
            places = np.array(sorted([*early, *random.permutation(spaced)[:CUTS_PER_VIEWER]]), int)
            if len(places):
                past = history.up_to(places)
                past = past.as_likes() if random.random() < AUGMENTED_SHARE else past
                gains = np.array([_soon_and_later(history, place) for place in places])
                yield Cuts(history, places, past, gains)


def _as_diary(history: History, random: np.random.Generator) -> History:
    """Dated by the day, and shuffled within a month, where the order is that of a site's pages."""
    times = np.fmax(history.times, -np.inf)
    order = np.lexsort((random.random(len(times)), np.floor(times / MONTH)))
    days = history.times // DAY * DAY + YEARS_LATER * YEAR
    return replace(history.reordered(order), times=days)


def _as_taps(diary: History, count: int, random: np.random.Generator) -> History:
    """A few favourites, tapped at once, and then everything else in no order."""
    order = random.permutation(len(diary))
    tapped = order[diary.stars[order] >= LIKE][:count]
    history = diary.reordered(np.concatenate([tapped, order[~np.isin(order, tapped)]]))
    stars = np.where(np.arange(len(diary)) < count, np.float32(LIKE), history.stars)
    return replace(history, stars=stars, times=np.full(len(diary), np.nan))


def _looking_ahead(history: History, places: Ints, weight: float) -> Cuts:
    ahead = (np.arange(place, min(place + HORIZON, len(history))) for place in places)
    gains = np.array([_gains(history, each) for each in ahead])
    return Cuts(history, places, history.up_to(places), gains, weight)


def _soon_and_later(history: History, place: int) -> Floats:
    """Likes among the very next ten, and among the first ten from a day or more afterwards."""
    ahead = np.arange(place, len(history))
    tomorrow = ahead[history.times[ahead] >= history.times[place - 1] + DAY]
    return _gains(history, ahead[:TOP]) + _gains(history, tomorrow[:TOP])


def _gains(history: History, positions: Ints) -> Floats:
    liked = positions[history.liked[positions]]
    gains = np.zeros(len(history), np.float32)
    gains[liked] = 1 / max(ideal_gain(len(liked)), 1)
    return gains
