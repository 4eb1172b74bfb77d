"""Getting a party of guests into a room, in each of the three ways."""

import asyncio
from collections.abc import Sequence

from taheet_client import Refused
from taheet_load.tables.guest import Guest
from taheet_platform.ids import new_id
from taheet_proto.game.v1 import game_pb2
from taheet_proto.matchmaking.v1 import lounge_pb2
from taheet_proto.matchmaking.v1 import matchmaking_pb2 as pb


class CannotRun(Exception):
    """The run cannot start, for the reason given."""


async def in_practice(guest: Guest, seats: int, stages: int) -> str:
    request = pb.StartPracticeRequest(
        request_id=new_id(),
        seats=seats,
        stages=stages,
        speed=game_pb2.SPEED_INSTANT,
        bot_level=game_pb2.BOT_LEVEL_EASY,
    )
    return (await guest.call(request, pb.StartPracticeResponse)).room_id


async def in_lounge(party: Sequence[Guest], stages: int) -> str:
    host, lounge_id = party[0], new_id()
    settings = lounge_pb2.LoungeSettings(
        name="Load test", seats=len(party), stages=stages, speed=game_pb2.SPEED_NORMAL
    )
    create = lounge_pb2.CreateLoungeRequest(lounge_id=lounge_id, settings=settings)
    lounge = (await host.call(create, lounge_pb2.CreateLoungeResponse)).lounge
    join = lounge_pb2.JoinLoungeRequest(code=lounge.code)
    await asyncio.gather(*(guest.call(join, lounge_pb2.JoinLoungeResponse) for guest in party[1:]))
    while not lounge.room_id:
        start = lounge_pb2.StartLoungeRequest(lounge_id=lounge_id)
        lounge = (await host.call(start, lounge_pb2.StartLoungeResponse)).lounge
        await asyncio.sleep(0 if lounge.room_id else 0.5)
    return lounge.room_id


async def one_stage_queue(guest: Guest, seats: int) -> str:
    queues = (await guest.call(pb.ListQueuesRequest(page_size=100), pb.ListQueuesResponse)).queues
    for queue in sorted(queues, key=lambda queue: queue.stake):
        if (queue.seats, queue.stages) == (seats, 1):
            return queue.queue_id
    raise CannotRun(f"the server has no one-stage Ranked queue for {seats} seats; add one to TAHEET_QUEUES")


async def in_ranked(guest: Guest, queue_id: str) -> str:
    while True:
        try:
            ticket = await wait_in_queue(guest, queue_id)
        except Refused as refusal:
            if refusal.reason not in ("CANNOT_COVER_STAKE", "DAILY_WINNINGS_REACHED"):
                raise
            await guest.sign_up()
            continue
        if ticket.state == pb.TICKET_STATE_SEATED:
            return ticket.room_id
        if ticket.state == pb.TICKET_STATE_REFUSED:
            await guest.sign_up()


async def wait_in_queue(guest: Guest, queue_id: str) -> pb.Ticket:
    request = pb.CreateTicketRequest(ticket_id=new_id(), queue_id=queue_id)
    ticket = (await guest.call(request, pb.CreateTicketResponse)).ticket
    await guest.follow(
        lambda: pb.WatchTicketRequest(ticket_id=request.ticket_id),
        lambda message: ticket.CopyFrom(pb.WatchTicketResponse.FromString(message).ticket),
    )
    return ticket
