from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_opinions_latest_first")]

    operations = [
        migrations.RenameField("importedfilm", "said", "feedback"),
        migrations.AlterField(
            "importedfilm",
            "feedback",
            models.JSONField(default=dict, help_text="A DatedFeedback."),
        ),
    ]
