from dataclasses import dataclass

import numpy as np
from pydantic import PositiveFloat, PositiveInt

from recommender.engine.arrays import Arrays, Floats, Ints, nest, unnest
from recommender.engine.data.people import ANYONE, encode, learn_coding
from recommender.engine.dataset import Dataset
from recommender.engine.history import History
from recommender.engine.numerics.baseline import fit_baseline
from recommender.engine.numerics.kmeans import find_centres, nearest
from recommender.engine.signals.base import FREE, RISING, Signal, side_by_side


@dataclass(frozen=True, kw_only=True)
class PeopleClusters(Signal):
    """Demographic K-Means: verdict = Σ residual / (n + doubt), over the cluster's n ratings."""

    label = "People like you"
    columns = {"verdict": RISING, "cluster": FREE}

    clusters: PositiveInt = 8
    doubt: PositiveFloat = 30.0  # shrinkage

    def objection(self, data: Dataset) -> str | None:
        return None if data.people else "The ratings come with no ages, genders or occupations."

    def learn(self, data: Dataset) -> Arrays:
        people = data.people or [ANYONE] * data.shape[0]
        coding = learn_coding(people)
        points = encode(people, coding)
        centres = find_centres(points, self.clusters, self.seed)
        members = np.eye(len(centres), dtype=np.float32)[:, nearest(points, centres)]
        totals = members @ data.matrix(fit_baseline(data)[1])
        means = totals / (members @ data.matrix() + self.doubt)
        return {**nest("coding", coding), "centres": centres, "means": means}

    def score(self, history: History, films: Ints, when: Floats | None = None) -> Floats:
        point = encode([history.person], unnest("coding", self.arrays))
        (cluster,) = nearest(point, self.arrays["centres"])
        return side_by_side(history, films, self.arrays["means"][cluster, films], cluster)
