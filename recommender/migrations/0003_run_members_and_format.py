from django.conf import settings
from django.db import migrations, models

import recommender.models.runs


class Migration(migrations.Migration):
    dependencies = [
        ("recommender", "0002_log_by_model_and_search"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # Every model so far is in format 2. None is served again, so none needs its members listed.
        migrations.AddField(
            "trainingrun", "bundle_format", models.PositiveSmallIntegerField(default=2)
        ),
        migrations.AlterField(
            "trainingrun",
            "bundle_format",
            models.PositiveSmallIntegerField(default=recommender.models.runs.current_format),
        ),
        migrations.AddField(
            "trainingrun",
            "members",
            models.ManyToManyField(blank=True, related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            "trainingrun",
            "trigger",
            models.CharField(
                choices=[
                    ("first", "No trained model"),
                    ("admin", "Retrain button"),
                    ("nightly", "Nightly"),
                    ("command", "Command line"),
                    ("repair", "Unreadable model"),
                    ("import", "New community set"),
                ],
                max_length=10,
            ),
        ),
    ]
