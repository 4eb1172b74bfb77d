import pytest

from taheet_gateway.transports import json_messages
from taheet_platform.refusals import Refusal
from taheet_proto.matchmaking.v1.lounge_pb2 import CreateLoungeRequest


@pytest.mark.parametrize("text", [rb'{"\ud800": 1}', rb'{"settings": {"a\udc00": 1}}'])
def test_a_name_that_is_not_unicode_is_refused_in_our_own_words(text):
    with pytest.raises(Refusal) as refused:
        json_messages.parse(text, CreateLoungeRequest())
    assert "half of a surrogate pair" in refused.value.message and "0x" not in refused.value.message
