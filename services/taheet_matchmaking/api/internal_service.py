"""What other services ask: a Lounge's title for a report, a player's records, and tournaments' news."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from taheet_matchmaking.lounges.codes import Address, read_address
from taheet_matchmaking.lounges.lounge import Lounge, LoungeState
from taheet_matchmaking.lounges.lounges import Lounges
from taheet_matchmaking.queues.rows import tickets_of
from taheet_matchmaking.queues.ticket import Ticket
from taheet_matchmaking.refusals import Reason
from taheet_matchmaking.seating.places import Lapse, read_lapses, read_places
from taheet_matchmaking.storage.store import Store
from taheet_matchmaking.tournaments.news import news_after
from taheet_matchmaking.tournaments.reader import TournamentReader
from taheet_matchmaking.tournaments.tournament import Entry, Tournament
from taheet_platform.ids import checked_id
from taheet_platform.paging import page_token, read_page_token
from taheet_platform.refusals import Refusal
from taheet_proto.api.v1.caller_pb2 import Caller
from taheet_proto.matchmaking.v1 import internal_pb2 as pb
from taheet_proto.platform.v1 import player_data_pb2 as data
from taheet_proto.social.v1 import news_pb2

#: Of each kind, so that an export is one page. All of them are gone an hour after they end.
MOST_RECORDS = 1000
#: Tournaments are kept for good, so they come in pages.
TOURNAMENTS_A_PAGE = 200

_EXPORTED = (
    "name",
    "entered_at_ms",
    "state",
    "round",
    "points",
    "matches",
    "wins",
    "place",
    "prize",
    "withheld",
)

Record = Mapping[str, object]


@dataclass(frozen=True)
class InternalHandlers:
    store: Store
    lounges: Lounges
    tournaments: TournamentReader

    async def describe_lounge(
        self, request: pb.DescribeLoungeRequest, caller: Caller
    ) -> pb.DescribeLoungeResponse:
        lounge_id = checked_id("lounge_id", request.lounge_id)
        lounge = (await self.lounges.watchers.read([lounge_id])).get(lounge_id)
        if lounge is None or lounge.state is LoungeState.CLOSED or not _has_seen(request, lounge):
            raise Refusal(Reason.LOUNGE_NOT_FOUND)
        return pb.DescribeLoungeResponse(
            title=lounge.terms.name,
            author_id=lounge.author_id,
            typed=lounge.has_typed_title,
            listed=lounge.terms.listed,
        )

    async def list_tournament_news(
        self, request: news_pb2.ListTournamentNewsRequest, caller: Caller
    ) -> news_pb2.ListTournamentNewsResponse:
        return await news_after(self.store, request.cursor)

    async def export_player_data(
        self, request: data.ExportPlayerDataRequest, caller: Caller
    ) -> data.ExportPlayerDataResponse:
        player_id = checked_id("player_id", request.player_id)
        after = read_page_token(request.page_token, int, str)
        entered = await self.tournaments.entered_by(player_id, after, TOURNAMENTS_A_PAGE)
        sections = {} if after else await self._recent(player_id)
        sections["tournaments"] = [_entry(tournament, entry) for _, tournament, entry in entered]
        return data.ExportPlayerDataResponse(
            sections=[
                data.PlayerDataSection(
                    name=name, json_records=[json.dumps(each, ensure_ascii=False) for each in records]
                )
                for name, records in sections.items()
                if records
            ],
            next_page_token=page_token(*entered[-1][0]) if len(entered) == TOURNAMENTS_A_PAGE else "",
        )

    async def _recent(self, player_id: str) -> dict[str, list[Record]]:
        place = (await read_places(self.store, [player_id])).get(player_id)
        naming = [lounge_id for _, lounge_id in await self.lounges.naming({player_id: place})]
        lounges = await self.lounges.watchers.read(set(naming[:MOST_RECORDS]))
        return {
            "recent_tickets": [*map(_ticket, await tickets_of(self.store, player_id, MOST_RECORDS))],
            "recent_lounges": [_lounge(each, player_id) for _, each in sorted(lounges.items())],
            "lost_places": [*map(_lapse, (await read_lapses(self.store, [player_id])).values())],
        }


def _has_seen(request: pb.DescribeLoungeRequest, lounge: Lounge) -> bool:
    return (
        lounge.terms.listed
        or request.reporter_id in (*lounge.known, *lounge.removed)
        or read_address(request.code) == Address(code=lounge.code)
    )


def _ticket(ticket: Ticket) -> Record:
    return {
        "ticket_id": ticket.ticket_id,
        "queue": ticket.queue.model_dump(),
        "rating": ticket.rating,
        "state": ticket.state,
        "room_id": ticket.room_id,
        "refusal": ticket.refusal,
        "created_at_ms": ticket.created_at_ms,
        "ended_at_ms": ticket.ended_at_ms,
    }


def _lounge(lounge: Lounge, player_id: str) -> Record:
    """Another's title is left out, as it may be their name."""
    member, terms = lounge.member(player_id), asdict(lounge.terms)
    title = terms.pop("name")
    return terms | {
        "lounge_id": lounge.lounge_id,
        "state": lounge.state,
        "created_at_ms": lounge.created_at_ms,
        "host": lounge.host_id == player_id,
        "shown_as": member.shown_name if member else None,
        "title": title if lounge.author_id == player_id else None,
    }


def _lapse(lapse: Lapse) -> Record:
    lost = {"ticket_id": lapse.place.ticket_id, "lounge_id": lapse.place.lounge_id}
    return lost | {"reason": lapse.reason.name, "at_ms": lapse.at_ms}


def _entry(tournament: Tournament, entry: Entry) -> Record:
    """Another player's title is left out here too."""
    hosts, own = tournament.host_id == entry.player_id, asdict(entry)
    return {name: own[name] for name in _EXPORTED} | {
        "tournament_id": tournament.tournament_id,
        "format": tournament.terms.format,
        "tournament_state": tournament.state,
        "starts_at_ms": tournament.starts_at_ms,
        "entry_fee": tournament.terms.fee,
        "host": hosts,
        "title": tournament.terms.title if hosts or not tournament.host_id else None,
    }
