"""A push's words, in the language of its subscription. A service worker shows them as they are."""

import json

from taheet_proto.social.v1.inbox_pb2 import Notification
from taheet_social.push.queue import Push

LANGUAGES = ("ar", "en")

#: By kind: the title and the body in Arabic, and in English.
_WORDS = {
    "friend_request": (
        ("طلب صداقة", "وصلك طلب صداقة من {name}."),
        ("Friend request", "{name} wants to be your friend."),
    ),
    "friend_accepted": (
        ("صداقة جديدة", "قُبل طلب صداقتك مع {name}."),
        ("New friend", "{name} accepted your friend request."),
    ),
    "lounge_invitation": (
        ("دعوة إلى اللعب", "وصلتك دعوة إلى غرفة Lounge من {name}."),
        ("Invitation to play", "{name} invites you to a Lounge."),
    ),
    "duel_challenge": (
        ("تحدٍّ جديد", "وصلك تحدٍّ إلى مباراة ثنائية من {name}."),
        ("Challenge", "{name} challenges you to a duel."),
    ),
    "tournament_invitation": (
        ("{tournament}", "وصلتك دعوة إلى هذه البطولة من {name}."),
        ("{tournament}", "{name} invites you to this tournament."),
    ),
    "tournament_starting": (
        ("{tournament}", "تبدأ البطولة قريبًا. أكّد حضورك الآن."),
        ("{tournament}", "The tournament starts soon. Check in now."),
    ),
    "tournament_cancelled": (
        ("{tournament}", "أُلغيت البطولة، وتُردّ رسوم الاشتراك إن وُجدت."),
        ("{tournament}", "The tournament was cancelled. Any entry fee is refunded."),
    ),
    "tournament_result": (
        ("{tournament}", "انتهت البطولة، وجئت في المركز {place}."),
        ("{tournament}", "The tournament is over. Your place: {place}."),
    ),
    "match_starting": (
        ("مباراتك تبدأ", "مقعدك جاهز. عُد إلى الطاولة."),
        ("Your match is starting", "Your seat is ready. Come to the table."),
    ),
    "turn": (("دورك", "الطاولة بانتظارك."), ("Your turn", "The table is waiting for you.")),
}
_PRIZE = (" جائزتك من العملات: {prize}.", " Your prize in coins: {prize}.")
_UNNAMED = ("بطولة", "Tournament")


def payload(push: Push, notification: Notification, language: str) -> bytes:
    side, tournament = LANGUAGES.index(language), notification.tournament
    title, body = _WORDS[push.kind][side]
    body += _PRIZE[side] if tournament.prize else ""
    values = {
        # Isolated, so that a name in the other script does not reorder the sentence.
        "name": f"\u2068{notification.sender.display_name}\u2069",
        "tournament": (tournament.arabic_name, tournament.english_name)[side] or _UNNAMED[side],
        "place": tournament.place,
        "prize": tournament.prize,
    }
    words = {"title": title.format(**values), "body": body.format(**values)}
    shown = words | {"lang": language, "dir": "rtl" if language == "ar" else "ltr"}
    return json.dumps(push._asdict() | shown, ensure_ascii=False).encode()
