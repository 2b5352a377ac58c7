from django.db import models

from jobs.models import Job


class TrainingStep(Job):
    """One signal fitted on one split, by whichever worker is free. It lasts as long as its run."""

    queue = None

    run = models.ForeignKey("recommender.TrainingRun", models.CASCADE, related_name="steps")
    number = models.PositiveIntegerField(help_text="Its place in the recipe's plan.")
    snapshot = models.TextField(help_text="The stored recipe and data that it is fitted on.")
    result = models.TextField(blank=True, help_text="Its stored arrays.")
    worker = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="one_row_per_step")]

    def __str__(self) -> str:
        return f"Step {self.number} of run {self.run_id}"
