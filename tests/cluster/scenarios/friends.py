"""Two people become friends, and one brings the other to a private knockout, which is played to its end."""

import asyncio

from tests.cluster.background import complete
from tests.cluster.commands import expect, say
from tests.cluster.outcome import Outcome
from tests.cluster.people import Match, People, people_at
from tests.cluster.release import Release
from tests.cluster.waiting import PATIENCE_SECONDS

from taheet_client import Client
from taheet_proto.social.v1 import inbox_pb2


def run(release: Release, outcome: Outcome) -> None:
    with people_at(release.entrance()) as people:
        complete(_play(people, outcome))


async def _play(people: People, outcome: Outcome) -> None:
    host, friend, *others = everyone = [await people.guest() for _ in range(4)]
    await host.friends.add(friend.player_id)
    await friend.friends.accept(host.player_id)
    made = await host.tournaments.host(seats=2)
    await host.friends.invite_to_tournament(friend.player_id, made.tournament_id)
    invitation = await _told(friend, inbox_pb2.NOTIFICATION_KIND_TOURNAMENT_INVITATION)
    key = (await friend.tournaments.get(code=invitation.tournament.code)).tournament_id
    for person in (friend, *others):
        await person.tournaments.enter(key)
    await host.tournaments.start(key)
    say("A friend has followed an invitation, and the knockout has started")

    async def take_part(person: Client) -> None:
        async for room_id in person.tournaments.rooms(key):
            await Match(room_id, [person], staked=False).finish(outcome)

    await asyncio.gather(*map(take_part, everyone))
    results = [await _told(person, inbox_pb2.NOTIFICATION_KIND_TOURNAMENT_RESULT) for person in everyone]
    places = sorted(result.tournament.place for result in results)
    expect(places == [1, 2, 3, 3], f"two rounds of two seats ended with the places {places}")
    say("The knockout is finished, and each player's inbox has their place")


async def _told(person: Client, kind: inbox_pb2.NotificationKind.ValueType) -> inbox_pb2.Notification:
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (found := [each for each in await person.inbox.notifications() if each.kind == kind]):
            await asyncio.sleep(2)
    return found[0]
