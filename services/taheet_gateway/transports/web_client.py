"""The files of the web client or the console. They are read once, so no request's path reaches the disk."""

import base64
import gzip
import hashlib
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote_to_bytes

from taheet_gateway.transports.http.connection import Connection
from taheet_gateway.transports.http.requests import Request
from taheet_gateway.transports.link_previews import Preview, origin_of, preview_of

BUILT_FILES = Path(__file__).parents[1] / "static"
CONSOLE_FILES = BUILT_FILES.with_name("console_static")
_SECURITY_HEADERS = (
    b"content-security-policy: default-src 'self'; script-src 'self'%b; img-src 'self' data:;"
    b" object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'\r\n"
    b"referrer-policy: no-referrer\r\n"
    b"cross-origin-opener-policy: same-origin\r\n"
)
# The build puts a hash of its content in the name of every file here.
HASHED_FOLDER = b"/assets/"
_WELL_KNOWN = b"/.well-known/"
# The game's page has this line, and the console's has not.
_PREVIEW_PLACE = b"<!-- link preview -->"
_PAGES_KEPT = 64
# Python's own table differs between versions and machines on these.
_TYPES = {
    ".js": "text/javascript",
    ".map": "application/json",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
_INLINE_SCRIPT = re.compile(rb"<script>(.*?)</script>", re.DOTALL)
_WEIGHTED = re.compile(rb"\s*([\w*-]+)\s*(?:;\s*q=([01](?:\.[0-9]*)?)\s*)?")
_PRECOMPRESSED = {".br": b"br", ".gz": b"gzip"}


@dataclass(frozen=True, slots=True)
class _File:
    headers: bytes
    etag: bytes
    # By content coding, smallest first; b"identity" is always there.
    bodies: dict[bytes, bytes]


class WebClient:
    def __init__(
        self, folder: Path = BUILT_FILES, public_url: str = "", well_known: Mapping[str, str] | None = None
    ) -> None:
        """`well_known` gives JSON files by their names in that folder. Empty ones are left out."""
        self._public_url = public_url
        self._page = lru_cache(_PAGES_KEPT)(self._page_with)
        self._files: dict[bytes, _File] = {}
        for path in folder.rglob("*"):
            name = f"/{path.relative_to(folder).as_posix()}".encode()
            if path.is_file() and b"/." not in name and path.suffix not in _PRECOMPRESSED:
                self._files[name] = _read(path, immutable=name.startswith(HASHED_FOLDER))
        for file_name, text in (well_known or {}).items():
            if text:
                self._files[_WELL_KNOWN + file_name.encode()] = _file(text.encode(), "application/json")

    def serve(self, connection: Connection, request: Request) -> None:
        file = self._find(request)
        if file is None:
            # It is sent as `no-store`: during a rollout, the next pod may well have the file.
            connection.respond_text(HTTPStatus.NOT_FOUND, "There is no such file.")
            return
        # Only `*` can match, because the tags are weak.
        if request.headers.get(b"if-match", b"*") != b"*":
            connection.respond_text(HTTPStatus.PRECONDITION_FAILED, "The file does not have that strong tag.")
            return
        weights = _weights(request.headers.get(b"accept-encoding", b""))
        coding = max(file.bodies, key=lambda each: _weight_of(each, weights))
        headers = file.headers + (b"" if coding == b"identity" else b"content-encoding: %b\r\n" % coding)
        held = request.headers.get(b"if-none-match", b"")
        unchanged = held == b"*" or file.etag in held
        connection.respond_page(
            HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK, headers, file.bodies[coding]
        )

    def _find(self, request: Request) -> _File | None:
        path = unquote_to_bytes(request.path)
        if path in self._files:
            return self._files[path]
        page = self._files.get(b"/index.html")
        if page is None or b"." in path or path.startswith(HASHED_FOLDER):
            return None
        if _PREVIEW_PLACE not in page.bodies[b"identity"]:
            return page
        return self._page(preview_of(path), self._public_url or origin_of(request))

    def _page_with(self, preview: Preview, origin: str) -> _File:
        plain = self._files[b"/index.html"].bodies[b"identity"]
        return _file(plain.replace(_PREVIEW_PLACE, preview.tags(origin)), "text/html")


def _read(path: Path, *, immutable: bool) -> _File:
    siblings = {coding: path.with_name(path.name + suffix) for suffix, coding in _PRECOMPRESSED.items()}
    coded = {coding: sibling.read_bytes() for coding, sibling in siblings.items() if sibling.is_file()}
    kind = _TYPES.get(path.suffix) or mimetypes.guess_type(path.name)[0] or "application/octet-stream"
    return _file(path.read_bytes(), kind, coded, immutable=immutable)


def _file(
    content: bytes, kind: str, coded: Mapping[bytes, bytes] | None = None, *, immutable: bool = False
) -> _File:
    bodies = {b"identity": content, **(coded or {})}
    if b"gzip" not in bodies and len(packed := gzip.compress(content, mtime=0)) < 0.9 * len(content):
        bodies[b"gzip"] = packed
    etag = f'"{hashlib.sha256(content).hexdigest()[:20]}"'
    headers = (
        f"content-type: {kind}{'; charset=utf-8' if kind.startswith('text/') else ''}\r\n"
        f"cache-control: {'public, max-age=31536000, immutable' if immutable else 'no-cache'}\r\n"
        f"etag: W/{etag}\r\nvary: accept-encoding\r\n"
    )
    smallest_first = dict(sorted(bodies.items(), key=lambda item: len(item[1])))
    # A page's own inline script is allowed by its hash: it must run even when no asset can be fetched.
    scripts = _INLINE_SCRIPT.findall(content) if kind == "text/html" else []
    allowed = b"".join(b" 'sha256-%b'" % base64.b64encode(hashlib.sha256(each).digest()) for each in scripts)
    return _File(headers.encode() + _SECURITY_HEADERS % allowed, etag.encode(), smallest_first)


def _weights(accept_encoding: bytes) -> dict[bytes, float]:
    items = map(_WEIGHTED.fullmatch, accept_encoding.lower().split(b","))
    return {item[1].removeprefix(b"x-"): float(item[2] or 1) for item in items if item}


def _weight_of(coding: bytes, weights: dict[bytes, float]) -> float:
    weight = weights.get(coding, weights.get(b"*", 0))
    # The plain file is sent if nothing else will do, so it beats a refused coding and no other.
    return max(weight, 1e-4) if coding == b"identity" else weight
