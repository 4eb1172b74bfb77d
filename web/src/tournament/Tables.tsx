// The bracket. Tables are drawn by lot in each round, so it is a list for each round and not a tree.

import { Check, Eye, Film } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { tournaments } from "../api/services";
import { playerId as myId } from "../api/session";
import {
  TournamentTableState as State,
  type Tournament,
  type TournamentTable,
} from "../gen/taheet/matchmaking/v1/tournament_pb";
import { signed } from "../language/format";
import { Choice } from "../parts/fields";
import { Medal } from "../parts/figures";
import { Empty, Loaded } from "../parts/Loaded";
import { useKept } from "../router";
import { Name } from "../table/Name";
import { common, playerCount } from "../words/common";
import { lounge } from "../words/lobby";
import { results } from "../words/table";
import { tableStates, bracket as words } from "../words/tournaments";
import { noteTournamentRoom } from "./address";
import { roundName } from "./facts";
import { isArena, useLivePage } from "./live";
import { Pager } from "./Pager";

const PAGE = 10;
const MINE = -1;

function TableCard({ tournament, table }: { tournament: Tournament; table: TournamentTable }) {
  const { round, number, state, roomId, seats, replayed } = table;
  const alone = round === tournament.rounds.length;
  const name = state === State.BYE ? tableStates[state]() : !(round && alone) && words.table({ n: number });
  const title = [round && roundName(tournament, round), name].filter(Boolean).join(" · ");
  return (
    <li class="list match">
      <div class="row">
        <b class="lines">{title}</b>
        {state === State.PLAYING && (
          <a
            class="button slim"
            href={`/room/${roomId}`}
            onClick={() => noteTournamentRoom(roomId, tournament.tournamentId)}
          >
            <Eye />
            {lounge.watch()}
          </a>
        )}
        {state === State.FINISHED && (
          <a class="icon" href={`/replay/${roomId}`} aria-label={`${results.replay()}: ${title}`}>
            <Film />
          </a>
        )}
        {(state === State.OPENING || state === State.VOIDED) && <span class="tag">{tableStates[state]()}</span>}
      </div>
      <ol>
        {seats.map(({ playerId, displayName, place, through, points }) => (
          <li key={playerId} class={playerId === myId.value ? "mine" : ""}>
            {place > 0 && <Medal place={place} />}
            <span class={round && place && !through ? "lines muted" : "lines"}>
              <Name text={displayName || common.formerPlayer()} />
            </span>
            {through && !alone && (
              <Check class="change up" role="img" aria-hidden={false} aria-label={words.through()} />
            )}
            {!round && place > 0 && <span class="change">{signed(points)}</span>}
          </li>
        ))}
      </ol>
      {replayed && <small class="row">{words.replayed()}</small>}
    </li>
  );
}

/** One round's tables, or one player's, or all of an arena's. */
export function TableList({
  tournament,
  round,
  playerId,
}: {
  tournament: Tournament;
  round?: number;
  playerId?: string;
}) {
  const [tokens, setTokens] = useKept<string[]>(`tables ${round} ${playerId}`, []);
  const pageToken = tokens.at(-1) ?? "";
  const request = { tournamentId: tournament.tournamentId, round, playerId, pageSize: PAGE, pageToken };
  const page = useLivePage(tournament, pageToken, (signal) => tournaments.listTournamentTables(request, { signal }));
  const next = page.data?.nextPageToken;
  return (
    <div class="stack paged">
      <Loaded from={page}>
        {({ tables }) =>
          tables.length ? (
            <ul class="matches">
              {tables.map((table) => (
                <TableCard key={`${table.round} ${table.number}`} tournament={tournament} table={table} />
              ))}
            </ul>
          ) : (
            <Empty text={words.none()} />
          )
        }
      </Loaded>
      <Pager
        onPrevious={tokens.length ? () => setTokens(tokens.slice(0, -1)) : undefined}
        onNext={next && next !== pageToken ? () => setTokens([...tokens, next]) : undefined}
      />
    </div>
  );
}

export function Tables({ tournament }: { tournament: Tournament }) {
  const { rounds, me } = tournament;
  // Until the player chooses a round, the list moves on with the tournament.
  const [chosen, choose] = useKept<number | undefined>("round", undefined);
  const shown = chosen ?? (isArena(tournament) ? 0 : tournament.round || 1);
  const strip = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [view, tab] = [strip.current, strip.current?.querySelector(":checked")].map((each) =>
      each?.getBoundingClientRect(),
    );
    if (view && tab) strip.current?.scrollBy(tab.x + tab.width / 2 - view.x - view.width / 2, 0);
  }, [shown]);
  const options: [number, string][] = isArena(tournament)
    ? [[0, words.allTables()]]
    : rounds.map(({ round }) => [round, roundName(tournament, round)]);
  if (me) options.unshift([MINE, words.myPath()]);
  const round = rounds.find((each) => each.round === shown);
  return (
    <>
      {options.length > 1 && (
        <div class="strip" ref={strip}>
          <Choice bare label={words.round()} value={shown} options={options} onChange={choose} />
        </div>
      )}
      {round && !round.drawnAtMs ? (
        <Empty text={words.notDrawn()} />
      ) : (
        <TableList
          key={shown}
          tournament={tournament}
          {...(shown === MINE ? { playerId: me?.playerId } : { round: shown })}
        />
      )}
      {round && <small class="centred">{playerCount(round.players)}</small>}
    </>
  );
}
