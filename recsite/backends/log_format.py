import logging
from typing import Any

_ESCAPES = {code: ascii(chr(code))[1:-1] for code in [*range(32), *range(127, 160), 0x2028, 0x2029]}
_ESCAPES_BUT_NEWLINE = _ESCAPES | {ord("\n"): "\n    "}


class Formatter(logging.Formatter):
    """Keeps a title or a name from forging a log line or steering a terminal."""

    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        line = super().formatMessage(record)
        # Django names a request by its path, which may hold a secret link.
        request: Any = getattr(record, "request", None)
        if match := getattr(request, "resolver_match", None):
            line = line.replace(request.path, f"/{match.route}")
        return line.translate(_ESCAPES)

    def format(self, record: logging.LogRecord) -> str:
        # What is left is a traceback, which is indented under its line.
        return super().format(record).translate(_ESCAPES_BUT_NEWLINE)
