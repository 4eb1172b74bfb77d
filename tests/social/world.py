"""A whole system with a second gateway and social, and players who follow their events."""

import asyncio
from contextlib import ExitStack, aclosing, contextmanager, suppress

import psutil
from tests.e2e.party import Players
from tests.support.waiting import eventually

from taheet_client import Client, Refused
from taheet_launcher.data_folder import log_file
from taheet_launcher.ports import free_port
from taheet_launcher.services import Place, ServiceProcess
from taheet_launcher.system import System
from taheet_proto.social.v1.friends_pb2 import Presence
from taheet_proto.social.v1.inbox_pb2 import NotificationKind


@contextmanager
def replica(system, service, **settings):
    """One more process, set up as the system's own is."""
    place = Place(service)
    variables = psutil.Process(system.pid(service)).environ() | place.variables() | settings
    name = f"{service}-{place.port}"
    process = ServiceProcess(
        name, place, log_file(system.data, name), variables | {"TAHEET_CONSOLE_PORT": "0"}
    )
    process.url = f"http://{place.address}"
    process.start()
    try:
        process.wait_ready()
        yield process
    finally:
        process.kill()


@contextmanager
def social_system(data, database_url, **settings):
    """Its `far_url` leads to the second gateway, which calls only the second replica."""
    push_port = free_port()
    settings |= {"TAHEET_RATE_LIMITS": "off", "TAHEET_PUSH_SERVICES": f"http://127.0.0.1:{push_port}"}
    with ExitStack() as stack:
        system = stack.enter_context(
            System(data, database_url=database_url, table_workers=1, settings=settings)
        )
        social = stack.enter_context(replica(system, "social"))
        gateway = stack.enter_context(replica(system, "gateway", TAHEET_SOCIAL_ADDRESS=social.place.address))
        system.far_url, system.push_port = gateway.url, push_port
        yield system
        for log in (log_file(data, "social"), log_file(data, "gateway"), social.log, gateway.log):
            assert "Traceback" not in log.read_text("utf-8")


class Screen:
    """What an app knows from its stream of events."""

    def __init__(self, client, background):
        self.summary, self.friends, self.updates = None, {}, []
        self._task = asyncio.create_task(self._follow(client, background))

    async def _follow(self, client, background):
        with suppress(Refused):
            async with aclosing(client.events.watch(background=background)) as events:
                async for event in events:
                    if event.HasField("presence"):
                        self.updates.append((asyncio.get_running_loop().time(), event.presence))
                        self.friends = {} if event.presence.whole else self.friends
                        self.friends |= {each.player_id: each for each in event.presence.friends}
                    if event.HasField("social"):
                        self.summary = event.social

    def of(self, client):
        return self.friends.get(client.player_id, Presence())

    async def shows(self, client, activity):
        await eventually(lambda: self.of(client).activity == activity, f"activity {activity}", 30)
        return self.of(client)

    async def close(self):
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task


class People(Players):
    def __init__(self, system):
        super().__init__(system.url)
        self.system = system

    async def far_guest(self, name=""):
        return await self.guest(name, url=self.system.far_url)

    async def friends(self):
        """Two, on different gateways."""
        one, other = await self.guest("ليلى"), await self.far_guest("Sami")
        await befriend(one, other)
        return one, other

    async def screen(self, client, *, background=False):
        screen = Screen(client, background)
        self.push_async_callback(screen.close)
        await eventually(lambda: screen.summary is not None, "the first summary")
        return screen

    async def operator(self):
        console = Client(self.system.console_url, operator_token=self.system.credentials.operator)
        return (await self.enter_async_context(console)).operator


async def befriend(one, other):
    await one.friends.add(other.player_id)
    await other.friends.accept(one.player_id)


async def lists(client):
    """The ids of the friends, of those who have asked, and of those who were asked."""
    found = await client.friends.lists()
    return tuple(
        [each.player.player_id for each in part] for part in (found.friends, found.received, found.sent)
    )


async def inbox(client, kind):
    wanted = NotificationKind.Value(f"NOTIFICATION_KIND_{kind.upper()}")
    return [each for each in await client.inbox.notifications() if each.kind == wanted]
