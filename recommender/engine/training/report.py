from dataclasses import dataclass, field

ENSEMBLE, POPULARITY = "Ensemble", "Popularity"


@dataclass(frozen=True)
class HitRate:
    verdict: str
    ratings: int  # held out, and predicted within that verdict's chances
    liked: float  # the share of those that gave four stars or more


@dataclass(frozen=True)
class Report:
    """How a training run did on ratings that it had not seen, before the final refit."""

    score: float | None  # the ensemble's NDCG@10, or for a recipe of stars alone, 1 / RMSE
    quality: dict[str, dict[str, float | None]]  # by label: "ndcg" and "rmse"
    viewers: int
    films: int
    ratings: int
    verdicts: list[HitRate] = field(default_factory=list)
