"""SHERPA's search: films described like the one searched for, leaning to the viewer's taste."""

import numpy as np

from recommender.engine.arrays import best
from recommender.engine.data.scale import LIKE
from recommender.engine.history import History, Viewer
from recommender.engine.serving.model import Model

CONSIDERED = 200  # of the closest, which the viewer's taste reorders


def related(model: Model, viewer: Viewer, film_id: int, count: int) -> list[int]:
    """Ids, best first: by content alone for a viewer with no history.

    There are none if the model lacks the film, or the `tfidf` signal.
    """
    metadata, content = model.metadata, model.stars.signals.get("tfidf")
    rows = metadata.rows([film_id])
    if content is None or rows[0] < 0:
        return []
    sought = History.of(rows, np.array([LIKE]), np.array([np.nan]))
    allowed = np.flatnonzero(~metadata.mask([film_id, *viewer.film_ids, *viewer.hidden_ids]))
    if (links := content.evidence(sought, allowed)) is None:
        return []
    closest = best(links[0], min(max(CONSIDERED, count), int(np.count_nonzero(links))))
    ids, merit = metadata.ids[allowed[closest]], links[0, closest]
    if len(viewer.film_ids):
        merit = merit * model.recommender_for(viewer).scores(ids)
    return ids[best(merit, count)].tolist()
