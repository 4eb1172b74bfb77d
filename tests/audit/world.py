"""Three small stores filled by the real table rules, ledger and ranking, with one room of every sort."""

import hashlib
from contextlib import AsyncExitStack, asynccontextmanager

import sqlalchemy as sa
from tests.economy.results import ALI, BADR, BOT, CARA, numbered
from tests.economy.rig import TOKEN, migrated

from taheet_bots import Level
from taheet_economy import events as economy_events
from taheet_economy.bank import Bank
from taheet_economy.escrow import Ending, HoldRequest
from taheet_economy.escrow import Terms as StakeTerms
from taheet_economy.ledger import Grant
from taheet_economy.service import DEFINITION as ECONOMY
from taheet_match import commands, journal
from taheet_match.kinds import RoomKind
from taheet_match.match import Match, Phase
from taheet_match.messages import result_message
from taheet_match.terms import Seat, Speed, Terms, Timings
from taheet_platform.clock import now_ms
from taheet_ranking import events as ranking_events
from taheet_ranking.scorekeeper import Scorekeeper
from taheet_ranking.service import DEFINITION as RANKING
from taheet_ranking.track_record import Threshold
from taheet_table.service import DEFINITION as TABLE
from taheet_table.storage.rooms import RoomStore
from taheet_table.storage.schema import ARCHIVE, ROOMS

RANKED, SECOND_RANKED, LOUNGE, FREE_LOUNGE, PRACTICE, VOIDED, RUNNING, BARRED = map(numbered, range(1, 9))
HOUR_MS = 3_600_000


def play_out(room):
    """The journal of a match in which everyone plays their lowest legal card."""
    lines = []
    while room.result is None:
        command = commands.Deal()
        if room.phase is Phase.PLAYING:
            card = min(room.stage.legal, key=lambda card: card.rank)
            command = commands.PlayCard(room.stage.turn, room.turn, card, commands.Mover.PLAYER)
        room.apply(command, room.terms.opened_at_ms + len(lines))
        lines.append(journal.line_of(command, len(lines)))
    return lines


class World:
    def __init__(self, databases, age_ms):
        self.databases = databases
        self.at_ms = now_ms() - age_ms
        self.table = RoomStore(databases["table"])
        self.bank = Bank(databases["economy"], ECONOMY.settings(service_token=TOKEN), lambda: self.at_ms)
        self.keeper = Scorekeeper(databases["ranking"], 90, now_ms, Threshold())

    async def hold(self, room_id, kind, seats, stake, stages=1):
        terms = StakeTerms(kind, stake, stages, frozenset(filter(None, seats)), seats.count(BOT))
        await self.bank.hold([HoldRequest(room_id, terms)])

    async def open(self, room_id, kind, seats, stake=0, stages=1):
        if stake:
            await self.hold(room_id, kind, seats, stake, stages)
        terms = Terms(
            room_id,
            kind,
            tuple(Seat.of_person(seat) if seat else Seat.of_bot(Level.HARD) for seat in seats),
            tuple(hashlib.sha256(f"{room_id}{stage}".encode()).digest() for stage in range(stages)),
            Speed.NORMAL,
            Timings(0, 0, 0, 0, 0, 0),
            self.at_ms,
            stake,
        )
        await self.table.open([terms])
        return Match.open(terms)

    async def end(self, room, *, void=False):
        lines = [] if void else play_out(room)
        if void:
            room.void(self.at_ms)
        result = result_message(room.terms, room.result)
        archived = {
            "outcome": room.result.outcome,
            "finished_at_ms": result.finished_at_ms,
            "result": result.SerializeToString(),
        }
        async with self.databases["table"].write() as connection:
            await connection.execute(
                ARCHIVE.insert().values(room_id=result.room_id, journal=journal.pack(lines), **archived)
            )
            await connection.execute(
                ROOMS.update().where(ROOMS.c.room_id == result.room_id).values(state="ended")
            )
        return result

    async def deliver(self, result):
        await economy_events.apply_results(self.bank, [result])
        await ranking_events.apply_results(self.keeper, [result])

    async def fill(self):
        for room in (
            (RANKED, RoomKind.RANKED, [ALI, BOT, BADR], 50, 2),
            (SECOND_RANKED, RoomKind.RANKED, [ALI, CARA], 20),
            (LOUNGE, RoomKind.LOUNGE, [ALI, BADR, CARA], 10),
            (FREE_LOUNGE, RoomKind.LOUNGE, [BADR, BOT]),
            (PRACTICE, RoomKind.PRACTICE, [ALI, BOT]),
        ):
            await self.deliver(await self.end(await self.open(*room)))
        await self.deliver(
            await self.end(await self.open(VOIDED, RoomKind.RANKED, [ALI, BADR], 30), void=True)
        )
        await self.open(RUNNING, RoomKind.RANKED, [BADR, CARA], 40)
        await self.hold(BARRED, RoomKind.RANKED, [ALI, BOT], 60)
        await self.table.bar_missing([BARRED], self.at_ms)
        await self.bank.conclude([Ending(BARRED)])
        await self.bank.claim_bonus(ALI, "")
        await self.bank.grant(Grant("0a", BADR, 5, "a test"))
        await self.bank.close_wallets([CARA])

    async def run_sql(self, service, statements):
        async with self.databases[service].write() as connection:
            for statement in statements.split(";"):
                assert (await connection.exec_driver_sql(statement)).rowcount, f"no row met: {statement}"

    async def save(self):
        saved = []
        for database in self.databases.values():
            tables = sa.MetaData()
            async with database.read() as connection:
                await connection.run_sync(tables.reflect)
                rows = {
                    table: (await connection.execute(table.select())).mappings().all()
                    for table in tables.sorted_tables
                }
            saved.append((database, rows))
        return saved

    async def restore(self, saved):
        for database, tables in saved:
            async with database.write() as connection:
                for table, rows in tables.items():
                    await connection.execute(table.delete())
                    if rows:
                        await connection.execute(table.insert(), [dict(row) for row in rows])


@asynccontextmanager
async def empty_world(url_of, age_ms=HOUR_MS):
    async with AsyncExitStack() as stack:
        databases = {
            service.name: await stack.enter_async_context(migrated(service, url_of(service.name)))
            for service in (ECONOMY, RANKING, TABLE)
        }
        yield World(databases, age_ms)
