import { type Tournament, TournamentState } from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { Choice } from "../../src/parts/fields";
import { useKept } from "../../src/router";
import { tournamentName } from "../../src/tournament/address";
import { lounge } from "../../src/words/lobby";
import { formats, hosting, tournaments as players, states } from "../../src/words/tournaments";
import { may, tournaments } from "../api/services";
import { tagColumn, timeColumn } from "../parts/columns";
import { Tag, type Tone } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { lists } from "../words/frame";
import { events as words } from "../words/tournaments";
import { Schedule, TournamentActs } from "./acts";
import { Schedules } from "./Schedules";

const TONES: Partial<Record<TournamentState, Tone>> = {
  [TournamentState.CHECK_IN]: "gold",
  [TournamentState.RUNNING]: "green",
  [TournamentState.CANCELLED]: "red",
};

export const stateTag = ({ state }: Tournament): [string, Tone] => [states[state]?.(), TONES[state] ?? ""];

function Named({ tournament }: { tournament: Tournament }) {
  const name = <bdi class="name">{tournamentName(tournament)}</bdi>;
  return (
    <div class="company">
      {may(tournaments.inspectTournament) ? (
        <a class="player" href={`/tournaments/${tournament.tournamentId}`}>
          {name}
        </a>
      ) : (
        name
      )}
      {tournament.hostId && <Tag>{lounge.private()}</Tag>}
      {tournament.loadTest && <Tag>{words.loadTest()}</Tag>}
    </div>
  );
}

const COLUMNS: Column<Tournament>[] = [
  { title: words.id, value: ({ tournamentId }) => tournamentId, cell: null },
  { title: words.name, value: tournamentName, cell: (tournament) => <Named tournament={tournament} /> },
  { title: hosting.format, value: ({ settings }) => formats[settings?.format ?? 0]?.() },
  tagColumn(lists.state, stateTag),
  timeColumn(words.starts, ({ startsAtMs }) => startsAtMs),
  { title: players.entrants, value: ({ entrants }) => entrants },
  { title: words.fee, value: ({ settings }) => settings?.entryFee },
  { title: words.pool, value: ({ pool }) => pool },
  { title: lists.actions, cell: (tournament) => <TournamentActs tournament={tournament} /> },
];

export function Tournaments() {
  const [shown, show] = useKept<"current" | "over">("shown", "current");
  return (
    <>
      <Listing
        name="tournaments"
        title={words.list()}
        filter={[shown]}
        load={(page) => tournaments.listAllTournaments({ over: shown === "over", ...page })}
        rows={(answer) => answer.tournaments}
        columns={COLUMNS}
        empty={words.none()}
        acts={() => <Schedule />}
      >
        <div class="filters">
          <Choice<typeof shown>
            bare
            label={lists.show()}
            value={shown}
            onChange={show}
            options={[
              ["current", words.current()],
              ["over", words.over()],
            ]}
          />
        </div>
      </Listing>
      <Schedules />
    </>
  );
}
