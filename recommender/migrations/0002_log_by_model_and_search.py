from typing import Any

import django.db.models.functions.comparison
from django.conf import settings
from django.db import migrations, models

import recommender.models.explanations


def fold_wordings(apps: Any, schema_editor: Any) -> None:
    """In SQL, since `bulk_update` would take minutes over a long log."""
    entries = apps.get_model("recommender", "Explanation").objects.order_by("pk")
    update = "UPDATE recommender_explanation SET folded_wording = %s WHERE id = %s"
    fold, last = recommender.models.explanations.fold, 0
    with schema_editor.connection.cursor() as cursor:
        while rows := list(entries.filter(pk__gt=last).values_list("pk", "wording")[:10_000]):
            cursor.executemany(update, [(fold(wording), pk) for pk, wording in rows])
            last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0001_initial"),
        ("recommender", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="explanation",
            name="one_entry_a_day",
        ),
        migrations.AddField(
            model_name="explanation",
            name="folded_wording",
            field=recommender.models.explanations.FoldedWordingField(db_default="", editable=False),
        ),
        migrations.AddField(
            model_name="explanation",
            name="repeated_at",
            field=models.DateTimeField(blank=True, null=True, verbose_name="last shown again"),
        ),
        migrations.AddIndex(
            model_name="explanation",
            index=models.Index(
                condition=models.Q(("note", ""), _negated=True), fields=["id"], name="noted"
            ),
        ),
        migrations.AddConstraint(
            model_name="explanation",
            constraint=models.UniqueConstraint(
                models.F("member"),
                models.F("film"),
                models.F("day"),
                models.F("place"),
                models.F("wording"),
                django.db.models.functions.comparison.Coalesce(
                    "run", 0, output_field=models.BigIntegerField()
                ),
                name="one_entry_a_day",
            ),
        ),
        migrations.RunPython(fold_wordings, migrations.RunPython.noop),
    ]
