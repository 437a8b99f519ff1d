"""The least OpenID Connect provider: on loopback, it signs in whoever `email` names."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            provider.asked = asked = dict(parse_qsl(address.query))
            self.send_response(302)
            answer = urlencode({"code": "granted", "state": asked["state"]})
            self.send_header("Location", f"{asked['redirect_uri']}?{answer}")
            self.end_headers()
        elif address.path == "/keys":
            self.reply(keys=[provider.key.as_dict(private=False)])
        else:
            self.reply(
                issuer=provider.url,
                authorization_endpoint=f"{provider.url}/authorize",
                token_endpoint=f"{provider.url}/token",
                jwks_uri=f"{provider.url}/keys",
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        provider, now = self.server, int(time.time())
        claims = {"iss": provider.url, "iat": now, "exp": now + provider.seconds}
        claims |= {"aud": provider.asked["client_id"], "nonce": provider.asked["nonce"]}
        claims |= {"sub": provider.email, "email": provider.email, "email_verified": True}
        token = jwt.encode({"alg": "RS256", "kid": "only"}, claims, provider.key)
        self.reply(access_token="unused", token_type="Bearer", id_token=token)

    def reply(self, **content):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())


@contextmanager
def local_provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as provider:
        provider.url = f"http://127.0.0.1:{provider.server_port}"
        provider.seconds = 3600
        provider.key = RSAKey.generate_key(2048, {"kid": "only"})
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        try:
            yield provider
        finally:
            provider.shutdown()
