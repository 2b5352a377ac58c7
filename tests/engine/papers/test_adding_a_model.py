import re
import sys
from pathlib import Path
from types import ModuleType

import pytest

from recommender.engine.training.pipeline import train
from tests.engine import planted

MANUAL = Path(__file__).parents[3] / "docs" / "models.md"
FIRST_MANUAL = Path(__file__).with_name("first_manual.md")


@pytest.mark.parametrize("manual", [MANUAL, FIRST_MANUAL], ids=["today", "first"])
def test_the_manuals_example_trains_and_explains_its_picks(data, monkeypatch, manual):
    signal_code, recipe_code = re.findall(r"```python\n(.*?)```", manual.read_text("utf-8"), re.S)
    signal, recipe = ModuleType("recommender.engine.signals.same_era"), {}
    monkeypatch.setitem(sys.modules, signal.__name__, signal)
    exec(signal_code, vars(signal))
    exec(recipe_code, recipe)

    model, _ = train(recipe["RECIPE"], data)

    liked = planted.ids_of("Drama")[:4]
    recommender = model.recommender_for(planted.viewer(liked=liked))
    (pick,) = recommender.explain(recommender.top(1, among=planted.ids_of("Drama")))
    assert pick.reason.film_ids[0] in liked
    assert "Films of the same era" in dict(recommender.breakdown(pick.film_id).signals)
