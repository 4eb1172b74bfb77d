"""People finish a match of each kind through the ingress, over TLS, while another's stream lies quiet."""

import asyncio
import time
from contextlib import aclosing

from tests.cluster.background import complete
from tests.cluster.commands import expect, say
from tests.cluster.namespace import name_of
from tests.cluster.outcome import Outcome
from tests.cluster.people import PATIENCE, Match, People, people_at
from tests.cluster.release import Release
from tests.cluster.waiting import until

from taheet_proto.table.v1 import table_pb2

QUIET_SECONDS = 120
RANKED_SEATS = 4


def run(release: Release, outcome: Outcome) -> None:
    namespace = release.namespace
    workers = namespace.pods("table")

    def total(metric: str) -> float:
        return sum(namespace.metric(worker, metric) for worker in workers)

    for worker in workers:
        mounts = namespace.kubectl("exec", name_of(worker), "--container=table", "--", "cat", "/proc/mounts")
        root = next(line.split() for line in mounts.splitlines() if line.split()[1] == "/")
        expect("ro" in root[3].split(","), f"the root of {name_of(worker)} can be written to")
    with people_at(release.entrance()) as people:

        def searches_in_a_match() -> float:
            before = total("taheet_bot_searches_total")
            complete(_practice_against_hard_bots(people, outcome))
            return total("taheet_bot_searches_total") - before

        complete(_play_everything(people, outcome))
        # A worker's first such match starts the process that searches, and medium plays until it is ready.
        searches = until(searches_in_a_match, "a match in which the hard bots search", 300)
    outcome.figures |= {"bot_searches": searches, "bot_fallbacks": total("taheet_bot_fallbacks_total")}


async def _play_everything(people: People, outcome: Outcome) -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(_stay_quiet(people, outcome))
        for play in (_staked_lounge, _ranked, _practice_against_hard_bots):
            await play(people, outcome)


async def _practice_against_hard_bots(people: People, outcome: Outcome) -> None:
    person = await people.guest()
    await Match(await person.matchmaking.practice(speed="instant", bots="hard"), [person]).finish(outcome)
    say("Practice against hard bots is finished")


async def _staked_lounge(people: People, outcome: Outcome) -> None:
    match = await people.staked_lounge()
    await match.finish(outcome)
    say("A staked Lounge is finished and paid")


async def _ranked(people: People, outcome: Outcome) -> None:
    four = [await people.guest() for _ in range(RANKED_SEATS)]
    rooms = set(await asyncio.gather(*(person.matchmaking.ranked() for person in four)))
    expect(len(rooms) == 1, f"four people in one queue were seated in {len(rooms)} rooms")
    match = Match(rooms.pop(), four)
    await match.finish(outcome)
    rated = await four[0].ranking.changes(match.room_id, wait=PATIENCE.call)
    expect(len(rated.changes) == RANKED_SEATS, f"the Ranked match did not rate its four people: {rated}")
    say("A Ranked match is finished, paid and rated")


async def _stay_quiet(people: People, outcome: Outcome) -> None:
    """Practice has no clock, so nothing happens while it is the person's turn."""
    person = await people.guest("grpc-web")
    match = Match(await person.matchmaking.practice(speed="instant", bots="easy"), [person])
    async with person.table(match.room_id) as table:
        await table.until(lambda state: state.my_turn)
    # Unlike `table`, this is one request: it would raise, and not resume, if it were cut.
    stream = person.stream(table_pb2.WatchRoomRequest(room_id=match.room_id), table_pb2.WatchRoomResponse)
    async with aclosing(stream):
        await anext(stream)
        quiet_until = time.monotonic() + QUIET_SECONDS
        while time.monotonic() < quiet_until:
            expect(not (await anext(stream)).events, "the room was not quiet")
        await match.play(cards_each=1)
        (move,) = match.witness.moves
        while move.event_number not in [event.number for event in (await anext(stream)).events]:
            pass
    say(f"A stream that was quiet for {QUIET_SECONDS} s carried the next move")
    await match.finish(outcome)
