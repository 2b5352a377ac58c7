from django.db import models

from recommender.models.runs import TrainingRun


class RunDiagnostics(models.Model):
    """What admin charts about a run. Worked out once, and kept when its model is pruned."""

    run = models.OneToOneField(TrainingRun, models.CASCADE, primary_key=True)
    blends = models.JSONField()  # `engine.evaluation.inspection.inspect`
    data = models.JSONField()  # `engine.evaluation.survey.survey`

    class Meta:
        default_permissions = ()
        verbose_name_plural = "run diagnostics"

    def __str__(self) -> str:
        return f"Diagnostics of run {self.run_id}"


class Tuning(models.Model):
    """The best settings that one search found for one blend of a recipe."""

    class Blend(models.TextChoices):
        STARS = "stars", "Stars (RMSE)"
        ORDER = "order", "Order (NDCG)"

    recipe = models.CharField(max_length=50)
    blend = models.CharField("tuned for", max_length=10, choices=Blend)
    settings = models.JSONField()
    source = models.TextField("data")
    trials = models.PositiveIntegerField()
    validation_before = models.FloatField()
    validation_after = models.FloatField()
    test_before = models.FloatField()
    test_after = models.FloatField()
    created_at = models.DateTimeField("made", auto_now_add=True)
    in_use = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ["view"]
        constraints = [
            models.UniqueConstraint(
                fields=["recipe", "blend"],
                condition=models.Q(in_use=True),
                name="one_tuning_in_use",
            )
        ]

    def __str__(self) -> str:
        return f"Tuning {self.pk}"

    @property
    def is_confirmed(self) -> bool:
        """Whether the test figure moved the same way as that of validation."""
        gain = self.validation_after - self.validation_before
        return gain * (self.test_after - self.test_before) > 0
