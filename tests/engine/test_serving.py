"""Serving needs none of the libraries that train, and agrees with them."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import xgboost

from recommender.engine.combiners import trees
from recommender.engine.lazy import lazy
from recommender.engine.neural.layers import Layers
from tests.engine.stored import saved_and_loaded

ASK_EVERYTHING = """
import sys
import numpy as np
from jobs import array_store
from recommender.engine.history import Viewer
from recommender.engine.serving.bundle import from_bundle

model = from_bundle(array_store.read(open(sys.argv[1], "rb")))
model.warm_up()

from numba.core import event

with event.install_recorder("numba:compiler_lock") as compiling:
    for count in (0, 1, 200):
        ids = model.metadata.ids[:count]
        viewer = Viewer(ids, 1.0 + ids % 5, 1e5 * ids, genres=("Horror",))
        ask = model.recommender_for(viewer)
        ask.explain(ask.top(20, obscurity=0.5, min_stars=2) + ask.similar([230], 5))
        ask.anchors(3), ask.breakdown(231), ask.stars([232], np.array([1e6]))
print(len(compiling.buffer), *{"torch", "xgboost", "sklearn", "pandas"} & {*sys.modules})
"""


def test_a_warm_model_compiles_nothing_and_loads_no_training_library(model, tmp_path):
    saved_and_loaded(model, tmp_path / "model")
    command = [sys.executable, "-c", ASK_EVERYTHING, tmp_path / "model"]
    assert subprocess.check_output(command, text=True).split() == ["0"]


def test_importing_the_recipes_loads_no_heavy_library():
    heavy = {"torch", "xgboost", "numba", "sklearn", "pandas"}
    code = f"import sys, recommender.engine.recipes; print(*{heavy} & {{*sys.modules}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_the_gru_is_torchs_on_tensors_and_on_arrays():
    torch.manual_seed(0)
    theirs, steps = torch.nn.GRU(5, 4), torch.randn(7, 3, 5)
    weights = {f"gru.{name.removesuffix('_l0')}": own for name, own in theirs.named_parameters()}
    expected = theirs(steps)[0].detach()
    torch.testing.assert_close(
        Layers(weights, torch, torch.nn.functional).gru("gru", steps), expected
    )
    arrays = {name: own.detach().numpy() for name, own in weights.items()}
    np.testing.assert_allclose(Layers(arrays).gru("gru", steps.numpy()), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("depth", "least_leaf"),
    [(4, 1), (4, 60), (4, 1000), (0, 1)],
    ids=["full", "ragged", "stumps", "any depth"],
)
def test_flattened_trees_predict_and_share_as_xgboost_does(depth, least_leaf):
    # Rounded, so that many features fall exactly on a split.
    features = np.random.default_rng(0).normal(size=(400, 4)).round(1).astype(np.float32)
    rows = xgboost.DMatrix(features, 1 + features[:, 0] * features[:, 1] + features[:, 2])
    settings = {"max_depth": depth, "min_child_weight": least_leaf, "base_score": 0.0}
    booster = xgboost.train(settings, rows, 10)
    forest = trees.flattened(booster)
    shares = trees.shares(forest, features)
    theirs = booster.predict(rows, pred_contribs=True, approx_contribs=True)
    np.testing.assert_allclose(shares, theirs[:, :-1], atol=1e-5)
    np.testing.assert_allclose(forest["values"][forest["roots"]].sum(), theirs[:, -1], atol=1e-5)


def test_one_requests_lazy_work_does_not_hold_up_anothers():
    both_inside = threading.Barrier(2, timeout=30)

    class Request:
        @lazy
        def work(self):
            return both_inside.wait()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda request: request.work, [Request(), Request()])) == {0, 1}
