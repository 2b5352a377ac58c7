"""Stand-ins that give the lab's pages a place on admin's front page. They have no tables."""

from recommender.models.explanations import Explanation
from recommender.models.lab import RunDiagnostics


class Survey(RunDiagnostics):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name_plural = "training data"


class Reception(Explanation):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name_plural = "likes and dislikes"


class Preview(Explanation):
    class Meta:
        proxy = True
        default_permissions = ()
        permissions = [("preview_picks", "Can see any member's current picks")]
        verbose_name_plural = "member preview"
