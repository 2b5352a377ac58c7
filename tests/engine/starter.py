"""The default model, trained on the real starter catalogue."""

import numpy as np

from catalog.datasets.rdatasets import read_starter
from recommender.engine.history import Viewer
from recommender.engine.recipes import DEFAULT, RECIPES
from recommender.engine.training.pipeline import train
from recommender.lab.sources import from_dataset


class Starter:
    def __init__(self):
        self.data = from_dataset(read_starter()).data
        self.films = self.data.catalogue
        self.model, _ = train(RECIPES[DEFAULT], self.data)

    def rows(self, titles):
        by_title = {self.films.titles[row]: row for row in np.argsort(self.data.counts)}
        return np.array([by_title[title] for title in titles], int)

    def top_ten(self, titles=(), stars=4.5, genres=()):
        ids = self.films.ids[self.rows(titles)]
        viewer = Viewer(ids, np.full(len(ids), stars), 1.8e9 + 20.0 * np.arange(len(ids)), genres)
        return self.model.metadata.rows(self.model.recommender_for(viewer).top(10))

    def count(self, rows, genre):
        return sum(genre in self.films.genres[row] for row in rows)
