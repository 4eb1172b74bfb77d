"""Which endpoints may be called, how long a push service's wish to wait is, and a push's words."""

import json
from email.utils import formatdate

import pytest

from taheet_proto.social.v1.inbox_pb2 import Notification
from taheet_social.push.protocol import wait_ms
from taheet_social.push.queue import KINDS, Push
from taheet_social.push.services import PushServices
from taheet_social.push.wording import LANGUAGES, payload

LISTED = PushServices(" Push.test, *.wild.test ,http://127.0.0.1:9000/")


@pytest.mark.parametrize(
    "endpoint",
    [
        "https://push.test/a:b",
        "HTTPS://PUSH.test:443/",
        "https://a.b.wild.test/w/?token=A%2b",
        "http://127.0.0.1:9000/x",
        f"https://{'a' * 63}.wild.test/",
    ],
)
def test_an_endpoint_at_a_listed_service_is_allowed(endpoint):
    assert LISTED.allow(endpoint)


@pytest.mark.parametrize(
    "endpoint",
    [
        "http://push.test/",
        "https://push.test:8443/",
        "https://sub.push.test/",
        "https://push.test.other.test/",
        "https://notwild.test/",
        "https://wild.test/",
        "https://push.test@other.test/",
        "https://other.test\\.wild.test/",
        "https://other.test#.wild.test/",
        "https://pu\u017fh.test/",
        "https://push.test/a\r\nHost: other.test",
        "https://push.test/\n",
        "http://127.0.0.1:9001/",
        f"https://{'a' * 64}.wild.test/",
        f"https://b.{'a' * 64}.wild.test/",
        "https://push.test/" + "a" * 2048,
    ],
    ids=lambda endpoint: ascii(endpoint[:40]),
)
def test_any_other_is_not(endpoint):
    assert not LISTED.allow(endpoint)


def test_the_list_can_be_off_but_cannot_allow_everything():
    assert not PushServices("off")
    for entry in ("*", "https://push.test/path", "ftp://push.test"):
        with pytest.raises(ValueError, match="is not a host"):
            PushServices(entry)


def test_retry_after_is_read_as_seconds_or_a_date_and_is_bounded():
    now = 1_800_000_000
    asked = ["120", formatdate(now + 30, usegmt=True), formatdate(now - 30), "9" * 30, "", "soon", "-5", "²"]
    assert [wait_ms(each, now * 1000) for each in asked] == [120_000, 30_000, 0, 86_400_000, 0, 0, 0, 0]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_words_in_both_languages(kind):
    about = Notification(sender={"display_name": "Ali"}, tournament={"place": 2, "prize": 50})
    arabic, english = (json.loads(payload(Push(kind, "/", "tag", 1), about, each)) for each in LANGUAGES)
    assert (arabic["dir"], english["dir"]) == ("rtl", "ltr")
    assert not arabic["title"].isascii() and english["title"].isascii()
    assert "{" not in arabic["body"] + english["body"]
