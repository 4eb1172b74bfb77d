"""What a messaging app shows for one of the game's links, as Open Graph tags.

A preview depends only on the kind of link. Nothing is looked up, so it cannot name a Lounge's members,
carry a player's text, or tell someone who guesses codes which of them are in use.
"""

from dataclasses import dataclass
from html import escape

from taheet_gateway.transports.http.requests import Request

_PICTURE = "/preview.jpg"
# The longest DNS name, and a port.
_LONGEST_HOST = 253 + 6


@dataclass(frozen=True, slots=True)
class Preview:
    """The sender's language is not known, so each text has both."""

    title: str
    description: str

    def tags(self, origin: str) -> bytes:
        properties = {
            "og:type": "website",
            "og:site_name": "TAHEET",
            "og:locale": "ar_AR",
            "og:title": self.title,
            "og:description": self.description,
            "og:image": origin + _PICTURE,
            "og:image:type": "image/jpeg",
            "og:image:width": "1200",
            "og:image:height": "630",
            "og:image:alt": "TAHEET",
        }
        lines = [f'<meta property="{name}" content="{escape(text)}" />' for name, text in properties.items()]
        return "\n".join([*lines, '<meta name="twitter:card" content="summary_large_image" />']).encode()


_GAME = Preview("TAHEET", "تخلّص من أوراقك، ولا تكن الأخير. A card game for 2 to 13 players.")
_BY_FOLDER = {
    b"lounge": Preview(
        "دعوة إلى طاولة · Join my table",
        "افتح الرابط وخذ مقعدك في TAHEET. Open the link and take your seat.",
    ),
    b"friend": Preview(
        "أضفني إلى أصدقائك · Add me as a friend",
        "لنلعب TAHEET معًا. Let us play TAHEET together.",
    ),
    b"tournament": Preview(
        "دعوة إلى بطولة · Join the tournament",
        "اطّلع على القواعد وسجّل في بطولة TAHEET. See the rules and enter.",
    ),
    b"room": Preview("شاهد المباراة · Watch the match", "مباراة في TAHEET. A match of TAHEET."),
}


def preview_of(path: bytes) -> Preview:
    folder, _, rest = path.removeprefix(b"/").partition(b"/")
    return _BY_FOLDER.get(folder, _GAME) if rest else _GAME


def origin_of(request: Request) -> str:
    """Where the asker found the game. It comes back only to them, so a false one misleads nobody else."""
    host = request.headers.get(b"host", b"")
    secure = request.headers.get(b"x-forwarded-proto", b"").lower().startswith(b"https")
    if not 0 < len(host) <= _LONGEST_HOST:
        return ""
    return f"{'https' if secure else 'http'}://{host.decode('latin-1')}"
