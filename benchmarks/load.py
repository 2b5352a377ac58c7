"""Has members browse and tap over HTTP, without pauses, on a served copy of MATINEE_HOME.

    python -m benchmarks.load [--members N] [--seconds N]

The whole site runs under its supervisor, on a free port on loopback. The members share its
processors. This needs Linux.
"""

import argparse
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, redirect_stdout
from http.client import HTTPConnection, HTTPException
from io import StringIO
from pathlib import Path
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.crypto import get_random_string

from accounts.models import Member
from benchmarks.scene import copied_site, logged_in, new_member
from benchmarks.timing import spread, timed
from benchmarks.visits import VISITS, Visit, some_subjects
from catalog.models import Film
from recommender.serving.live import live_model
from tests.servers import children, serving
from tests.waiting import wait_until

MIX = {"home": 10, "browse": 15, "film": 20, "search": 5, "suggestions": 20, "tap": 30}
OPINIONS = (5, 20, 20, 50, 50, 100, 100, 200, 500, 500) * 4 + (5000,)


class Answer(NamedTuple):
    page: str
    seconds: float
    status: str


def headers_of(member: Member) -> dict[str, str]:
    session, token = logged_in(member).session.session_key, get_random_string(32)
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={token}"
    return {"Cookie": cookies, "X-CSRFToken": token, "Accept-Encoding": "gzip"}


def send(server: HTTPConnection, visit: Visit, headers: dict[str, str]) -> str:
    headers = headers | visit.headers | {"Content-Type": visit.content_type}
    try:
        server.request(visit.method, visit.path, visit.body or None, headers)
        with server.getresponse() as response:
            response.read()
            return str(response.status)
    except (OSError, HTTPException) as error:
        server.close()
        return type(error).__name__


def browse(
    url: str, headers: dict[str, str], films: list[Film], seed: int, until: float
) -> list[Answer]:
    dice, answers = Random(seed), []
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as server:
        while time.monotonic() < until:
            [page] = dice.choices(list(MIX), list(MIX.values()))
            visit = VISITS[page](dice.choice(films), dice)
            answers.append(Answer(page, *timed(send, server, visit, headers)))
    return answers


def crowd(url: str, members: list[dict[str, str]], seconds: float) -> list[Answer]:
    films, until = some_subjects(), time.monotonic() + seconds
    with ThreadPoolExecutor(len(members)) as pool:
        each = [pool.submit(browse, url, own, films, at, until) for at, own in enumerate(members)]
    return [answer for future in each for answer in future.result()]


def megabytes(pid: int) -> str:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    now, peak = (int(status[name].split()[0]) * 1024 / 1e6 for name in ("VmRSS", "VmHWM"))
    return f"{now:.0f} MB (peak {peak:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--members", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()

    with copied_site() as home:
        if live_model().run_id is None:
            raise SystemExit("The site would train while it was timed: run manage.py train first.")
        sizes = (OPINIONS[at % len(OPINIONS)] for at in range(options.members))
        members = [headers_of(new_member(size, seed)) for seed, size in enumerate(sizes)]
        with redirect_stdout(StringIO()) as log, serving(home) as site:
            wait_until(site.answers, "the site")
            crowd(site.url, members, min(5, options.seconds))  # Every web process gets going.
            seconds, answers = timed(crowd, site.url, members, options.seconds)
            memory = [megabytes(pid) for pid in children(site.child("gunicorn"))]

    errors = Counter(answer.status for answer in answers if answer.status != "200")
    print(f"{len(answers) / seconds:.1f} requests a second, {errors.total()} errors")
    print("Web processes:", ", ".join(memory))
    print("Median / p95 in ms, with the wait in the queue:")
    for page in sorted({answer.page for answer in answers}):
        print(f"{page:12}", spread([each.seconds for each in answers if each.page == page]))
    if errors:
        raise SystemExit(f"{dict(errors)}\n{log.getvalue()[-4000:]}")


if __name__ == "__main__":
    main()
