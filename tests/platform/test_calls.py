"""What the harness asks of a call between services: credentials, certificates, policies and addresses."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from tests.economy.rig import TOKEN, refused
from tests.support.authority import Authority
from tests.support.operator_log import AN_OPERATOR, OPERATOR, LocalOperatorLog
from tests.support.waiting import eventually

from taheet_launcher.ports import LOOPBACK, free_port
from taheet_platform import harness
from taheet_platform.operators import OperatorGate
from taheet_platform.service import CannotStart, Service
from taheet_platform.settings import ServiceSettings
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.economy.v1 import operator_pb2 as pb
from taheet_proto.economy.v1.operator_pb2_grpc import EconomyOperatorServiceStub

OPERATOR_SERVICE = pb.DESCRIPTOR.services_by_name["EconomyOperatorService"]


class Grants:
    def __init__(self, coins):
        self.coins = coins

    async def grant_coins(self, request, caller):
        assert not caller.operator_credential
        return pb.GrantCoinsResponse(wallet={"available": self.coins})

    def __getattr__(self, rpc_that_is_never_called):
        return pytest.fail


@asynccontextmanager
async def serving(coins=1, **settings):
    async def wire(service):
        service.operator_gate = OperatorGate(LocalOperatorLog(), service.new_id)
        service.serve(OPERATOR_SERVICE, Grants(coins))

    own = ServiceSettings(**{"service_token": TOKEN, "port": free_port()} | settings)
    async with harness.running(harness.Definition("grants", ServiceSettings, wire), own):
        yield own


async def grant(peer, caller=AN_OPERATOR):
    method = EconomyOperatorServiceStub(peer.channel).GrantCoins
    return (await peer.call(method, pb.GrantCoinsRequest(), caller=caller, timeout=30)).wallet.available


async def call(server, caller=AN_OPERATOR, host=LOOPBACK, **settings):
    client = Service("client", ServiceSettings(**{"service_token": TOKEN} | settings))
    peer = client.dial(f"{host}:{server.port}")
    try:
        return await grant(peer, caller)
    finally:
        await peer.close()


async def test_the_service_credential_does_not_make_an_operator():
    async with serving() as server:
        assert await call(server) == 1
        for credential in ("", TOKEN, OPERATOR[:-1]):
            with refused("OPERATOR_ONLY"):
                await call(server, Caller(operator=True, operator_credential=credential))


async def test_both_credentials_are_accepted_while_one_replaces_the_other():
    new = "the-next-service-token"
    async with serving(service_token=new, service_token_also=TOKEN) as server:
        assert [await call(server, service_token=token) for token in (TOKEN, new)] == [1, 1]
        with refused("SERVICE_ONLY"):
            await call(server, service_token="a-third-service-token")


def tls_settings(trusted, issuer=None, name="taheet"):
    certificate, key = (issuer or trusted).issue(name)
    return {"tls_cert_file": str(certificate), "tls_key_file": str(key), "tls_ca_file": str(trusted.file)}


async def test_mutual_tls_admits_only_the_authoritys_certificates_on_both_sides(tmp_path):
    ours, theirs = Authority(tmp_path), Authority(tmp_path, "theirs")
    good = tls_settings(ours)
    async with serving(**good) as server:
        assert await call(server, **good) == 1
        for client in (
            {},
            tls_settings(ours, issuer=theirs),
            tls_settings(theirs, issuer=ours, name="other"),
        ):
            with refused("UNAVAILABLE"):
                await call(server, **client)


async def test_renewed_certificates_are_used_with_no_restart(tmp_path):
    first, second = tls_settings(Authority(tmp_path)), tls_settings(Authority(tmp_path, "second"))
    async with serving(**first) as server:
        client = Service("client", ServiceSettings(service_token=TOKEN, **first))
        peer = client.dial(f"{LOOPBACK}:{server.port}")
        stub = EconomyOperatorServiceStub(peer.channel)
        await peer.call(stub.GrantCoins, pb.GrantCoinsRequest(), caller=AN_OPERATOR, timeout=30)
        for name, path in first.items():
            Path(path).write_bytes(Path(second[name]).read_bytes())
        assert await call(server, **second) == 1
        await peer.renew()
        await peer.call(stub.GrantCoins, pb.GrantCoinsRequest(), caller=AN_OPERATOR, timeout=30)
        await peer.close()


def test_certificate_settings_that_cannot_work_stop_the_start(tmp_path):
    good = tls_settings(Authority(tmp_path))
    another_key = tls_settings(Authority(tmp_path, "other"))["tls_key_file"]
    for change, cause in (
        ({"tls_key_file": ""}, "set all of"),
        ({"tls_key_file": another_key}, "cannot be used"),
    ):
        with pytest.raises(CannotStart, match=cause):
            Service("any", ServiceSettings(service_token=TOKEN, **good | change)).dial(f"{LOOPBACK}:1")


async def test_a_star_listens_on_both_address_families():
    async with serving(host="*", admin_port=free_port()) as server, aiohttp.ClientSession() as session:
        for host in (LOOPBACK, "[::1]"):
            assert await call(server, host=host) == 1
            async with session.get(f"http://{host}:{server.admin_port}/readyz") as answer:
                assert (answer.status, await answer.text()) == (200, "ok\n")


def test_a_method_with_no_handler_or_no_policy_stops_the_start():
    service = Service("any", ServiceSettings(service_token=TOKEN))
    with pytest.raises(CannotStart, match="TAHEET_ACCOUNTS_ADDRESS is not set"):
        service.serve(OPERATOR_SERVICE, Grants(1))
    service.operator_gate = OperatorGate(LocalOperatorLog(), service.new_id)
    with pytest.raises(CannotStart, match=r"GrantCoins needs the handler object\.grant_coins"):
        service.serve(OPERATOR_SERVICE, object())
    method = {"name": "GrantCoins", "input_type": ".bare.v1.Empty", "output_type": ".bare.v1.Empty"}
    bare = descriptor_pb2.FileDescriptorProto(
        name="bare.proto",
        package="bare.v1",
        message_type=[{"name": "Empty"}],
        service=[{"name": "Bare", "method": [method]}],
    )
    with pytest.raises(CannotStart, match="GrantCoins needs one of the options"):
        service.serve(descriptor_pool.DescriptorPool().Add(bare).services_by_name["Bare"], Grants(1))


async def follow_a_name(hosts):
    """Runs where `hosts` is /etc/hosts, and no name server can be reached."""
    port = free_port()
    client = Service("client", ServiceSettings(service_token=TOKEN, economy_address=f"economy.test:{port}"))
    peer = client.peer("economy")

    async def answered_by(*replicas):
        answers = await asyncio.gather(*(grant(peer) for _ in range(4)), return_exceptions=True)
        return set(answers) == set(replicas)

    async with serving(1, host="127.0.0.2", port=port), serving(2, host="127.0.0.3", port=port):
        with refused("UNAVAILABLE"):
            await grant(peer)
        hosts.write_text("127.0.0.2 economy.test\n")
        await eventually(lambda: answered_by(1), "the name to be found", 30)
        hosts.write_text("127.0.0.2 economy.test\n127.0.0.3 economy.test\n")
        # Left to itself, gRPC would look again only when the connection closes, after about a minute.
        await eventually(lambda: answered_by(1, 2), "the second replica to be used", 30)
        await client.close()


IN_A_NAMESPACE = """
import asyncio, fcntl, pathlib, socket, struct, sys
SET_FLAGS, UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
from tests.platform.test_calls import follow_a_name
asyncio.run(follow_a_name(pathlib.Path(sys.argv[1])))
"""


@pytest.mark.slow
def test_a_peer_that_appears_under_a_name_is_used(tmp_path):
    (hosts := tmp_path / "hosts").write_text("")
    (resolver := tmp_path / "resolv.conf").write_text(
        f"nameserver {LOOPBACK}\noptions timeout:1 attempts:1\n"
    )
    mounted = 'mount --bind "$1" /etc/hosts && mount --bind "$2" /etc/resolv.conf && exec "$3" -c "$4" "$1"'
    isolated = ["unshare", "--mount", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    done = subprocess.run(
        [*isolated, "sh", "-c", mounted, "sh", hosts, resolver, sys.executable, IN_A_NAMESPACE],
        capture_output=True,
        text=True,
        timeout=180,
        env=os.environ | {"RESOLV_MULTI": "on"},
        cwd=Path(__file__).parents[2],
    )
    assert done.returncode == 0, done.stderr[-3000:]
