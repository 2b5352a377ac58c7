from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("recommender", "0003_run_members_and_format")]

    # A rename does not reach a proxy's base, so the proxy, which has no table, is made again.
    operations = [
        migrations.DeleteModel("Survey"),
        migrations.RenameModel("Findings", "RunDiagnostics"),
        migrations.AlterModelOptions(
            "rundiagnostics", {"default_permissions": (), "verbose_name_plural": "run diagnostics"}
        ),
        migrations.CreateModel(
            "Survey",
            fields=[],
            options={
                "verbose_name_plural": "training data",
                "proxy": True,
                "default_permissions": (),
            },
            bases=("recommender.rundiagnostics",),
        ),
    ]
