"""A replica dies at each step of a tournament's life in turn, and another must finish it exactly once.

A step ends in a commit. Dying just before one loses the answers of the calls that led to it, and dying just
after one loses the calls that were to follow.
"""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from itertools import count

import pytest
from tests.matchmaking.playing_tournaments import Cup, ids, told
from tests.support.waiting import eventually

from taheet_platform.ids import new_id
from taheet_platform.refusals import Common, Refusal
from taheet_proto.matchmaking.v1 import tournament_pb2 as pb

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("hurried")]


def doom(replica, steps):
    """After that many edges of commits the replica commits nothing more, and the event is set."""
    database, dead, edges = replica.service.database, asyncio.Event(), count(1)
    write = database.write

    def edge():
        if next(edges) >= steps:
            dead.set()
            raise Refusal(Common.UNAVAILABLE)

    @asynccontextmanager
    async def doomed_write():
        async with write() as connection:
            yield connection
            edge()
        edge()

    database.write = doomed_write
    return dead


async def whole_life(cup, players, leaver):
    """Every call carries a fixed id, so after a death it is simply run again from the top."""
    settings = {"title": "Cup", "entry_fee": 10}
    await cup.by(cup.replica.operator(), "ScheduleTournament", settings=settings)
    await asyncio.gather(
        *(cup.by(each, "EnterTournament", request_id=each.id) for each in (*players, leaver))
    )
    await cup.by(leaver, "WithdrawFromTournament")
    await cup.operate("StartTournament")
    await cup.play_out(ids(players))
    return await cup.settled()


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    ("database_url", "stride"),
    [
        ("sqlite", 9),
        pytest.param("sqlite", 1, marks=pytest.mark.long),
        pytest.param("postgresql", 1, marks=pytest.mark.long),
    ],
    indirect=["database_url"],
)
async def test_a_death_at_any_step_changes_no_result_and_no_coin(start, peers, clock, stride):
    replica = await start()
    for steps in count(stride, stride):
        cup = Cup(replica, peers, pb.Tournament(tournament_id=new_id()))
        *players, leaver = replica.players(8)
        rooms_before, dead = len(peers.endings), doom(replica, steps)
        living, dying = (
            asyncio.create_task(whole_life(cup, players, leaver)),
            asyncio.create_task(dead.wait()),
        )
        await asyncio.wait([living, dying], return_when=asyncio.FIRST_COMPLETED)
        if not dead.is_set():
            dying.cancel()
            await living
            break
        living.cancel()
        await asyncio.gather(living, replica.crash(), return_exceptions=True)
        # Past the time for which an opening is left to the replica that began it.
        clock.skipped += 4
        cup.replica = replica = await start()

        end = await whole_life(cup, players, leaver)
        assert [each.player_id for each in end.leaders[:2]] == ids(players[:2]), steps
        assert len(peers.endings) - rooms_before == 3 and not peers.open_rooms_now(), steps
        await eventually(lambda: not peers.fees, f"every fee to be let go after step {steps}")
        gains = [peers.coins[each.id] - 1000 for each in (*players, leaver)]
        assert (gains[:2], sum(gains), gains[-1]) == ([25, 11], 0, 0), steps
        for player in players:
            assert not (await player.at(replica).status()).tournament_id, steps
        news = await told(replica, cup.id)
        assert Counter(news["RESULT"]) == Counter(ids(players)), steps
        # Nobody is called to a match that ended before the tournament heard of its opening.
        played = Counter({each.player_id: each.matches for each in await cup.standings()})
        assert Counter(news.get("MATCH", ())) <= played, steps
    assert steps > 20, "the doom has lost sight of the commits"
