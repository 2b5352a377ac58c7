"""The explanation log as CSV that is safe to open in a spreadsheet."""

import json
from collections.abc import Iterator
from datetime import datetime
from itertools import islice

from django.db.models import QuerySet
from django.utils import timezone

from accounts.history.spreadsheets import as_csv, guard
from recommender.models import Explanation

COLUMNS = {
    "shown": "shown_at",
    "viewer": "member__username",
    "film": "film__title",
    "year": "film__year",
    "place": "place",
    "wording": "wording",
    "kind": "kind",
    "evidence": "evidence",
    "score": "score",
    "stars": "stars",
    "model": "run_id",
    "outcome": "outcome",
    "outcome_time": "outcome_at",
    "flagged": "flagged",
    "note": "note",
}
CHUNK = 2000


def csv_chunks(entries: QuerySet[Explanation]) -> Iterator[str]:
    # Without the byte order mark, Excel reads UTF-8 as a legacy encoding.
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"
    rows = entries.values_list(*COLUMNS.values()).iterator(CHUNK)
    while chunk := list(islice(rows, CHUNK)):
        yield as_csv(map(cell, row) for row in chunk)


def cell(value: object) -> object:
    match value:
        case bool():
            return int(value)
        case datetime():
            return timezone.localtime(value).isoformat(timespec="seconds")
        case dict():
            return json.dumps(value, ensure_ascii=False)
        case str():
            return guard(value)
    return value
