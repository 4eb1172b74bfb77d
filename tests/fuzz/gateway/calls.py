"""An input as one call in a sound HTTP request, so that the fuzzer's work goes into the call.

Its first byte is options, its second the RPC, and the rest is header lines, an empty line and the body.
"""

import base64

from tests.fuzz.gateway.deliveries import CONSOLE, OPERATOR, ORIGIN, PUBLIC
from tests.fuzz.gateway.http_answers import check_exchange
from tests.fuzz.gateway.stand_ins import BAD_TOKENS, GOOD_TOKEN
from tests.gateway.wire import framed

from taheet_gateway.policy.routes import every_method, public_routes

ROUTES = sorted(public_routes(every_method()), key=lambda route: route.path)
#: The lowest two bits choose the content type.
FRAMED, BASE64, SIGNED_IN, CHUNKED, OLD_HTTP, TWICE = (4 << bit for bit in range(6))
HEADERS = [
    b"origin: " + ORIGIN,
    b"x-forwarded-for: [2001:db8::1]:80, ::ffff:192.0.2.7, 192.0.2.9:1",
    b"x-taheet-client-version: v1.2.3-beta",
    b"x-taheet-client-version: 0.0.9",
    b"x-taheet-operator: wrong",
    b"content-encoding: gzip",
    b"expect: 100-continue",
    *BAD_TOKENS,
]
GUIDES = tuple(
    f"taheet_gateway.{name}"
    for name in ("routing.dispatch", "auth.callers", "auth.tokens", "auth.addresses", "policy.versions")
)


def route_at(byte):
    return ROUTES[byte % len(ROUTES)]


def number_of(name):
    return next(number for number, route in enumerate(ROUTES) if route.name.endswith(f"/{name}"))


def call(options, number, body, header=b""):
    return b"%c%c%b\n\n%b" % (options, number, header, body)


def check_call(content_types, data):
    if len(data) < 2:
        return
    options, route = data[0], route_at(data[1])
    lines, _, body = data[2:].partition(b"\n\n")
    body = framed(body) if options & FRAMED else body
    body = base64.b64encode(body) if options & BASE64 else body
    headers = [b"host: a", b"content-type: " + content_types[options & 3], *filter(None, lines.split(b"\n"))]
    if options & SIGNED_IN:
        headers.append(OPERATOR if route.on_console else GOOD_TOKEN)
    if options & CHUNKED:
        headers.append(b"transfer-encoding: chunked")
        chunks = [chunk for chunk in (body[:3], body[3:]) if chunk]
        body = b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])
    else:
        headers.append(b"content-length: %d" % len(body))
    line = b"POST %b HTTP/1.%d" % (route.path.encode(), not options & OLD_HTTP)
    request = b"\r\n".join([line, *headers, b"", body])
    check_exchange(request * (2 if options & TWICE else 1), CONSOLE if route.on_console else PUBLIC)
