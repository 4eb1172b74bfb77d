"""The faults. Each is struck under load, must be seen to bite, and returns what it measured in seconds."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from tests.cluster.commands import expect
from tests.partitions import judge
from tests.partitions.asking import until
from tests.partitions.deployment import HOSTS, WORKERS, Deployment
from tests.partitions.nats_cluster import SERVERS
from tests.partitions.network import Way
from tests.partitions.patroni import NODES
from tests.partitions.players import Players
from tests.partitions.witness import Witness

from taheet_match.partitions import partition_of

RESUME_SECONDS = 10
#: News that was on its way when a fault struck has arrived by then.
IN_FLIGHT_SECONDS = 0.5
DELAY_SECONDS, LOSS = 0.02, 0.02

Figures = dict[str, float]


@dataclass
class Scene:
    system: Deployment
    players: Players
    witness: Witness

    async def busiest_worker(self) -> str:
        async def owners_of_matches() -> list[str]:
            owners = await self.system.owners()
            return [owners[partition_of(room_id)] for room_id in self.witness.playing() if owners]

        return max(WORKERS, key=(await until(owners_of_matches, "matches to be running")).count)

    async def stall(self) -> float:
        """From now, when a fault has just struck, until every match has gone on in spite of it."""
        struck_at = time.monotonic()
        await asyncio.sleep(IN_FLIGHT_SECONDS)
        return await self.witness.all_go_on(struck_at + IN_FLIGHT_SECONDS) - struck_at

    async def resumption(self, since: float) -> Figures:
        old, new = await asyncio.gather(self.witness.all_go_on(since), self.players.newcomers_play())
        return {"matches_go_on": old - since, "newcomers_play": new - since}

    async def until_ownerless(self, worker: str) -> None:
        async def owns_nothing() -> bool:
            return bool(owners := await self.system.owners()) and not {worker, ""} & set(owners)

        await until(owns_nothing, f"the partitions to leave {worker}")


async def worker_from(others: tuple[str, ...], way: Way, scene: Scene) -> Figures:
    worker = await scene.busiest_worker()
    with scene.system.network.cut([worker], set(others) - {worker}, way):
        cut_at = time.monotonic()
        stall, first_card_at = await asyncio.gather(scene.stall(), scene.players.newcomers_play())
        await scene.until_ownerless(worker)
    return {"stall": stall, "newcomers_play": first_card_at - cut_at}


async def worker_vanishes(scene: Scene) -> Figures:
    """As a deleted pod does: its connections close, and then its address answers nobody."""
    network, worker = scene.system.network, await scene.busiest_worker()
    [heir] = set(WORKERS) - {worker}
    log, verdict = network.processes[heir].log, "evicted a worker that has died"
    before = log.read_text().count(verdict)
    with network.cut([worker], network.all_but(worker), Way.IN):
        network.kill(worker)
        stall = await scene.stall()
    network.processes[worker].start()
    expect(log.read_text().count(verdict) > before, f"{heir} waited for the lease")
    return {"stall": stall}


async def service_from_nats(host: str, way: Way, scene: Scene) -> Figures:
    async def is_connected(wanted: bool) -> bool:
        return await scene.system.metric(host, "taheet_nats_connected") == wanted

    await until(partial(is_connected, True), f"{host} to reach NATS")
    with scene.system.network.cut([host], SERVERS, way):
        cut_at = time.monotonic()
        await until(partial(is_connected, False), f"{host} to notice")
        figures = {
            "noticed": time.monotonic() - cut_at,
            "settled": await scene.witness.a_match_settles(cut_at),
        }
    healed_at = time.monotonic()
    await until(partial(is_connected, True), f"{host} to reach NATS again")
    return figures | {"back": time.monotonic() - healed_at}


async def nats_from_its_cluster(way: Way, scene: Scene, *, leader: bool = False) -> Figures:
    """The server of a worker. Its clients can still reach it, and must go to another."""
    system, worker = scene.system, await scene.busiest_worker()

    async def servers_of_worker() -> list[str]:
        address = system.network.address(worker)
        return [server for server in SERVERS if address in await system.nats.clients_of(server)]

    async def has_moved() -> bool:
        return bool(set(await servers_of_worker()) - {server})

    async def publishes() -> bool:
        return await published() > before

    async def is_deserted() -> bool:
        return not await system.nats.clients_of(server)

    published = partial(system.metric, worker, "taheet_outbox_published_total")
    server, *_ = await until(servers_of_worker, f"{worker} to reach NATS")
    if leader:
        await system.nats.make_leader(server)
    with system.network.cut([server], set(SERVERS) - {server}, way):
        cut_at = time.monotonic()
        await until(has_moved, f"{worker} to leave {server}")
        before = await published()
        await until(publishes, f"{worker} to publish again")
        figures = {"publishes": time.monotonic() - cut_at}
        await until(is_deserted, f"every service to leave {server}")
        figures["all_leave"] = time.monotonic() - cut_at
        return figures | {"settled": await scene.witness.a_match_settles(cut_at)}


async def slow_network(scene: Scene) -> Figures:
    """Every packet of the workers and of the primary."""
    network, witness = scene.system.network, scene.witness
    slowed = [*WORKERS, await scene.system.postgres.primary()]
    with network.slow(slowed, network.all_but(), DELAY_SECONDS, LOSS):
        first = len(witness.waits)
        await scene.players.newcomers_play()
        await asyncio.sleep(8)
        await scene.stall()
        waits = witness.waits[first:]
    # A move crosses the gateway's link, the worker's to the primary and the primary's to the standby.
    expect(statistics.median(waits) > 3 * DELAY_SECONDS, "the moves met no delay")
    return {"median_move": statistics.median(waits), "slowest_move": max(waits)}


async def primary_fails(how: str, scene: Scene) -> Figures:
    network, postgres = scene.system.network, scene.system.postgres
    primary, standby = await postgres.pair()
    with ExitStack() as fault:
        if how == "killed":
            network.kill(primary)
            fault.callback(network.processes[primary].start)
        else:
            # A deserted primary goes on taking the services' writes, which its standby will never have.
            others = network.all_but(primary) if how == "isolated" else [standby, "etcd"]
            fault.enter_context(network.cut([primary], others))
        struck_at = time.monotonic()
        promoted_at = await postgres.promotion_of(standby)
        figures = await scene.resumption(promoted_at)
    expect(max(figures.values()) <= RESUME_SECONDS, f"play resumed too late after the promotion: {figures}")
    return {"promotion": promoted_at - struck_at} | figures


async def disk_full(scene: Scene) -> Figures:
    """Both servers' disks, as they hold the same data. With one full, Patroni just fails over."""
    postgres, witness = scene.system.postgres, scene.witness
    log = scene.system.network.processes[await postgres.primary()].log

    def has_stopped() -> bool:
        rooms, lately = [witness.rooms[room_id] for room_id in witness.playing()], time.monotonic() - 4
        return bool(rooms) and not any(room.first_news_after(lately) for room in rooms)

    filling = [asyncio.create_task(postgres.keep_full(node)) for node in NODES]
    try:
        await until(lambda: "No space left on device" in log.read_text(), "PostgreSQL to run out of room")
        await until(has_stopped, "play to stop")
    finally:
        for task in filling:
            task.cancel()
        await asyncio.wait(filling)
    return await scene.resumption(time.monotonic())


async def asynchronous_standby(scene: Scene) -> Figures:
    """This one must lose things, and both the judge and the audit must find that. Nothing can follow it."""
    system, witness = scene.system, scene.witness
    await system.postgres.set_synchronous(False)
    primary, standby = await system.postgres.pair("async")
    with system.network.cut([primary], [standby]):
        # Patroni promotes no standby that is more than 1 MiB behind, so this must not last long.
        await witness.a_match_settles(time.monotonic() + IN_FLIGHT_SECONDS)
        system.network.kill(primary)
        await scene.players.close()
        await system.postgres.promotion_of(standby)
    _, lost = await judge.compare(witness, system.postgres.url)
    expect(lost["moves"] and lost["results"] and lost["coins"], f"the judge missed the loss: {lost}")
    findings = (await judge.audit(system.postgres.url, system.nats.url))["finding_counts"]
    expect(findings.get("announced"), f"the audit missed the loss: {findings}")
    return {f"{kind}_lost": count for kind, count in lost.items()} | {
        "audit_findings": sum(findings.values())
    }


Scenario = Callable[[Scene], Awaitable[Figures]]

SCENARIOS: dict[str, Scenario] = {
    **{f"worker-database-{way}": partial(worker_from, NODES, way) for way in Way},
    **{f"worker-gateway-{way}": partial(worker_from, ("gateway",), way) for way in Way},
    "worker-services-both": partial(worker_from, tuple(HOSTS), Way.BOTH),
    "worker-vanishes": worker_vanishes,
    **{
        f"service-nats-{way}": partial(service_from_nats, host, way)
        for host, way in zip((WORKERS[0], "economy", "matchmaking"), Way, strict=True)
    },
    **{f"nats-cluster-{way}": partial(nats_from_its_cluster, way) for way in Way},
    "nats-leader-both": partial(nats_from_its_cluster, Way.BOTH, leader=True),
    "slow-network": slow_network,
    **{f"primary-{how}": partial(primary_fails, how) for how in ("killed", "deserted", "isolated")},
    "disk-full": disk_full,
}
#: It runs after the others have been judged, since it loses what they must keep.
LOSSY = "asynchronous-standby"
