"""Replaces each imported row's snapshots of an opinion with the member's own edits."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import migrations, models

Fields = dict[str, Any]
DATES: Fields = {"rated_at": None, "updated_at": None}
EMPTY: Fields = {
    "thumb": 0,
    **dict.fromkeys(["seen", "watchlist", "dismissed", "muted"], False),
    **dict.fromkeys(["stars", "story", "action", "direction", "visuals"]),
    **DATES,
}


def derive_edits(apps: Any, schema_editor: Any) -> None:
    """No opinion is written. Whatever changed between the snapshots was the member's doing."""
    history_import, imported_film, opinion, edit = (
        apps.get_model("accounts", name)
        for name in ("HistoryImport", "ImportedFilm", "Opinion", "Edit")
    )
    for member_id in set(history_import.objects.values_list("member", flat=True)):
        opinions = opinion.objects.filter(member=member_id).values("film", *EMPTY)
        held = {each.pop("film"): as_json(each) for each in opinions}
        by_film, edits = defaultdict(list), []
        imports = history_import.objects.filter(member=member_id).defer("upload")
        for job in imports.order_by("created_at"):
            for row in job.films.order_by("pk"):
                job.size += len(json.dumps([row.named, row.feedback, row.reason])) + 100
                if row.film_id:
                    by_film[row.film_id].append(row)
            job.save(update_fields=["size"])
        for film_id, rows in by_film.items():
            for at, fields in own_edits(rows, held.get(film_id, {})):
                edits.append(edit(member_id=member_id, film_id=film_id, fields=fields, made_at=at))
        edit.objects.bulk_create(edits, 500)
        imported_film.objects.bulk_create(
            [row for rows in by_film.values() for row in rows],
            500,
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=["matched_at", "changed"],
        )
    # PostgreSQL alters no table that has checks pending.
    schema_editor.connection.check_constraints()


def own_edits(rows: list[Any], held: Fields) -> Iterator[tuple[datetime, Fields]]:
    """Gives each edit with its time, and dates the rows in between."""
    at, step = rows[0].source.created_at, timedelta(microseconds=1)
    changing, others = [row for row in rows if row.after], [row for row in rows if not row.after]
    state: Fields = {}
    while changing:
        # A choice may have been made after a later import, so the snapshots give the order.
        afters = [row.after for row in changing]
        row = next((row for row in changing if row.before not in afters), changing[0])
        changing.remove(row)
        if fields := difference(state, row.before or {}):
            yield at, fields
        row.matched_at, row.changed, state = at + step, True, row.after
        if "updated_at" not in row.feedback:
            # A row with no date was dated by its import, and so outranked those that followed.
            yield at + 2 * step, {name: state.get(name) for name in DATES}
        at += 3 * step
    if fields := difference(state, held):
        yield at, fields
    # Last, after whatever it was that kept them from changing anything.
    for row in others:
        row.matched_at = at = at + step


def difference(old: Fields, new: Fields) -> Fields:
    old, new = EMPTY | old, EMPTY | new
    changed = {name: value for name, value in new.items() if value != old[name]}
    return changed and changed | {name: new[name] for name in DATES}


def as_json(opinion: Fields) -> Fields:
    return opinion | {name: opinion[name].isoformat() for name in DATES if opinion[name]}


def flag(help_text: str) -> "models.BooleanField[bool, bool]":
    return models.BooleanField(default=False, help_text=help_text)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_sign_in"), ("catalog", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "Edit",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
                    ),
                ),
                ("film", models.ForeignKey("catalog.film", models.CASCADE, related_name="+")),
                (
                    "fields",
                    models.JSONField(help_text="Those of the opinion that it sets or clears."),
                ),
                ("made_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["made_at"],
                "default_permissions": (),
                "indexes": [models.Index(fields=["member", "film"], name="edits_of_a_film")],
            },
        ),
        migrations.AddField(
            "historyimport",
            "digest",
            models.CharField(max_length=64, blank=True, help_text="Of the history in the file."),
        ),
        migrations.AddField(
            "historyimport",
            "size",
            models.PositiveIntegerField(default=0, help_text="Roughly, its rows in bytes."),
        ),
        migrations.AddField(
            "historyimport",
            "repeated_at",
            models.DateTimeField(null=True, help_text="When it replaced the same file."),
        ),
        migrations.AlterField(
            "historyimport",
            "genres",
            models.JSONField(default=dict, help_text="Those it lists, and whether each is banned."),
        ),
        migrations.AddField("importedfilm", "matched_at", models.DateTimeField(null=True)),
        migrations.AddField("importedfilm", "changed", flag("Whether it changed the opinion.")),
        migrations.AddField("importedfilm", "restored", flag("Whether it had been cleared.")),
        migrations.AddField("importedfilm", "overruled", flag("Whether something newer stood.")),
        migrations.AlterField(
            "importedfilm",
            "reason",
            models.TextField(blank=True, help_text="Why it, or a part of it, was skipped."),
        ),
        migrations.RunPython(derive_edits),
        migrations.RemoveField("importedfilm", "before"),
        migrations.RemoveField("importedfilm", "after"),
        migrations.AddIndex(
            "importedfilm", models.Index(fields=["source", "film"], name="imported_rows_of_a_film")
        ),
    ]
