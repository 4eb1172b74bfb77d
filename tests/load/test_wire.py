import asyncio
import ssl

import pytest
from tests.cluster.certificates import write_certificate

from taheet_client import Refused
from taheet_client.frames import TRAILERS
from taheet_launcher.ports import LOOPBACK, free_port
from taheet_load.tables.guest import Guest
from taheet_load.tables.tally import Tally
from taheet_load.tables.wire import Server, Wire


async def answer_ok(reader, writer):
    await reader.readuntil(b"\r\n\r\n")
    status = b"grpc-status:0\r\n"
    body = bytes([TRAILERS]) + len(status).to_bytes(4) + status
    writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%b" % (len(body), body))
    writer.close()


async def test_another_address_is_dialled_but_the_certificate_must_bear_the_urls_name(tmp_path):
    certificate, key = write_certificate(tmp_path, "DNS:cards.test")
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    serving.load_cert_chain(certificate, key)
    async with await asyncio.start_server(answer_ok, LOOPBACK, ssl=serving) as server:
        port, trust = server.sockets[0].getsockname()[1], ssl.create_default_context(cafile=certificate)

        async def call(host):
            await Wire(Server(f"https://{host}:{port}", LOOPBACK, trust)).call(b"/Any", b"", b"", len)

        await call("cards.test")
        with pytest.raises(Refused, match="Hostname mismatch"):
            await call("other.test")


async def test_a_guest_retries_until_its_patience_is_spent():
    tally = Tally()
    guest = Guest(Server(f"http://{LOOPBACK}:{free_port()}"), tally, "", patience=0.1)
    with pytest.raises(Refused, match="cannot connect"):
        await asyncio.wait_for(guest.sign_up(), 30)
    assert tally.retries["UNREACHABLE"] > 0
