"""Ranking over gRPC and NATS."""

from functools import partial

import pytest
from tests.economy.results import ALI, BADR, BOT, CARA, DINA, LOUNGE, PRACTICE, finished, numbered, voided
from tests.economy.rig import dump, refused, rigged
from tests.support.plans import no_table_is_scanned
from tests.support.waiting import eventually

from taheet_platform.feeds import PLAYER_REMOVED, PLAYER_RESTORED
from taheet_platform.paging import page_token
from taheet_proto.accounts.v1.events_pb2 import PlayerRemoved, PlayerRestored
from taheet_proto.ranking.v1 import internal_pb2, operator_pb2
from taheet_proto.ranking.v1 import ranking_pb2 as pb
from taheet_ranking.refusals import RankingReason
from taheet_ranking.service import DEFINITION

ROOM, OTHER_ROOM = numbered(1), numbered(2)


@pytest.fixture
def start(tmp_path, nats_url):
    return partial(
        rigged,
        DEFINITION,
        (pb, internal_pb2, operator_pb2),
        f"sqlite:///{tmp_path}/ranking.db",
        nats_url,
        board_opponents=0,
    )


@pytest.fixture
async def ranking(start):
    async with start(provisional_stages=3) as rig:
        rig.neighbours.names = {ALI: "علي", BADR: "Badr", CARA: "Cara"}
        yield rig


async def names(ranking, rpc="GetLeaderboard", **fields):
    return [(row.rank, row.display_name) for row in (await ranking.call(rpc, BADR, **fields)).rows]


def test_every_refusal_is_in_the_api():
    assert {f"REASON_{reason.name}" for reason in RankingReason} == {*pb.Reason.keys()} - {
        "REASON_UNSPECIFIED"
    }


async def test_a_ranked_match_shows_in_its_changes_the_profile_the_history_and_the_queue(ranking):
    new = await ranking.call("GetProfile", ALI)
    assert (new.display_name, new.rating.value, new.rating.provisional, new.rank) == ("علي", 1500, True, 0)
    assert not (await ranking.call("GetRatingChanges", ALI, room_id=ROOM)).applied

    await ranking.publish(finished(ROOM, [ALI, BADR]))
    answer = await ranking.call("GetRatingChanges", ALI, room_id=ROOM)
    assert answer.applied
    assert [
        (each.player_id, each.seat, each.before, each.after, each.provisional) for each in answer.changes
    ] == [
        (ALI, 0, 1500, 1579, True),
        (BADR, 1, 1500, 1421, True),
    ]

    await ranking.publish(finished(OTHER_ROOM, [BOT, ALI], [0, 1], [1, 0]))
    profile = await ranking.call("GetProfile", BADR, player_id=ALI)
    assert (profile.rank, profile.rating.provisional, profile.rating.stages, profile.season.number) == (
        1,
        False,
        3,
        1,
    )
    assert profile.statistics == pb.Statistics(
        matches=2,
        matches_won=2,
        stages=3,
        stages_lost=1,
        first_outs=2,
        mean_place=4 / 3,
        taheets_given=6,
        taheets_taken=3,
        burns_won=9,
        streak=1,
        best_streak=1,
    )
    newest = await ranking.call("ListRatingHistory", ALI, page_size=1)
    oldest = await ranking.call("ListRatingHistory", ALI, page_size=1, page_token=newest.next_page_token)
    assert (newest.changes[0].before, newest.changes[0].after) == (1579, profile.rating.value)
    assert (oldest.changes[0].room_id, oldest.next_page_token) == (ROOM, "")
    ratings = (await ranking.call("GetRatings", player_ids=[DINA, ALI])).ratings
    assert [(each.rating, each.provisional) for each in ratings] == [
        (1500, True),
        (profile.rating.value, False),
    ]


async def test_a_lounge_counts_for_statistics_only_and_a_voided_match_for_nothing(ranking):
    await ranking.publish(finished(ROOM, [ALI, BADR], kind=LOUNGE), voided(OTHER_ROOM))
    for room_id in (ROOM, OTHER_ROOM):
        assert await ranking.call("GetRatingChanges", ALI, room_id=room_id) == pb.GetRatingChangesResponse(
            applied=True
        )
    profile = await ranking.call("GetProfile", ALI)
    assert (profile.statistics.matches, profile.rating.value, profile.rank) == (1, 1500, 0)


async def test_practice_changes_nothing_even_if_it_claims_a_stake(ranking):
    before = await dump(ranking.database)
    await ranking.publish(finished(ROOM, [ALI, BOT], kind=PRACTICE), voided(OTHER_ROOM, PRACTICE))
    assert await dump(ranking.database) == before


async def test_events_that_cannot_be_applied_are_parked_and_block_no_other(ranking):
    await ranking.publish(
        finished("?", [ALI, BADR]), finished(OTHER_ROOM, [ALI, ALI]), finished(ROOM, [ALI, BADR])
    )
    assert (await ranking.call("GetProfile", ALI)).statistics.matches == 1
    assert len((await dump(ranking.database))["parked_events"]) == 2


async def test_a_result_that_nats_lost_is_fetched_from_the_table(start):
    async with start(catch_up_seconds=0.05) as ranking:
        ranking.neighbours.results.append(finished(ROOM, [ALI, BADR]))

        async def applied():
            return (await ranking.call("GetRatingChanges", ALI, room_id=ROOM)).applied

        await eventually(applied)


async def test_boards_follow_names_bans_and_deletions_and_outlast_accounts(ranking):
    assert await names(ranking, "GetLeaderboardAroundMe") == []
    await ranking.publish(finished(ROOM, [ALI, BADR, CARA]))
    mine = await ranking.call("GetLeaderboardAroundMe", BADR, page_size=1)
    assert ([row.player_id for row in mine.rows], mine.players) == ([BADR], 3)
    assert await names(ranking, page_token=mine.next_page_token) == [(3, "Cara")]

    removals = (
        PlayerRemoved(player_id=ALI, banned=True, version=1),
        PlayerRemoved(player_id=CARA, deleted=True, version=1),
    )
    await ranking.publish(*removals, subject=PLAYER_REMOVED)
    assert await names(ranking) == [(1, "Badr")]
    for rpc in ("GetProfile", "ListRatingHistory"):
        with refused("NO_SUCH_PROFILE"):
            await ranking.call(rpc, BADR, player_id=CARA)
    await ranking.publish(PlayerRestored(player_id=ALI, version=2), subject=PLAYER_RESTORED)
    assert await names(ranking) == [(1, "علي"), (2, "Badr")]
    ranking.neighbours.away = True
    assert await names(ranking) == [(1, ""), (2, "")]


async def test_a_finished_season_stays_readable(start):
    async with start(season_days=0.00001) as ranking:
        await ranking.publish(finished(ROOM, [ALI, BADR]))
        played_in = (await ranking.call("GetRatingChanges", ALI, room_id=ROOM)).changes[0].season

        async def rolled_over():
            answer = await ranking.call("ListSeasons", ALI, page_size=1)
            return answer if answer.seasons[0].number > played_in else None

        newest = await eventually(rolled_over)
        (now,) = newest.seasons
        before = (await ranking.call("ListSeasons", ALI, page_token=newest.next_page_token)).seasons[0]
        assert (now.current, before.current, before.ends_at_ms) == (True, False, now.starts_at_ms)
        assert await names(ranking) == []
        assert len(await names(ranking, season=played_in)) == 2


async def test_a_bad_request_is_refused_by_name(ranking):
    with refused("NO_SUCH_SEASON"):
        await ranking.call("GetLeaderboard", ALI, season=2**32 - 1)
    with refused("NO_SUCH_PROFILE"):
        await ranking.call("GetProfile", ALI, player_id=DINA)
    for rpc, field, value in (
        ("GetProfile", "player_id", "\0"),
        ("GetRatingChanges", "room_id", ""),
        ("GetLeaderboard", "page_size", -1),
        ("GetLeaderboard", "page_token", page_token(1, 2**40, ALI)),
        ("ListRatingHistory", "page_token", page_token("x")),
        ("GetRatings", "player_ids", [ALI] * 1001),
    ):
        with refused("INVALID_FIELD", field=field):
            await ranking.call(rpc, ALI, **{field: value})


async def test_no_call_reads_a_whole_table(ranking):
    async with no_table_is_scanned(ranking.database):
        await ranking.publish(finished(ROOM, [ALI, BADR]))
        for name in (
            "GetProfile",
            "ListRatingHistory",
            "GetLeaderboard",
            "GetLeaderboardAroundMe",
            "ListSeasons",
        ):
            await ranking.call(name, ALI)
        await ranking.call("GetRatingChanges", ALI, room_id=ROOM)
        await ranking.call("GetRatings", player_ids=[ALI])


async def test_by_default_four_thrown_duels_leave_a_provisional_rating_off_the_board(start):
    async with start(board_opponents=DEFINITION.settings.model_fields["board_opponents"].default) as ranking:
        ranking.neighbours.names = {ALI: "Ali"}
        await ranking.publish(*(finished(numbered(n), [ALI, numbered(n)], *[[0, 1]] * 3) for n in range(4)))
        profile = await ranking.call("GetProfile", ALI)
        assert (profile.rating.provisional, profile.rank, profile.opponents_needed) == (True, 0, 5)
        assert profile.rating.stages == 12 and profile.rating.value < 1730
        assert await names(ranking) == []


async def test_an_operator_takes_a_player_off_the_board_and_only_they_are_told(ranking):
    await ranking.publish(finished(ROOM, [ALI, BADR]))
    with refused("NO_SUCH_PROFILE"):
        await ranking.call("SetOffBoard", operator=True, player_id=DINA, off_board=True, reason="Boosting")
    await ranking.call("SetOffBoard", operator=True, player_id=ALI, off_board=True, reason="Boosting")
    await ranking.publish(finished(OTHER_ROOM, [ALI, CARA]))
    assert sorted(name for _, name in await names(ranking)) == ["Badr", "Cara"]
    told = [(await ranking.call("GetProfile", each, player_id=ALI)).taken_off_board for each in (ALI, BADR)]
    seen = await ranking.call("GetPlayerRatings", operator=True, player_id=ALI, page_size=1)
    assert told == [True, False] and seen.profile.taken_off_board
    assert [change.room_id for change in seen.changes] == [OTHER_ROOM] and seen.next_page_token
    await ranking.call("SetOffBoard", operator=True, player_id=ALI, reason="Cleared")
    assert (await names(ranking))[0] == (1, "علي")


async def test_an_export_has_the_profile_once_and_every_rating_change(ranking):
    await ranking.publish(*(finished(numbered(n), [ALI, numbered(n)]) for n in range(101)))
    records = await ranking.export(ALI)
    assert [each["statistics"]["matches"] for each in records["profile"]] == [101]
    assert len({each["room_id"] for each in records["rating_changes"]}) == 101
