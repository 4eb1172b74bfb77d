// The lists that only a player's page has.

import type { Device } from "../../src/gen/taheet/accounts/v1/devices_pb";
import { Cause, type Entry } from "../../src/gen/taheet/economy/v1/economy_pb";
import { type MatchResult, Outcome, RoomKind } from "../../src/gen/taheet/game/v1/game_pb";
import type { RatingChange } from "../../src/gen/taheet/ranking/v1/ranking_pb";
import { percent } from "../../src/language/format";
import { Change } from "../../src/parts/figures";
import { useKept } from "../../src/router";
import { deviceWords } from "../../src/words/account";
import { common, kinds } from "../../src/words/common";
import { board, causes, matches, purse, statistics } from "../../src/words/records";
import { tournamentBar } from "../../src/words/tournamentBar";
import { economy, ranking, support, tables } from "../api/services";
import { replayColumns, seatsColumn, tagColumn, timeColumn } from "../parts/columns";
import { KindChoice } from "../parts/KindChoice";
import { type Column, Listing } from "../parts/Table";
import { acting, lists } from "../words/frame";
import { players } from "../words/players";
import { rooms } from "../words/service";

const changeColumn = <Row,>(title: () => string, by: (row: Row) => number | bigint): Column<Row> => ({
  title,
  value: by,
  cell: (row) => <Change by={by(row)} />,
});

export function Matches({ playerId }: { playerId: string }) {
  const [kind, setKind] = useKept("match-kind", RoomKind.UNSPECIFIED);
  const own = ({ standings, seats }: MatchResult) => standings.find(({ seat }) => seats[seat]?.playerId === playerId);
  const place = (match: MatchResult) => {
    const standing = own(match);
    if (standing) return lists.outOf({ n: standing.place, total: match.seats.length });
    return match.outcome === Outcome.VOIDED ? rooms.voided() : matches.unfinished();
  };
  const columns: Column<MatchResult>[] = [
    timeColumn(lists.when, ({ finishedAtMs }) => finishedAtMs),
    tagColumn(lists.kind, (match) => [kinds[match.kind]?.(), match.kind === RoomKind.RANKED ? "gold" : ""]),
    seatsColumn(({ seats }) => seats),
    { title: common.place, value: place },
    changeColumn(common.coins, (match) => own(match)?.coins ?? 0),
    ...replayColumns(
      ({ roomId }: MatchResult) => roomId,
      ({ outcome }) => outcome !== Outcome.VOIDED,
    ),
  ];
  return (
    <Listing
      name="matches"
      title={statistics.matches()}
      filter={[kind]}
      load={(page) => tables.listPlayerMatches({ playerId, kind, ...page })}
      rows={(answer) => answer.matches}
      columns={columns}
      empty={players.noMatches()}
    >
      <div class="filters">
        <KindChoice value={kind} onChange={setKind} />
      </div>
    </Listing>
  );
}

const ENTRY_COLUMNS: Column<Entry>[] = [
  timeColumn(lists.when, ({ createdAtMs }) => createdAtMs),
  { title: lists.kind, value: ({ cause }) => (causes[cause] ?? causes[Cause.UNSPECIFIED])() },
  { title: acting.reason, value: ({ note }) => note },
  changeColumn(players.change, ({ availableChange, heldChange }) => availableChange + heldChange),
  { title: purse.available, value: ({ wallet }) => wallet?.available },
  { title: players.atStake, value: ({ wallet }) => wallet?.held },
  {
    title: tournamentBar.one,
    value: ({ tournamentId }) => tournamentId,
    cell: ({ tournamentId }) =>
      tournamentId && (
        <a class="player" href={`/tournaments/${tournamentId}`}>
          <code>{tournamentId.slice(0, 8)}</code>
        </a>
      ),
  },
  ...replayColumns(
    ({ roomId }: Entry) => roomId,
    ({ cause }) => cause === Cause.SETTLEMENT,
  ),
];

export function Ledger({ playerId }: { playerId: string }) {
  return (
    <Listing
      name="ledger"
      title={players.ledger()}
      load={(page) => economy.getPlayerLedger({ playerId, ...page })}
      rows={({ entries }) => entries}
      columns={ENTRY_COLUMNS}
      empty={purse.empty()}
    />
  );
}

const RATING_COLUMNS: Column<RatingChange>[] = [
  timeColumn(lists.when, ({ finishedAtMs }) => finishedAtMs),
  { title: board.seasons, value: ({ season }) => season },
  changeColumn(players.change, ({ before, after }) => after - before),
  { title: common.rating, value: ({ after }) => after },
  { title: players.weight, value: ({ weight }) => weight, cell: ({ weight }) => percent(weight) },
  ...replayColumns(({ roomId }: RatingChange) => roomId),
];

export function Ratings({ playerId }: { playerId: string }) {
  return (
    <Listing
      name="ratings"
      title={players.ratings()}
      load={(page) => ranking.getPlayerRatings({ playerId, ...page })}
      rows={({ changes }) => changes}
      columns={RATING_COLUMNS}
      empty={players.noRatings()}
    />
  );
}

const DEVICE_COLUMNS: Column<Device>[] = [
  { title: players.device, value: ({ name }) => name || deviceWords.unknown() },
  timeColumn(players.signedIn, ({ signedInAtMs }) => signedInAtMs),
  timeColumn(lists.lastUsed, ({ lastUsedAtMs }) => lastUsedAtMs),
];

export function Devices({ playerId }: { playerId: string }) {
  return (
    <Listing
      name="devices"
      title={players.devices()}
      load={() => support.getPlayerRecord({ playerId })}
      rows={({ devices }) => devices}
      columns={DEVICE_COLUMNS}
      empty={players.noDevices()}
    />
  );
}
