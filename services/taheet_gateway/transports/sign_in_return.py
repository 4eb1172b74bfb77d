"""The way back from an OpenID Connect provider that posts a form, as Apple does.

A page cannot read what was posted to it, so the browser is sent on to the page with the form in the fragment,
which reaches no server's log. The gateway believes none of it: the page gives it to accounts.
"""

import re
from http import HTTPStatus
from urllib.parse import parse_qsl, urlencode

from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request

_PATH = re.compile(rb"/account/return/[a-z0-9-]{1,32}")
# nginx refuses an answer whose headers are over 4 KiB.
MAX_FRAGMENT_BYTES = 3500
_FIELDS = ("code", "state", "iss", "error")


def is_form_for_it(request: Request) -> bool:
    return bool(_PATH.fullmatch(request.path)) and request.media_type == b"application/x-www-form-urlencoded"


def redirect(connection: Connection, request: Request) -> None:
    form = dict(parse_qsl(request.body.decode(errors="replace")))
    fragment = urlencode({name: form[name] for name in _FIELDS if name in form}).encode()
    if request.too_large or len(fragment) > MAX_FRAGMENT_BYTES:
        connection.respond_text(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "The provider's answer is too long.")
    else:
        headers = b"location: %b#%b\r\ncache-control: no-store\r\n" % (request.path, fragment)
        connection.respond_page(HTTPStatus.SEE_OTHER, headers)
