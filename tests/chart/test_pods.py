"""Running what the chart says, from what the Dockerfile installs."""

import asyncio
import json
import os
import re
import shutil
import signal
import socket
import ssl
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import cache_from_source
from pathlib import Path
from types import SimpleNamespace

import asyncpg
import psutil
import pytest
from tests.chart import stores
from tests.chart.cert_manager import issue
from tests.chart.certificates import write_certificate
from tests.chart.image import build, next_release
from tests.chart.pods import Cluster
from tests.chart.programs import run
from tests.chart.rendering import PRODUCTION, ROOT, load_all, render
from tests.chart.stores import STORING

from taheet_bots.search.precompiled import PROCESSORS, best_processor, processor_flags
from taheet_client import Client
from taheet_launcher.postgres import LocalPostgres, run_sql
from taheet_launcher.probes import get, wait_until
from taheet_launcher.services import SERVICES

pytestmark = [pytest.mark.slow, pytest.mark.image, pytest.mark.timeout(900)]

UNCHECKED_HASH = 0b01
BACKUP = {"backup": {"enabled": True}}
NO_PAUSES = {"table": {"settings": {"TAHEET_PAUSE_SCALE": 0}}}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build(tmp_path_factory.mktemp("image"))


@contextmanager
def bundled_stores(folder, objects, image):
    """A cluster with empty stores. PostgreSQL is Debian's, given the rendered roles and limit."""
    [container] = objects.pod("postgresql")["spec"]["containers"]
    with LocalPostgres(folder, dict([container["args"][-1].split("=")], fsync="off")) as postgres:
        outside = {"taheet-postgresql:5432": stores.address(postgres)}
        with Cluster(folder, objects, image, outside) as cluster:
            pod = cluster.new_pod(objects.pod("postgresql"))
            variables = pod.environment(container)
            url = stores.create_database(
                postgres, variables["POSTGRES_DB"], pod.folder / "roles/roles.sql", variables
            )
            cluster.start([objects.named("StatefulSet", "taheet-nats")])
            yield SimpleNamespace(cluster=cluster, postgres=postgres, superuser_url=url)


@pytest.fixture(scope="module")
def release(tmp_path_factory, image):
    files = image.files()
    with bundled_stores(tmp_path_factory.mktemp("release"), render(NO_PAUSES | BACKUP), image) as release:
        release.cluster.secrets["taheet-credentials"]["service-token-also"] = "the next service credential"
        release.cluster.start(release.cluster.objects.of("Deployment"))
        wait_playable(release.cluster)
        yield release
    assert image.files() == files, "a pod wrote outside its volumes"


def wait_playable(cluster):
    wait_until(
        lambda: get(f"{cluster.url}/readyz")[0] == 200, "the gateway to say that a match can be played"
    )


def audit(cluster):
    return json.loads(cluster.run(cluster.objects.pod("audit"), check=False).splitlines()[-1])


def counted(pod, sample):
    text = get(pod.url("admin", "/metrics"), 30)[1]
    return sum(map(float, re.findall(rf"^{re.escape(sample)}.* (\S+)$", text, re.MULTILINE)))


@contextmanager
def load(cluster):
    """The load-test Job, made small. When the block ends it is stopped, and must have lost nothing."""
    [job] = load_all((ROOT / "k8s/loadtest.yaml").read_text())
    template = job["spec"]["template"]
    template["spec"]["containers"][0]["args"] = [
        "--tables=6",
        "--kind=ranked",
        "--think-ms=100",
        "--seconds=800",
    ]
    pod = cluster.new_pod(template)
    pod.launch()

    def settled():
        return sum(counted(each, "taheet_matches_settled_total") for each in cluster.serving("economy"))

    before = settled()
    wait_until(lambda: pod.process.is_ready() and settled() > before, "a match to be settled", 240)
    yield
    pod.process.send(signal.SIGINT)
    assert pod.process.wait(120)
    report = json.loads([line for line in pod.log.read_text().splitlines() if line.startswith("{")][-1])
    assert (report["lost_moves"], report["errors"]) == (0, 0), report
    assert report["moves_checked_in_records"] > 0


def test_the_image_is_not_root_and_holds_no_build_tools_and_no_compiler(image):
    assert re.fullmatch(r"[1-9]\d*:[1-9]\d*", image.user)
    assert not {"pip", "uv", "hatchling", "pytest"} & {path.name for path in image.root.glob("opt/*/bin/*")}
    packages = {path.name for path in image.root.glob("opt/*/lib/*/site-packages/*")}
    assert "numpy" in packages and not {"numba", "llvmlite"} & packages


def test_the_images_bytecode_stays_valid_whatever_times_its_layers_keep(image):
    sources = list(image.root.glob("opt/*/lib/*/site-packages/**/*.py"))
    flags = {Path(cache_from_source(source)).read_bytes()[4] for source in sources}
    assert len(sources) > 1000 and flags == {UNCHECKED_HASH}


def test_the_images_precompiled_search_decides_as_numbas_does(image):
    def decisions(python, *processor):
        return json.loads(run(python, "-B", "-m", "tests.chart.decisions", *processor, cwd=ROOT).stdout)

    expected = decisions(sys.executable)
    assert len(expected["moves"]) > 100 and len(expected["mistakes"]) > 3
    runnable = list(PROCESSORS)[list(PROCESSORS).index(best_processor(processor_flags())) :]
    for processor in runnable:
        found = decisions(image.python, processor)
        assert found["endgames"] == expected["endgames"]
        assert found["doubts"] == pytest.approx(expected["doubts"], abs=1e-3)
        # Processors round sums differently, which can tip a rare near tie.
        for kind in ("moves", "hints", "mistakes"):
            differing = sum(a != b for a, b in zip(found[kind], expected[kind], strict=True))
            assert differing <= len(expected[kind]) // 50, (processor, kind)


def test_helm_test_plays_a_match_and_the_web_client_is_served(release):
    assert "Played match" in release.cluster.run(release.cluster.objects.pod("test"))
    assert "<html" in get(f"{release.cluster.url}/", 30)[1]


async def test_hard_bots_search_and_the_coach_reviews_with_no_numba(release):
    cluster = release.cluster
    async with asyncio.timeout(120), Client(cluster.url) as player:
        await player.accounts.create_guest()
        # A worker's thinker starts with its first hard bot, and until then they play as medium.
        while not sum(counted(pod, "taheet_bot_searches_total") for pod in cluster.serving("table")):
            room_id = await player.matchmaking.practice(seats=4, speed="instant", bots="hard")
            async with player.table(room_id) as table:
                await table.play_out(lambda state: state.legal[-1])
        mistakes = await player.history.review(room_id)
    assert all(each.loss_chance_better < each.loss_chance_played for each in mistakes)


@pytest.mark.parametrize("service", STORING)
def test_a_services_credentials_open_only_its_own_schema(release, service):
    pod = release.cluster.serving(service)[0]
    variables = pod.environment(pod.container)

    def read(owner):
        statement = f"SELECT * FROM taheet_{owner}.alembic_version"
        run_sql(variables["TAHEET_DATABASE_URL"], statement, password=variables["TAHEET_DATABASE_PASSWORD"])

    read(service)
    for other in set(STORING) - {service}:
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            read(other)


async def test_signing_keys_rotate_on_every_replica_and_nobody_is_signed_out(release):
    cluster = release.cluster
    async with Client(cluster.url) as before:
        await before.accounts.create_guest("Layla")
        pod = cluster.serving("gateway")[0]
        rotate = pod.container | {"command": ["taheet", "admin", "rotate-keys", "--url", "http://taheet:80"]}
        assert "now signed with key" in await asyncio.to_thread(pod.run, rotate)
        assert (await before.accounts.me()).display_name == "Layla"
    for gateway in cluster.serving("gateway"):
        async with Client(gateway.url("http", "")) as after:
            await after.accounts.create_guest("Omar")
            assert (await after.wallet.coins()).available > 0


def calls_in_progress(cluster, postgres):
    """Each established connection that a pod opened, as the labels of both ends and the rendered port."""
    ends = {
        (pod.host, local): (pod.labels, port) for pod in cluster.pods for port, local in cluster.ports.items()
    }
    ends["127.0.0.1", postgres.port] = cluster.objects.pod("postgresql")["metadata"]["labels"], 5432
    for pod in cluster.serving():
        for connection in psutil.Process(pod.process.pid).net_connections("tcp"):
            if (
                connection.status == psutil.CONN_ESTABLISHED
                and connection.laddr.port not in cluster.ports.values()
            ):
                yield pod.labels, *ends[connection.raddr.ip.removeprefix("::ffff:"), connection.raddr.port]


def test_an_upgrade_that_migrates_and_rotates_the_service_credential_loses_nothing(release, tmp_path):
    cluster = release.cluster
    with load(cluster):
        old = [pod for pod in cluster.serving() if pod.component in SERVICES]
        assert len(old) == 2 * len(SERVICES)
        cluster.image = next_release(cluster.image, tmp_path)
        secret = cluster.secrets["taheet-credentials"]
        secret["service-token"], secret["service-token-also"] = (
            secret["service-token-also"],
            secret["service-token"],
        )
        for pod in old:
            cluster.replace(pod)
        signs_of_work = {
            "gateway": "taheet_gateway_calls_total",
            "matchmaking": 'taheet_rpc_total{code="OK",method="MatchmakingService/CreateTicket"}',
            "table": "taheet_moves_total",
            "economy": "taheet_holds_total",
        }
        for pod in cluster.serving():
            if sign := signs_of_work.get(pod.component):
                wait_until(
                    lambda p=pod, s=sign: _after_a_visit(cluster, p, s), f"{pod.name} to be given work"
                )
        calls = list(calls_in_progress(cluster, release.postgres))
    for service in STORING:
        version = f"SELECT * FROM taheet_{service}.schema_revision"
        assert (
            stores.client(release.postgres, "psql", "-XAtc", version, release.superuser_url).stdout
            == "9999\n"
        )
    assert len(calls) > 20
    assert [call for call in calls if not cluster.objects.allows(*call)] == []
    report = audit(cluster)
    assert report["ok"], report
    assert report["settled_matches"] > 0


def _after_a_visit(cluster, pod, sign):
    """Players who are connected stay with their gateway, so only a newcomer is sure to find a new one."""

    async def visit():
        async with Client(
            cluster.url, operator_token=cluster.secrets["taheet-credentials"]["operator-token"]
        ) as c:
            await c.accounts.create_guest()

    asyncio.run(visit())
    return counted(pod, sign)


async def test_a_backup_taken_under_load_restores_to_a_clean_audit(release, tmp_path):
    cluster = release.cluster

    def back_up():
        with load(cluster):
            cluster.run(cluster.objects.pod("backup"))

    async with Client(cluster.url) as player:
        await player.accounts.create_guest("Layla")
        await player.wallet.claim_daily_bonus()
        coins = await player.wallet.coins()
        room_id = await player.matchmaking.practice(seats=4, speed="instant", bots="easy")
        async with player.table(room_id) as table:
            await table.until(lambda state: state.my_turn)
            hand = list(table.state.hand)
        await asyncio.to_thread(back_up)

    # Another release: new passwords, a new PostgreSQL and an empty NATS.
    values = {service: {"replicas": 1} | NO_PAUSES.get(service, {}) for service in SERVICES}
    restoring = render(values | {"backup": {"enabled": True, "restore": {"file": "latest"}}})
    with bundled_stores(tmp_path, restoring, cluster.image) as restored:
        shutil.copytree(cluster.claim("taheet-backups"), tmp_path / "claim-taheet-backups")
        assert "Restored" in restored.cluster.run(restoring.pod("restore"))
        restored.cluster.start(render(values).of("Deployment"))
        wait_playable(restored.cluster)
        async with Client(restored.cluster.url) as returned:
            await returned.accounts.resume(player.refresh_token)
            assert await returned.wallet.coins() == coins
            async with returned.table(room_id) as table:
                await table.until(lambda state: state.my_turn)
                assert list(table.state.hand) == hand
                await table.play_out(lambda state: state.legal[0])
        # What the backup caught half done is a finding until the services have caught up.
        wait_until(lambda: audit(restored.cluster)["ok"], "a clean audit")
        assert audit(restored.cluster)["settled_matches"] > 0


def test_an_outage_of_both_stores_gives_kubernetes_no_cause_to_restart_a_service(release):
    cluster = release.cluster
    [nats] = cluster.serving("nats")
    nats.kill()
    release.postgres.stop()
    for pod in cluster.serving():
        if pod.component != "gateway":
            wait_until(lambda p=pod: not p.passes("readinessProbe"), f"{pod.name} to miss its database")
    wait_until(lambda: get(f"{cluster.url}/readyz", 30)[0] == 503, "the gateway to say that nobody can play")
    assert [pod.name for pod in cluster.serving() if not pod.passes("livenessProbe")] == []

    release.postgres.start()
    nats.start()
    wait_playable(cluster)
    assert "Played match" in cluster.run(cluster.objects.pod("test"))
    assert [pod.name for pod in cluster.serving() if not pod.passes("livenessProbe")] == []


def production_secrets(folder):
    """What secrets.sh and cert-manager make. A stand-in for kubectl writes each Secret to a file."""
    (folder / "kubectl").write_text(f'#!/bin/sh\n[ "$3" = get ] || cat > {folder}/"$6".secret\n')
    (folder / "kubectl").chmod(0o700)
    run(PRODUCTION.with_name("secrets.sh"), environment={"PATH": f"{folder}:{os.environ['PATH']}"})
    made = {
        path.stem: dict(line.split("=") for line in path.read_text().split())
        for path in folder.glob("*.secret")
    }
    for name in ("nats", "services"):
        made |= issue(PRODUCTION.with_name(f"{name}-certificate.yaml").read_text())
    return made


def test_the_production_files_play_a_match_with_tls_everywhere_and_a_replicated_stream(image, tmp_path):
    values = {"tracing": {"endpoint": ""}, "mutualTls": {"secretName": "services-tls"}}
    objects = render(values, "--values", PRODUCTION)
    [nats_values] = load_all(PRODUCTION.with_name("nats-values.yaml").read_text())
    [database] = load_all(PRODUCTION.with_name("postgresql.yaml").read_text())
    certificate, key = write_certificate(tmp_path)
    secrets = production_secrets(tmp_path) | {"postgresql-ca": {"ca.crt": certificate.read_text()}}
    names = stores.local_names(tmp_path, stores.nats_hosts(nats_values))
    with ExitStack() as running:
        postgres = running.enter_context(stores.postgres_with_tls(tmp_path, certificate, key))
        stores.bootstrap(postgres, database["spec"], secrets)
        nats = running.enter_context(stores.nats_cluster(tmp_path, nats_values, secrets, names))
        # The names stay as shipped, since they are what the certificate is checked against.
        outside = {f"{host}:4222": f"{host}:{port}" for host, (port, _) in nats.items()}
        outside[f"{database['metadata']['name']}-rw:5432"] = stores.address(postgres)
        image = replace(image, environment=image.environment | names)
        cluster = running.enter_context(Cluster(tmp_path, objects, image, outside, secrets))
        cluster.start(objects.of("Deployment"))
        wait_playable(cluster)

        assert "Played match" in cluster.run(objects.pod("test"))
        assert audit(cluster)["ok"]
        assert cluster.run(objects.pod("backup")).endswith(".dump\n")
        for pod in (each for each in cluster.serving() if each.component != "history"):
            wait_until(lambda p=pod: counted(p, "taheet_nats_connected"), f"{pod.name} to connect to NATS")
        for _, monitor in nats.values():
            wait_until(
                lambda m=monitor: json.loads(get(f"{m}/jsz", 30)[1])["messages"],
                "each server to hold an event",
            )
        for pod in (each for each in cluster.serving() if each.component != "gateway"):
            address = pod.host, cluster.ports[8080]
            shown = ssl.get_server_certificate(address, timeout=30)
            assert shown == secrets["services-tls"]["tls.crt"]


@pytest.mark.parametrize(("component", "every_address"), [("gateway", "*"), ("nats", "0.0.0.0")])
def test_a_pod_is_probed_and_reached_over_both_address_families(image, tmp_path, component, every_address):
    with Cluster(tmp_path, render(), image) as cluster:
        pod = cluster.new_pod(cluster.objects.pod(component))
        pod.host = every_address
        pod.write_volumes()
        pod.launch()
        for pod.host in ("[::1]", "127.0.0.1"):
            wait_until(lambda: pod.passes("livenessProbe"), f"{pod.name} to answer at {pod.host}")
            port = cluster.ports[pod.container["ports"][0]["containerPort"]]
            wait_until(lambda p=port: accepts(pod.host.strip("[]"), p), f"{pod.name} to listen")


def accepts(host, port):
    with suppress(OSError), socket.create_connection((host, port), 30):
        return True
    return False
