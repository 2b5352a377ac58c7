import hashlib
from typing import Any

import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import accounts.models.members


def fold_usernames(apps: Any, schema_editor: Any) -> None:
    members = apps.get_model("accounts", "Member").objects
    everyone = list(members.only("username"))
    for member in everyone:
        member.folded_username = accounts.models.members.fold(member.username)
    members.bulk_update(everyone, ["folded_username"], batch_size=500)


def bind_logins_to_issuers(apps: Any, schema_editor: Any) -> None:
    """Each link kept the claims of its last ID token, which name the provider that made it."""
    for link in apps.get_model("socialaccount", "SocialAccount").objects.all():
        issuer = link.extra_data.get("id_token", {}).get("iss", settings.OIDC_URL).rstrip("/")
        link.uid = hashlib.sha256(f"{issuer} {link.uid}".encode()).hexdigest()
        link.save(update_fields=["uid"])


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_guest_taps"),
        ("socialaccount", "0006_alter_socialaccount_extra_data"),
    ]

    operations = [
        migrations.CreateModel(
            name="FirstAdminLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=60)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
            ],
            options={
                "ordering": ["-pk"],
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.AlterModelManagers(
            name="member",
            managers=[
                ("objects", accounts.models.members.MemberManager()),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="folded_username",
            field=models.TextField(db_index=True, default="", editable=False),
        ),
        migrations.RunPython(fold_usernames),
        migrations.RunPython(bind_logins_to_issuers),
    ]
