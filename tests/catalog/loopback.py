"""A web server on loopback, which can be told to misbehave."""

import gzip
import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    path: str
    parameters: dict
    headers: dict


@dataclass
class Reply:
    body: bytes | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False  # the connection closes half way through the body
    silent: bool = False  # nothing is sent until the client has given up


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        parameters = dict(parse_qsl(form or address.query, keep_blank_values=True))
        request = Request(address.path, parameters, dict(self.headers))
        self.server.requests.append(request)
        reply = self.server.faults.pop(0) if self.server.faults else None
        with suppress(OSError):
            self.send(reply or self.server.answer(request))

    def do_POST(self):
        self.do_GET()

    def send(self, reply):
        if reply.silent:
            self.rfile.read()
            return
        body, headers = reply.body, reply.headers
        if isinstance(body, dict):
            body = gzip.compress(json.dumps(body).encode())
            headers = headers | {"Content-Encoding": "gzip"}
        self.send_response(reply.status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if reply.cut_off else body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(answer, tls=None):
    """`faults` are sent in place of the next answers, where they are not None."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        server.answer, server.requests, server.faults = answer, [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
