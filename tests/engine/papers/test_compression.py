from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from recommender.engine.neural import training
from recommender.engine.numerics.compression import compress, expand
from recommender.engine.signals.ncf_stars import NcfStars


@given(arrays(np.float32, (5, 7), elements=st.floats(-8, 8, width=32)))
def test_int8_weights_are_within_half_a_level_of_the_originals(matrix):
    stored = compress({"weights": matrix}, pruned=0, int8=True)

    level = np.abs(matrix).max(axis=1, keepdims=True) / 127
    assert stored["weights"].dtype == np.int8
    assert (np.abs(expand(stored)["weights"] - matrix) <= 0.501 * level + 1e-12).all()


def test_pruning_zeroes_the_smallest_weights_and_leaves_biases():
    weights = {"matrix": np.array([[1.0, -4], [3, -2]]), "bias": np.array([0.1, 9])}

    pruned = compress(weights, pruned=0.5, int8=False)

    np.testing.assert_equal(pruned, {"matrix": [[0, -4], [3, 0]], "bias": [0.1, 9]})


def test_a_network_stored_as_int8_predicts_nearly_the_same(data):
    whole = NcfStars(int8=False).fit(data)
    small = replace(whole, arrays=compress(whole.arrays, pruned=0, int8=True))

    asked = data.history(0), np.arange(data.shape[1])
    np.testing.assert_allclose(small.score(*asked), whole.score(*asked), atol=0.03)


@pytest.mark.parametrize(("present", "device"), [(True, "cuda"), (False, "cpu")])
def test_training_takes_the_gpu_when_there_is_one(monkeypatch, present, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: present)

    assert training.training_device().type == device
