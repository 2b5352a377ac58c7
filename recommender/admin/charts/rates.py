from collections.abc import Mapping
from typing import NamedTuple

from recommender.admin.charts.drawing import draw, percent

FEW = 30  # picks, below which a rate is mostly chance


class LikeCounts(NamedTuple):
    shown: int
    liked: int
    disliked: int


def rates(counts: Mapping[str, LikeCounts]) -> str:
    # A rate from few entries is drawn, but may not squash the others.
    steady = [own for own in counts.values() if own.shown >= FEW] or counts.values()
    longest = max((max(own.liked, own.disliked) / own.shown for own in steady), default=0) or 1
    rows = [
        {
            "label": label,
            "shown": own.shown,
            "few": own.shown < FEW,
            "cells": [
                (count, f"{count / own.shown:.1%}", percent(min(1, count / own.shown / longest)))
                for count in (own.liked, own.disliked)
            ],
        }
        for label, own in counts.items()
    ]
    return draw("rates", rows=rows, series=["Liked", "Disliked"])
