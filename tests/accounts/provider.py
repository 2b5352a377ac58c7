"""A small OpenID Connect provider on loopback, which checks the secret, the address and PKCE."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "matinee", "a-secret"
KEY = rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person = {"sub": "42", "preferred_username": "ada", "email": "ada@example.org"}
        self.claims, self.grants, self.access_token = {}, {}, secrets.token_hex()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/.well-known/openid-configuration":
            names = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
            self.answer(200, {"issuer": provider.url} | {n: f"{provider.url}/{n}" for n in names})
        elif address.path == "/authorization_endpoint":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            provider.grants[code] = asked
            back = urlencode({"code": code, "state": asked["state"]})
            self.answer(302, {}, Location=f"{asked['redirect_uri']}?{back}")
        elif self.headers["Authorization"] == f"Bearer {provider.access_token}":
            self.answer(200, provider.person)
        else:
            self.answer(401, {})

    def do_POST(self):
        provider = self.server
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grant = provider.grants.pop(form["code"], {})
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        expected = (CLIENT_SECRET, grant.get("redirect_uri"), grant.get("code_challenge"))
        if (form.get("client_secret"), form["redirect_uri"], proof) != expected:
            self.answer(400, {"error": "invalid_grant"})
            return
        claims = {"iss": provider.url, "aud": CLIENT_ID, "exp": int(time.time()) + 60}
        id_token = jwt.encode(claims | provider.person | provider.claims, KEY, "RS256")
        self.answer(200, {"access_token": provider.access_token, "id_token": id_token})

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
