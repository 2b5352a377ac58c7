from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, unit_rows
from recommender.engine.data.films import leading_components
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.compression import compress, dots_with_rows, rows_of
from recommender.engine.numerics.small_systems import solve_each
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

MOST_NUMBERS = 30_000_000  # in the kept samples; a large catalogue keeps fewer of them
FILMS_AT_ONCE = 256  # of a history: few enough for their samples to stay in the processor's cache
NOISE_DOUBT = 12.0  # imaginary ratings of average noisiness that every viewer starts with


class FoldedIn(NamedTuple):
    vectors: Floats  # the viewer's most likely ones: samples × versions × (rank + 1)
    damped_means: Floats  # versions × 1


@dataclass(frozen=True, kw_only=True)
class Factors(Signal):
    """Bayesian matrix factorisation: stars = mean + two biases + viewer · film.

    A film's prior comes from its content and its audience, a viewer's from which films they
    chose to watch. Samples of the film side are kept; the viewer is solved for against each,
    and the predictions are averaged.
    """

    label = "Predicted stars"
    columns = {"stars": RISING, "above_usual": RISING, "doubt": FREE}
    predicts_stars = True
    most_ratings = 4_000_000

    rank: int = 12
    sweeps: int = 150
    samples: int = 60
    audience_axes: int = 32

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.gibbs import sample

        watched = data.matrix()
        audience = leading_components(unit_rows(sparse.csr_array(watched.T)), self.audience_axes)
        audience *= 0.3
        fame = np.log1p(data.counts)[:, None]
        choices = audience * fame / 4
        viewer_features = _describe(watched @ choices, data.per_viewer())
        film_features = np.hstack([np.ones_like(fame), fame - 2, data.catalogue.traits, audience])
        chain = sample(data, viewer_features, film_features, self.rank, NOISE_DOUBT, self.seed)
        room = MOST_NUMBERS // (data.shape[1] * (self.rank + 1))
        burn_in = self.sweeps // 4
        stride = max(1, (self.sweeps - burn_in) // max(1, min(self.samples, room)))
        draws = list(islice(chain, burn_in + stride - 1, self.sweeps, stride))
        return {
            "mean": np.array([data.mean], np.float32),
            "choices": choices,
            "fame": fame[:, 0],
            # Eight bits round a sample by far less than it differs from the next one.
            **compress({"films": np.hstack([draw.films for draw in draws])}),
            "links": np.array([draw.link for draw in draws], np.float32),
            "precisions": np.array([draw.precision for draw in draws], np.float32),
            "noise": np.array([np.mean([draw.noise for draw in draws])], np.float32),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        viewer = history.remembered(self, self._fold_in)
        guesses = _meeting_bias(viewer.vectors) @ self._samples(films).mT
        guesses += viewer.vectors[..., -1:] + self.arrays["mean"]
        stars = guesses.mean(axis=0)
        doubt = np.sqrt(np.square(guesses - stars).mean(axis=0))
        return side_by_side(history, films, stars, stars - viewer.damped_means, doubt)

    def fitted(self, history: History) -> Floats:
        """The stars of `score` for the history's own films, without expanding their samples."""
        vectors = history.remembered(self, self._fold_in).vectors
        end_to_end = _meeting_bias(vectors).swapaxes(0, 1).reshape(history.versions, -1)
        totals = dots_with_rows(self.arrays, "films", end_to_end, history.films)
        return totals / len(vectors) + vectors[..., -1:].mean(axis=0) + self.arrays["mean"]

    def _samples(self, films: Ints) -> Floats:
        """Samples × films × (rank + 1), with each film's bias last."""
        shape = len(films), len(self.arrays["links"]), self.rank + 1
        return rows_of(self.arrays, "films", films).reshape(shape).swapaxes(0, 1)

    def _fold_in(self, history: History) -> FoldedIn:
        stars, judged = history.stars - self.arrays["mean"], history.verdicts
        blocks = (np.s_[at : at + FILMS_AT_ONCE] for at in range(0, len(stars) or 1, FILMS_AT_ONCE))
        parts = (_sums(self._samples(history.films[b]), stars[b], judged[:, b]) for b in blocks)
        gram, pull, squares = (reduce(np.add, each) for each in zip(*parts, strict=True))
        chosen = history.weights @ self.arrays["choices"].take(history.films, axis=0)
        prior = _describe(chosen, history.weights.sum(axis=1)) @ self.arrays["links"]
        precisions = self.arrays["precisions"]
        anchor = prior @ precisions

        def solve(noise: Floats) -> Floats:
            return solve_each(gram + noise[..., None] * precisions[:, None], pull + noise * anchor)

        # Some people rate more steadily than others: solve, see how well that fits, solve again.
        usual_noise, count = self.arrays["noise"], judged.sum(axis=1, keepdims=True)
        first = solve(usual_noise)
        misses = squares + np.vecdot(first, (gram @ first[..., None])[..., 0] - 2 * pull)
        errors = misses.mean(axis=0)[:, None]
        vectors = solve((NOISE_DOUBT * usual_noise + errors * 1.05) / (NOISE_DOUBT + count))
        return FoldedIn(vectors, self.arrays["mean"] + judged @ stars[:, None] / (count + 3))


def _meeting_bias(vectors: Floats) -> Floats:
    """With a one in place of the viewer's bias, to let the film's bias through a product."""
    meeting = vectors.copy()
    meeting[..., -1] = 1
    return meeting


def _sums(samples: Floats, stars: Floats, judged: Floats) -> tuple[Floats, Floats, Floats]:
    """XᵀX, Xᵀy and yᵀy for each sample and version.

    X is the samples with a one in place of the film's bias, and y is the stars less that bias.
    All follow from the samples' own sums and products, so X is never written out.
    """
    gram, starred = _products(samples, judged), judged * stars
    both = np.concatenate([judged, starred]) @ samples
    sums, by_stars = both[:, : len(judged)], both[:, len(judged) :]
    squares = starred @ stars - 2 * by_stars[..., -1] + gram[..., -1, -1]
    pull = by_stars - gram[..., -1]
    pull[..., -1] = starred.sum(axis=1) - sums[..., -1]
    sums[..., -1] = judged.sum(axis=1)
    gram[..., -1] = gram[..., -1, :] = sums
    return gram, pull, squares


def _products(samples: Floats, judged: Floats) -> Floats:
    """The sum of each film's outer product. Versions share most films, which are summed once."""
    shared = judged.all(axis=0)
    common = samples if shared.all() else samples[:, shared]
    products = (common.mT @ common)[:, None]
    if not len(rest := np.flatnonzero(judged.any(axis=0) & ~shared)):
        return products.repeat(len(judged), axis=1)
    own = samples[:, rest]
    squares = np.einsum("sfa,sfb->sfab", own, own).reshape(len(own), len(rest), -1)
    return products + (judged[:, rest] @ squares).reshape(len(own), -1, *products.shape[2:])


def _describe(chosen: Floats, lengths: Floats) -> Floats:
    """Viewers as their prior sees them, from the summed descriptions of the films they chose."""
    lengths = lengths[:, None]
    spread = (lengths + 5) ** 0.75
    return np.hstack([np.ones_like(lengths), np.log(lengths + 20) - 4, chosen / spread])
