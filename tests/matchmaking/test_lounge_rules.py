import pytest
from tests.matchmaking.replicas import refused

from taheet_matchmaking.lounges.lounge import FundsNeeded, Lounge, LoungeState, Terms
from taheet_matchmaking.seating import restrictions
from taheet_matchmaking.seating.room import BotLevel, Funds, Player, RoomState, RoomStatus, StakeRefusal

ALI, BADR, DANA = (Player(name, name, registered=True) for name in ("ali", "badr", "dana"))
GUEST = Player("guest", "guest")
RICH = Funds(1000, winnings_reached=False)


def lounge_of(host, *others, **terms):
    lounge = Lounge.create("id", "code", host, Terms("name", **terms), RICH, 0)
    for player in others:
        lounge = lounge.join(player, lounge.terms.wager, RICH, 0)
    return lounge


def finished(lounge):
    return (
        lounge.start(lounge.host_id, "room", 0)
        .after(RoomStatus(RoomState.OPEN))
        .after(RoomStatus(RoomState.ENDED))
    )


def test_the_host_role_passes_to_the_longest_there_and_bots_alone_keep_no_lounge_open():
    lounge = (
        lounge_of(ALI)
        .add_bot("ali", "bot", BotLevel.EASY, 0)
        .join(BADR, (0, 1), None, 0)
        .join(DANA, (0, 1), None, 0)
    )
    assert lounge.leave("ali").host_id == "badr"
    closed = lounge.leave("ali").leave("dana").leave("badr")
    assert (closed.state, closed.members, closed.terms.name) == (LoungeState.CLOSED, (), "")


@pytest.mark.parametrize(
    "command",
    [
        lambda lounge, who: lounge.update(who, Terms("mine"), None),
        lambda lounge, who: lounge.add_bot(who.player_id, "bot", BotLevel.HARD, 0),
        lambda lounge, who: lounge.remove(who.player_id, "ali", "new code"),
        lambda lounge, who: lounge.start(who.player_id, "room", 0),
    ],
)
def test_only_the_host_arranges_the_lounge(command):
    with refused("HOST_ONLY"):
        command(lounge_of(ALI, BADR), BADR)
    with refused("NOT_IN_LOUNGE"):
        command(lounge_of(ALI, BADR), DANA)


@pytest.mark.parametrize("change", [{"stake": 20}, {"stake": 5}, {"stake": 10, "stages": 9}])
def test_a_change_of_what_is_at_stake_needs_everyones_consent_again(change):
    lounge = lounge_of(ALI, BADR, stake=10).update(ALI, Terms("name", **change), RICH)
    with refused("STAKE_NOT_ACCEPTED", player_id="badr"):
        lounge.start("ali", "room", 0)
    with refused("STAKE_CHANGED"):
        lounge.accept(BADR, (10, 1), RICH)
    assert lounge.accept(BADR, lounge.terms.wager, RICH).start("ali", "room", 0).state is LoungeState.STARTING


def test_another_change_keeps_the_consent():
    lounge = lounge_of(ALI, BADR, stake=10).update(ALI, Terms("new", stake=10, listed=True), None)
    assert lounge.start("ali", "room", 0).state is LoungeState.STARTING


@pytest.mark.parametrize(
    "commit",
    [
        lambda who, funds: Lounge.create("id", "code", who, Terms("name", stake=10, stages=3), funds, 0),
        lambda who, funds: lounge_of(who).update(who, Terms("name", stake=10, stages=3), funds),
        lambda who, funds: lounge_of(ALI, stake=10, stages=3).join(who, (10, 3), funds, 0),
        lambda who, funds: (
            lounge_of(ALI, who)
            .update(ALI, Terms("name", stake=10, stages=3), RICH)
            .accept(who, (10, 3), funds)
        ),
    ],
)
def test_every_way_into_a_stake_is_guarded(commit):
    with refused("ACCOUNT_REQUIRED"):
        commit(GUEST, RICH)
    with pytest.raises(FundsNeeded):
        commit(BADR, None)
    with refused("DAILY_WINNINGS_REACHED"):
        commit(BADR, Funds(1000, winnings_reached=True))
    with refused("CANNOT_COVER_STAKE", needed="30"):
        commit(BADR, Funds(29, winnings_reached=False))
    assert commit(BADR, Funds(30, winnings_reached=False)).members[-1].consents


def test_bots_and_a_stake_never_meet():
    with refused("NO_BOTS_WITH_STAKE"):
        lounge_of(ALI, stake=1).add_bot("ali", "bot", BotLevel.EASY, 0)
    with refused("NO_BOTS_WITH_STAKE"):
        lounge_of(ALI).add_bot("ali", "bot", BotLevel.EASY, 0).update(ALI, Terms("name", stake=1), RICH)


def test_the_seats_bound_the_members():
    with refused("LOUNGE_FULL"):
        lounge_of(ALI, BADR, DANA, seats=2)
    with refused("LOUNGE_FULL"):
        lounge_of(ALI, BADR, seats=2).add_bot("ali", "bot", BotLevel.EASY, 0)
    with refused("SEATS_TAKEN"):
        lounge_of(ALI, BADR, DANA).update(ALI, Terms("name", seats=2), None)
    with refused("TOO_FEW_MEMBERS"):
        lounge_of(ALI).start("ali", "room", 0)


def test_nothing_changes_once_the_match_is_starting():
    lounge = lounge_of(ALI, BADR).start("ali", "room", 0)
    assert lounge.start("ali", "other", 0) == lounge.join(BADR, (0, 1), None, 0) == lounge
    for command in (
        lambda: lounge.join(DANA, (0, 1), None, 0),
        lambda: lounge.remove("ali", "badr", "new code"),
        lambda: lounge.add_bot("ali", "bot", BotLevel.EASY, 0),
        lambda: lounge.update(ALI, Terms("other"), None),
    ):
        with refused("LOUNGE_NOT_OPEN"):
            command()
    with refused("ALREADY_IN_ROOM", room_id="room"):
        lounge.leave("badr")


def test_a_failed_hold_opens_the_lounge_again_and_takes_back_only_that_consent():
    status = RoomStatus(RoomState.BARRED, {"badr": StakeRefusal.CANNOT_COVER_STAKE})
    lounge = lounge_of(ALI, BADR, stake=5).start("ali", "room", 0).after(status)
    assert (lounge.state, [member.consents for member in lounge.members]) == (LoungeState.OPEN, [True, False])


def test_a_rematch_keeps_the_others_seats_for_a_while():
    lounge = finished(lounge_of(ALI, BADR, seats=2)).rematch(BADR, None, 0, keep_seats_ms=100)
    assert (lounge.host_id, lounge.occupants, lounge.invites("ali")) == ("badr", ["badr"], True)
    with refused("LOUNGE_FULL"):
        lounge.join(DANA, (0, 1), None, 99)
    with refused("NO_REMATCH"):
        lounge.rematch(DANA, None, 0, 100)
    assert lounge.join(DANA, (0, 1), None, 100).occupants == ["badr", "dana"]
    assert lounge.leave("ali").join(DANA, (0, 1), None, 0).occupants == ["badr", "dana"]
    assert lounge.rematch(ALI, None, 0, 100).occupants == ["badr", "ali"]


def test_accepting_a_rematch_is_no_consent_to_a_new_stake():
    lounge = finished(lounge_of(ALI, BADR, stake=5)).rematch(ALI, RICH, 0, 100)
    assert lounge.rematch(BADR, RICH, 0, 100).members[1].consents
    assert (
        not lounge.update(ALI, Terms("name", stake=500), RICH).rematch(BADR, RICH, 0, 100).members[1].consents
    )


def test_after_a_withdrawn_offer_the_others_can_make_their_own():
    lounge = finished(lounge_of(ALI, BADR, DANA)).rematch(ALI, None, 0, 100).leave("ali")
    assert (lounge.state, lounge.occupants) == (LoungeState.FINISHED, [])
    assert lounge.rematch(DANA, None, 0, 100).invites("badr")


def test_a_withdrawn_offer_names_the_last_match_and_a_host_who_is_there():
    lounge = finished(lounge_of(ALI, BADR)).rematch(ALI, None, 0, 100).leave("ali")
    assert (lounge.room_id, lounge.host_id) == ("room", "badr")


def test_a_rematch_holds_its_start_and_its_seats_for_the_invited_but_not_for_ever():
    lounge = (
        finished(lounge_of(ALI, BADR, DANA, seats=3)).rematch(ALI, None, 0, 100).rematch(BADR, None, 0, 100)
    )
    with refused("REMATCH_UNANSWERED", player_id="dana", retry_after_ms="1"):
        lounge.start("ali", "next", 99)
    with refused("LOUNGE_FULL"):
        lounge.add_bot("ali", "bot", BotLevel.EASY, 99)
    assert lounge.start("ali", "next", 100).state is LoungeState.STARTING


def test_only_removing_a_person_from_a_private_lounge_changes_its_code():
    private = lounge_of(ALI, BADR, DANA).add_bot("ali", "bot", BotLevel.EASY, 0)
    assert private.remove("ali", "bot", "new").code == "code"
    assert lounge_of(ALI, BADR, listed=True).remove("ali", "badr", "new").code == "code"
    started = private.remove("ali", "badr", "new").start("ali", "room", 0)
    assert started.code == "new" and started.remove("ali", "badr", "newer") == started


def test_bots_keep_their_numbers_when_others_leave():
    lounge = lounge_of(ALI, BADR).add_bot("ali", "first", BotLevel.EASY, 0).leave("badr")
    lounge = lounge.add_bot("ali", "second", BotLevel.EASY, 0)
    assert [member.number for member in lounge.members[1:]] == [3, 1]
    assert lounge.start("ali", "room", 0).room().bot_numbers == {1: 3, 2: 1}


def test_people_with_one_name_are_told_apart_however_they_spell_it():
    first, *others = (Player(str(key), name) for key, name in enumerate(["أحمد", "أحمد (2)", "احمد", "Ali"]))
    lounge = lounge_of(first, *others).leave("0").rename("3", "احمد (٣)")
    shown = [seat.name for seat in lounge.start("1", "room", 0).room().people]
    assert shown == ["أحمد (2)", "احمد (3)", "احمد (٣) (2)"]


def test_a_title_follows_the_hosts_name_only_if_it_was_that():
    untitled = lounge_of(ALI, BADR).update(ALI, Terms(""), None)
    assert (untitled.rename("ali", "Aly").terms.name, untitled.leave("ali").terms.name) == ("Aly", "badr")
    assert (
        lounge_of(ALI, BADR).rename("badr", "name").rename("badr", "rude").leave("ali").terms.name == "name"
    )


def test_a_friend_waits_only_so_long_for_a_host_who_is_away():
    away = lounge_of(ALI).drop_absent({"ali": 0}, absent_before_ms=10, link_from_ms=0)
    joined, seen = away.join(BADR, (0, 1), None, 500), {"ali": 0, "badr": 600}
    assert joined.drop_absent(seen, 500, 0) == joined
    assert joined.leave("badr").drop_absent(seen, 501, 0).host_away
    handed_on = joined.drop_absent(seen, 501, 0)
    assert (handed_on.people, handed_on.host_id, handed_on.host_away) == (["badr"], "badr", False)


def test_no_question_about_blocks_is_split_or_too_large():
    groups = [{f"{page} {host}" for host in range(101)} for page in range(25)]
    packs = list(restrictions._packed(groups))
    assert [len(pack) for pack in packs] == [909, 909, 707]
    assert all(any(group <= pack for pack in packs) for group in groups)
