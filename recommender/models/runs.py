from datetime import timedelta

from django.conf import settings
from django.db import models

from jobs.models import LONG, UNFINISHED, Job, State
from recommender.engine.serving import bundle


def current_format() -> int:
    return bundle.FORMAT


class TrainingRun(Job):
    """One training of one recipe, and the model that it made."""

    work = "recommender.training.run.perform"
    queue = LONG
    time_limit = timedelta(hours=12)

    class Trigger(models.TextChoices):
        FIRST = "first", "No trained model"
        ADMIN = "admin", "Retrain button"
        NIGHTLY = "nightly", "Nightly"
        COMMAND = "command", "Command line"
        REPAIR = "repair", "Unreadable model"
        IMPORT = "import", "New community set"

    recipe = models.CharField(max_length=50)
    trigger = models.CharField(max_length=10, choices=Trigger)
    requested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    tunings = models.ManyToManyField("Tuning", blank=True, related_name="runs")
    # Those whose ratings it read, for as long as its model is kept.
    members = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="+")

    community = models.TextField(blank=True, help_text="The community set's fingerprint.")
    data_stamp = models.TextField(blank=True, help_text="Changes whenever the training data does.")
    viewers = models.PositiveIntegerField(null=True, blank=True)
    films = models.PositiveIntegerField(null=True, blank=True)
    ratings = models.PositiveBigIntegerField(null=True, blank=True)
    score = models.FloatField("held-out score", null=True, blank=True)
    # A list, since PostgreSQL does not keep the order of an object's keys.
    quality = models.JSONField(default=list, blank=True)
    verdicts = models.JSONField(default=list, blank=True, help_text="Each one's held-out hit rate.")

    bundle = models.FileField(upload_to="models", blank=True)
    bundle_format = models.PositiveSmallIntegerField(default=current_format)
    held_back = models.TextField(blank=True, help_text="Why the model did not go live.")
    damage = models.TextField(blank=True, help_text="Why the model could not be loaded.")
    knows_deleted_member = models.BooleanField(
        default=False, help_text="It read the opinions of a member who has since been deleted."
    )
    is_live = models.BooleanField(default=False)
    went_live_at = models.DateTimeField("last went live", null=True, blank=True)

    class Meta:
        ordering = ["-pk"]
        default_permissions = ["view"]
        permissions = [("train", "Can retrain and choose the live model")]
        constraints = [
            models.UniqueConstraint(
                fields=["is_live"], condition=models.Q(is_live=True), name="one_live_model"
            ),
            models.UniqueConstraint(
                fields=["recipe"], condition=UNFINISHED, name="one_unfinished_run_per_recipe"
            ),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @classmethod
    def live(cls) -> "TrainingRun | None":
        return cls.objects.filter(is_live=True, bundle_format=current_format()).first()

    @classmethod
    def kept(cls) -> "models.QuerySet[TrainingRun]":
        """The runs whose models can be served."""
        readable = cls.objects.filter(state=State.DONE, damage="", bundle_format=current_format())
        return readable.exclude(bundle="")

    def figures(self, measure: str) -> dict[str, float]:
        """The held-out "ndcg" or "rmse" of the ensemble, popularity and each signal, by label."""
        return {row["label"]: row[measure] for row in self.quality if row[measure] is not None}

    def hit_rates(self) -> list[str]:
        line = "{verdict}: {liked:.0%} of {ratings:,} held-out ratings were likes"
        return [line.format_map(rate) for rate in self.verdicts]

    def has_data_of(self, other: "TrainingRun") -> bool:
        """Whether the two were measured alike, so that their figures compare."""
        return (self.community, self.ratings) == (other.community, other.ratings)

    @property
    def is_outdated(self) -> bool:
        """Whether another version of Matinee saved its model, in a form that this cannot serve."""
        return self.bundle_format != current_format()

    @property
    def is_kept(self) -> bool:
        return self.status in ("Live", "Kept", "Held back")

    @property
    def status(self) -> str:
        if self.state != State.DONE:
            return self.get_state_display()
        if self.damage:
            return "Unreadable"
        if self.is_outdated:
            return "Outdated"
        if self.is_live:
            return "Live"
        if not self.bundle:
            return "Pruned"
        return "Held back" if self.held_back and not self.went_live_at else "Kept"
