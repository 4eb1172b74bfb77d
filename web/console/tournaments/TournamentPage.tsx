import {
  type Entrant,
  type Tournament,
  TournamentFormat,
  TournamentState,
  type TournamentTable,
  TournamentTableState,
} from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { leftToRight, whole } from "../../src/language/format";
import { Terms } from "../../src/parts/figures";
import { Loaded } from "../../src/parts/Loaded";
import { useKept } from "../../src/router";
import { tournamentName } from "../../src/tournament/address";
import { common } from "../../src/words/common";
import { lounge } from "../../src/words/lobby";
import { statistics } from "../../src/words/records";
import {
  bracket,
  cancellations,
  entrantStates,
  formats,
  hosting,
  seatCount,
  tournaments as shared,
  tableStates,
} from "../../src/words/tournaments";
import { useFresh } from "../api/refresh";
import { tournaments } from "../api/services";
import { PlayerLink, replayColumns, tagColumn } from "../parts/columns";
import { Select } from "../parts/inputs";
import { Facts, Panel, Tag } from "../parts/Panel";
import { type Column, dateOf, Listing, Shown } from "../parts/Table";
import { lists } from "../words/frame";
import { players } from "../words/players";
import { events as words } from "../words/tournaments";
import { TournamentActs } from "./acts";
import { stateTag } from "./Tournaments";

const entrantColumns = (arena: boolean): Column<Entrant>[] => [
  { title: common.place, value: ({ place }) => place || undefined },
  {
    title: common.player,
    value: ({ displayName }) => displayName,
    cell: ({ playerId, displayName }) => <PlayerLink playerId={playerId} name={displayName} />,
  },
  { title: players.id, value: ({ playerId }) => playerId, cell: null },
  tagColumn(lists.state, ({ state }) => [entrantStates[state]?.(), ""]),
  arena
    ? { title: words.points, value: ({ points }) => points }
    : { title: bracket.round, value: ({ round }) => round },
  { title: statistics.matches, value: ({ matches }) => matches },
  { title: statistics.matchesWon, value: ({ wins }) => wins },
  { title: words.prize, value: ({ prize }) => prize },
];

const seatsColumn = (title: () => string, onlyThrough: boolean): Column<TournamentTable> => {
  const seats = (table: TournamentTable) => table.seats.filter(({ through }) => through || !onlyThrough);
  return {
    title,
    value: (table) =>
      seats(table)
        .map(({ displayName, playerId }) => displayName || playerId)
        .join(" | "),
    cell: (table) => (
      <div class="company">
        {seats(table).map(({ playerId, displayName }) => (
          <PlayerLink key={playerId} playerId={playerId} name={displayName} />
        ))}
      </div>
    ),
  };
};

const tableColumns = (arena: boolean): Column<TournamentTable>[] => [
  { title: words.table, value: ({ number }) => number },
  tagColumn(lists.state, ({ state }) => [tableStates[state]?.(), state === TournamentTableState.VOIDED ? "red" : ""]),
  seatsColumn(players.title, false),
  ...(arena ? [] : [seatsColumn(words.through, true)]),
  ...replayColumns(
    ({ roomId }: TournamentTable) => roomId,
    ({ state }) => state === TournamentTableState.FINISHED,
  ),
];

function Particulars({ tournament }: { tournament: Tournament }) {
  const { settings, state, cancellation, hostId, hostName, startsAtMs, endsAtMs, prizes, settled } = tournament;
  const [stateText, tone] = stateTag(tournament);
  if (!settings) return null;
  return (
    <Panel title={tournamentName(tournament)} acts={<TournamentActs tournament={tournament} />}>
      <div class="company">
        <Tag tone={tone}>{stateText}</Tag>
        <Tag>{formats[settings.format]?.()}</Tag>
        <Terms seats={seatCount(settings.seats)} of={settings} />
      </div>
      {cancellation > 0 && <p class="warning">{cancellations[cancellation]?.()}</p>}
      {tournament.paused && <p class="warning">{shared.paused()}</p>}
      <Facts
        large
        of={[
          [shared.entrants(), whole(tournament.entrants)],
          [words.active(), whole(tournament.active)],
          [words.playing(), whole(tournament.tablesPlaying)],
          [words.fee(), whole(settings.entryFee)],
          [words.pool(), whole(tournament.pool)],
        ]}
      />
      <Facts
        of={[
          [words.id(), <code>{tournament.tournamentId}</code>],
          hostId !== "" && [lounge.host(), <PlayerLink playerId={hostId} name={hostName} />],
          [words.starts(), <Shown value={dateOf(startsAtMs)} />],
          [words.ends(), <Shown value={dateOf(endsAtMs)} />],
          settings.format === TournamentFormat.ARENA
            ? [hosting.minutes(), settings.arenaMinutes]
            : [hosting.advance(), settings.advance],
          [words.least(), whole(settings.minEntrants)],
          [words.most(), whole(settings.maxEntrants)],
          tournament.pool > 0 && [shared.prizes(), leftToRight(prizes.map(whole).join(" / "))],
          state > TournamentState.RUNNING && [words.coins(), settled ? words.settled() : words.unsettled()],
        ]}
      />
    </Panel>
  );
}

function Lists({ tournament: { tournamentId, settings, rounds } }: { tournament: Tournament }) {
  const [round, setRound] = useKept("round", 0);
  const arena = settings?.format === TournamentFormat.ARENA;
  const drawn = rounds.filter(({ drawnAtMs }) => drawnAtMs);
  const inspect = tournaments.inspectTournament;
  return (
    <>
      <Listing
        name="standings"
        title={shared.standings()}
        load={async ({ pageToken, pageSize }) =>
          (await inspect({ tournamentId, pageSize, standingsPageToken: pageToken })).standings ?? { entrants: [] }
        }
        rows={({ entrants }) => entrants}
        columns={entrantColumns(arena)}
        empty={shared.noEntrants()}
      />
      <Listing
        name="tables"
        title={shared.tables()}
        filter={[round]}
        load={async ({ pageToken, pageSize }) =>
          (await inspect({ tournamentId, round, pageSize, tablesPageToken: pageToken })).tables ?? { tables: [] }
        }
        rows={({ tables }) => tables}
        columns={tableColumns(arena)}
        empty={bracket.none()}
      >
        {drawn.length > 1 && (
          <div class="filters">
            <Select
              label={bracket.round()}
              initial={round}
              onChange={setRound}
              options={[[0, words.currentRound()], ...drawn.map((each) => [each.round, whole(each.round)] as const)]}
            />
          </div>
        )}
      </Listing>
    </>
  );
}

export function TournamentPage({ tournamentId }: { tournamentId: string }) {
  const loading = useFresh(async () => (await tournaments.inspectTournament({ tournamentId, pageSize: 1 })).tournament);
  return (
    <Loaded from={loading}>
      {(tournament) => (
        <>
          <Particulars tournament={tournament} />
          <Lists tournament={tournament} />
        </>
      )}
    </Loaded>
  );
}
