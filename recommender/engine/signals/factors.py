from dataclasses import dataclass
from functools import reduce
from itertools import islice

import numpy as np
from pydantic import NonNegativeInt, PositiveInt
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, as_regressors, unit_rows
from recommender.engine.data.films import leading_components
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.compression import compress, dots_with_rows, rows_of
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

MOST_NUMBERS = 30_000_000  # in the kept samples; a large catalogue keeps fewer of them
FILMS_AT_ONCE = 256  # of a history: few enough for their samples to stay in the processor's cache
NOISE_SHRINKAGE = 12.0  # pseudo-ratings of average noisiness that every viewer starts with
OPTIMISM = 1.05  # A fit errs less on its own ratings than on new ones, by about this factor.
MEAN_SHRINKAGE = 3  # pseudo-ratings at the overall mean, in a viewer's own mean
BURN_IN_SHARE = 0.25


@dataclass(frozen=True, kw_only=True)
class Factors(Signal):
    """Bayesian matrix factorisation (BPMF, with side information): stars = mean + biases + p · q.

    A film's prior comes from its content and its audience, a viewer's from which films they
    chose to watch. Gibbs samples of the film side are kept; the viewer is folded in against each,
    and the predictions are averaged.
    """

    label = "Predicted stars"
    columns = {"stars": RISING, "above_usual": RISING, "doubt": FREE}
    predicts_stars = True
    most_ratings = 4_000_000

    rank: PositiveInt = 12
    sweeps: PositiveInt = 150  # Gibbs iterations
    samples: PositiveInt = 60  # kept, of those
    audience_axes: NonNegativeInt = 32  # of the truncated SVD of who watched what

    def learn(self, data: Dataset) -> Arrays:
        from recommender.engine.numerics.gibbs import sample

        watched = data.matrix()
        audience = leading_components(unit_rows(sparse.csr_array(watched.T)), self.audience_axes)
        audience *= 0.3  # The numbers here and in `_describe` bring features to about unit size.
        popularity = np.log1p(data.counts)[:, None]
        choices = audience * popularity / 4
        viewer_features = _describe(watched @ choices, data.per_viewer())
        content = data.catalogue.content_features
        film_features = np.hstack([np.ones_like(popularity), popularity - 2, content, audience])
        chain = sample(data, viewer_features, film_features, self.rank, NOISE_SHRINKAGE, self.seed)
        room = MOST_NUMBERS // (data.shape[1] * (self.rank + 1))
        burn_in = int(self.sweeps * BURN_IN_SHARE)
        stride = max(1, (self.sweeps - burn_in) // max(1, min(self.samples, room)))
        draws = list(islice(chain, burn_in + stride - 1, self.sweeps, stride))
        return {
            "mean": np.array([data.mean], np.float32),
            "choices": choices,
            "popularity": popularity[:, 0],
            # Eight bits round a sample by far less than it differs from the next one.
            **compress({"films": np.hstack([draw.films for draw in draws])}),
            "links": np.array([draw.link for draw in draws], np.float32),
            "precisions": np.array([draw.precision for draw in draws], np.float32),
            "noise": np.array([np.mean([draw.noise for draw in draws])], np.float32),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        vectors, own_mean = history.remembered(self, self._fold_in)
        guesses = as_regressors(vectors) @ self._samples(films).mT
        guesses += vectors[..., -1:] + self.arrays["mean"]
        stars = guesses.mean(axis=0)
        uncertainty = np.sqrt(np.square(guesses - stars).mean(axis=0))
        return side_by_side(history, films, stars, stars - own_mean, uncertainty)

    def fitted(self, history: History) -> Floats:
        """The stars of `score` for the history's own films, without expanding their samples."""
        vectors, _ = history.remembered(self, self._fold_in)
        end_to_end = as_regressors(vectors).swapaxes(0, 1).reshape(history.versions, -1)
        totals = dots_with_rows(self.arrays, "films", end_to_end, history.films)
        return totals / len(vectors) + vectors[..., -1:].mean(axis=0) + self.arrays["mean"]

    def _samples(self, films: Ints) -> Floats:
        """Samples × films × (rank + 1), with each film's bias last."""
        shape = len(films), len(self.arrays["links"]), self.rank + 1
        return rows_of(self.arrays, "films", films).reshape(shape).swapaxes(0, 1)

    def _fold_in(self, history: History) -> tuple[Floats, Floats]:
        """The viewer's likeliest vectors (samples × versions × (rank + 1)), and mean stars."""
        from recommender.engine.numerics.kernels import solve_each

        stars, rated = history.stars - self.arrays["mean"], history.rated_weights
        blocks = (np.s_[at : at + FILMS_AT_ONCE] for at in range(0, len(stars) or 1, FILMS_AT_ONCE))
        parts = (_sums(self._samples(history.films[b]), stars[b], rated[:, b]) for b in blocks)
        gram, rhs, squares = (reduce(np.add, each) for each in zip(*parts, strict=True))
        chosen = history.weights @ self.arrays["choices"].take(history.films, axis=0)
        prior = _describe(chosen, history.weights.sum(axis=1)) @ self.arrays["links"]
        precisions = self.arrays["precisions"]
        prior_term = prior @ precisions

        def solve(noise: Floats) -> Floats:
            left = gram + noise[..., None] * precisions[:, None]
            return solve_each(left, rhs + noise * prior_term)

        # Some people rate more steadily than others: solve, see how well that fits, solve again.
        mean_noise, count = self.arrays["noise"], rated.sum(axis=1, keepdims=True)
        first = solve(mean_noise)
        misses = squares + np.vecdot(first, (gram @ first[..., None])[..., 0] - 2 * rhs)
        errors = misses.mean(axis=0)[:, None]
        noise = (NOISE_SHRINKAGE * mean_noise + errors * OPTIMISM) / (NOISE_SHRINKAGE + count)
        return solve(noise), self.arrays["mean"] + rated @ stars[:, None] / (count + MEAN_SHRINKAGE)


def _sums(samples: Floats, stars: Floats, rated: Floats) -> tuple[Floats, Floats, Floats]:
    """XᵀX, Xᵀy and yᵀy for each sample and version.

    X is the samples with a one in place of the film's bias, and y is the stars less that bias.
    All follow from the samples' own sums and products, so X is never written out.
    """
    gram, starred = _products(samples, rated), rated * stars
    both = np.concatenate([rated, starred]) @ samples
    sums, by_stars = both[:, : len(rated)], both[:, len(rated) :]
    squares = starred @ stars - 2 * by_stars[..., -1] + gram[..., -1, -1]
    rhs = by_stars - gram[..., -1]
    rhs[..., -1] = starred.sum(axis=1) - sums[..., -1]
    sums[..., -1] = rated.sum(axis=1)
    gram[..., -1] = gram[..., -1, :] = sums
    return gram, rhs, squares


def _products(samples: Floats, rated: Floats) -> Floats:
    """The sum of each film's outer product. Versions share most films, which are summed once."""
    shared = rated.all(axis=0)
    common = samples if shared.all() else samples[:, shared]
    products = (common.mT @ common)[:, None]
    if not len(rest := np.flatnonzero(rated.any(axis=0) & ~shared)):
        return products.repeat(len(rated), axis=1)
    own = samples[:, rest]
    squares = np.einsum("sfa,sfb->sfab", own, own).reshape(len(own), len(rest), -1)
    return products + (rated[:, rest] @ squares).reshape(len(own), -1, *products.shape[2:])


def _describe(chosen: Floats, lengths: Floats) -> Floats:
    """Viewers as their prior sees them, from the summed descriptions of the films they chose."""
    lengths = lengths[:, None]
    spread = (lengths + 5) ** 0.75
    return np.hstack([np.ones_like(lengths), np.log(lengths + 20) - 4, chosen / spread])
