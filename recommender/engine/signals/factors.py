from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy import sparse

from recommender.engine.arrays import Arrays, Floats, Ints, unit_rows
from recommender.engine.dataset import Dataset
from recommender.engine.films import leading_components
from recommender.engine.history import History
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side

MOST_NUMBERS = 30_000_000  # in the kept samples; a large catalogue keeps fewer of them
NOISE_DOUBT = 12.0  # imaginary ratings of average noisiness that every viewer starts with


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
        from recommender.engine.gibbs import sample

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
            "films": np.stack([draw.films for draw in draws], axis=1),
            "links": np.array([draw.link for draw in draws], np.float32),
            "precisions": np.array([draw.precision for draw in draws], np.float32),
            "noise": np.array([np.mean([draw.noise for draw in draws])], np.float32),
        }

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        viewer = history.remembered(self, lambda: self._fold_in(history))
        guesses = self._predict(viewer, films)
        stars = guesses.mean(axis=0)
        usual = (history.verdicts @ history.stars + 3 * self.arrays["mean"]) / (
            history.verdicts.sum(axis=1) + 3
        )
        return side_by_side(history, films, stars, stars - usual[:, None], guesses.std(axis=0))

    def _sides(self, films: Ints) -> tuple[Floats, Floats]:
        """Samples × films × regressors, and the part of the stars that is not the viewer's."""
        regressors = self.arrays["films"].take(films, axis=0).transpose(1, 0, 2)
        offsets = regressors[..., -1] + self.arrays["mean"]
        regressors[..., -1] = 1
        return regressors, offsets

    def _predict(self, viewer: Floats, films: Ints) -> Floats:
        regressors, offsets = self._sides(films)
        return viewer @ regressors.transpose(0, 2, 1) + offsets[:, None]

    def _fold_in(self, history: History) -> Floats:
        """The viewer's most likely vector: samples × versions × (rank + 1)."""
        regressors, offsets = self._sides(history.films)
        judged, precisions = history.verdicts, self.arrays["precisions"]
        chosen = history.weights @ self.arrays["choices"][history.films]
        prior = _describe(chosen, history.weights.sum(axis=1)) @ self.arrays["links"]
        weighted = regressors.transpose(0, 2, 1)[:, None] * judged[None, :, None]
        gram = weighted @ regressors[:, None]
        pull = weighted @ (history.stars - offsets)[:, None, :, None]
        anchor = (prior @ precisions)[..., None]

        def solve(noise: Floats) -> Floats:
            return np.linalg.solve(gram / noise + precisions[:, None], pull / noise + anchor)[
                ..., 0
            ]

        # Some people rate more steadily than others: solve, see how well that fits, solve again.
        usual_noise = self.arrays["noise"]
        fitted = solve(usual_noise) @ regressors.transpose(0, 2, 1) + offsets[:, None]
        errors = ((history.stars - fitted) ** 2 * judged).sum(axis=2).mean(axis=0)
        noise = (NOISE_DOUBT * usual_noise + errors * 1.05) / (NOISE_DOUBT + judged.sum(axis=1))
        return solve(noise[:, None, None])


def _describe(chosen: Floats, lengths: Floats) -> Floats:
    """Viewers as their prior sees them, from the summed descriptions of the films they chose."""
    lengths = lengths[:, None]
    spread = (lengths + 5) ** 0.75
    return np.hstack([np.ones_like(lengths), np.log(lengths + 20) - 4, chosen / spread])
