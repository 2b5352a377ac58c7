"""Keeps a spreadsheet from running text as a formula, in a way that can be reversed."""

import re

# Text that already looks guarded is guarded again, so that it too comes back as it was.
FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text
