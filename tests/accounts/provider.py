"""An OpenID Connect provider on loopback: Authlib's server, which insists on PKCE, a nonce and a secret.

`python tests/accounts/provider.py --port N` runs one, and prints the TAHEET_OIDC_PROVIDERS that uses it.
"""

import argparse
import json
import threading
from dataclasses import dataclass

import aiohttp
import flask
import jwt
from authlib.integrations.flask_oauth2 import AuthorizationServer
from authlib.oauth2.rfc6749 import AuthorizationCodeGrant, ClientMixin
from authlib.oauth2.rfc7636 import CodeChallenge
from authlib.oidc import core
from joserfc.jwk import ECKey, KeySet, RSAKey
from werkzeug.serving import make_server

PAGE = """<!doctype html><title>Local provider</title><form method="post">
<input name="sub" placeholder="sub"><button>Authorize</button><button name="action" value="deny">Deny</button>
</form>"""


@dataclass
class Client(ClientMixin):
    """The client "taheet" has the secret "x". Any other must sign its secret, as Apple asks."""

    provider: "LocalProvider"
    client_id: str

    def get_client_id(self):
        return self.client_id

    def get_allowed_scope(self, scope):
        return scope

    def check_redirect_uri(self, redirect_uri):
        return "/account/return/" in redirect_uri

    def check_response_type(self, response_type):
        return response_type == "code"

    def check_grant_type(self, grant_type):
        return grant_type == "authorization_code"

    def check_endpoint_auth_method(self, method, endpoint):
        return method == ("client_secret_basic" if self.client_id == "taheet" else "client_secret_post")

    def check_client_secret(self, secret):
        if self.client_id == "taheet":
            return secret == "x"
        key, audience = self.provider.apple_key.public_key, self.provider.issuer
        jwt.decode(secret, key, ["ES256"], issuer="TEAM", subject=self.client_id, audience=audience, leeway=5)
        return jwt.get_unverified_header(secret)["kid"] == "KEY"


class Code(core.AuthorizationCodeMixin):
    def __init__(self, code, request):
        self.code, self.subject, self.asked = code, request.user, dict(request.payload.data)
        self.code_challenge = self.asked["code_challenge"]
        self.code_challenge_method = self.asked["code_challenge_method"]

    def get_redirect_uri(self):
        return self.asked["redirect_uri"]

    def get_scope(self):
        return self.asked["scope"]

    def get_nonce(self):
        return self.asked["nonce"]

    def get_auth_time(self):
        return None


class Grant(AuthorizationCodeGrant):
    def save_authorization_code(self, code, request):
        request.client.provider.codes[code] = Code(code, request)

    def query_authorization_code(self, code, client):
        return client.provider.codes.get(code)

    def delete_authorization_code(self, code):
        del self.request.client.provider.codes[code.code]

    def authenticate_user(self, code):
        return code.subject


class IdTokens(core.OpenIDCode):
    def __init__(self, provider):
        super().__init__(require_nonce=True)
        self.provider = provider

    def exists_nonce(self, nonce, request):
        return False

    def get_client_claims(self, client):
        return {"iss": self.provider.issuer}

    def generate_user_info(self, user, scope, claims=None):
        return core.UserInfo(sub=user, email=self.provider.emails.get(user, user), email_verified=True)

    def encode_id_token(self, token, request):
        honest, forge = super().encode_id_token(token, request), self.provider.forge
        return (
            forge(jwt.decode(honest, options={"verify_signature": False}), self.provider.key)
            if forge
            else honest
        )


class LocalProvider:
    def __init__(self, port=0):
        self.codes, self.emails, self.down = {}, {}, False
        self.apple_key = ECKey.generate_key("P-256")
        #: Given an ID token's claims and the provider's key, gives the token to send in its place.
        self.forge = None
        self.change_key()
        app = flask.Flask(__name__)
        self._oauth = AuthorizationServer(
            app, lambda client_id: Client(self, client_id), lambda *_: None, lambda: KeySet([self.key])
        )
        self._oauth.register_grant(Grant, [IdTokens(self), CodeChallenge(required=True)])
        app.before_request(lambda: ("down", 503) if self.down else None)
        app.add_url_rule("/.well-known/openid-configuration", "metadata", self._metadata)
        app.add_url_rule("/keys", "keys", lambda: {"keys": [self.key.as_dict(private=False)]})
        app.add_url_rule("/authorize", "authorize", self._authorize, methods=["GET", "POST"])
        app.add_url_rule("/token", "token", self._oauth.create_token_response, methods=["POST"])
        self._server = make_server("127.0.0.1", port, app, threaded=True)
        self.issuer = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def setting(self):
        local = {"id": "local", "name": "Local", "client_id": "taheet", "client_secret": "x"}
        apple = {
            "id": "apple",
            "name": "Apple",
            "client_id": "test.taheet",
            "team_id": "TEAM",
            "key_id": "KEY",
        }
        apple["private_key"] = self.apple_key.as_pem(private=True).decode()
        return json.dumps([each | {"issuer": self.issuer} for each in (local, apple)])

    def change_key(self):
        self.key = RSAKey.generate_key(2048, auto_kid=True)

    async def answer(self, visit, **form):
        """Fill in the provider's page, and return where it sends the browser."""
        # Answered in the query; a test that plays Apple posts the form itself.
        url = visit.url.replace("&response_mode=form_post", "")
        async with aiohttp.request("POST", url, data=form, allow_redirects=False) as response:
            return response.headers["location"]

    def _metadata(self):
        paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
        return {name: self.issuer + path for name, path in (paths | {"issuer": ""}).items()}

    def _authorize(self):
        if flask.request.method == "GET":
            return PAGE
        form = flask.request.form
        subject = None if form.get("action") == "deny" else form["sub"]
        return self._oauth.create_authorization_response(
            grant_user=subject, grant=self._oauth.get_consent_grant(end_user=subject)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=0)
    with LocalProvider(parser.parse_args().port) as provider:
        print(provider.setting, flush=True)
        threading.Event().wait()
