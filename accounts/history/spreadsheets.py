"""CSV that a spreadsheet neither splits wrongly nor runs as a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Text that already looks guarded is guarded again, so that it too comes back as it was.
FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Quoting all text keeps it whole where spreadsheets also split at semicolons or tabs.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text
