import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_imported_feedback"),
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuestTap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "guest",
                    models.CharField(
                        db_index=True, help_text="Stands for their browser.", max_length=64
                    ),
                ),
                ("thumb", models.SmallIntegerField()),
                ("tapped_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "film",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.film",
                    ),
                ),
            ],
            options={
                "ordering": ["tapped_at", "pk"],
                "default_permissions": (),
            },
        ),
    ]
