import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { tournaments } from "../api/services";
import { playerId } from "../api/session";
import { Person, PersonLink } from "../friends/Person";
import {
  type Entrant,
  EntrantState,
  type Tournament,
  TournamentState,
} from "../gen/taheet/matchmaking/v1/tournament_pb";
import { whole } from "../language/format";
import { Confirm, Dialog } from "../parts/Dialog";
import { Choice } from "../parts/fields";
import { Change, Medal } from "../parts/figures";
import { PagedList } from "../parts/Loaded";
import { useKept } from "../router";
import { common } from "../words/common";
import { lounge } from "../words/lobby";
import { board, profile } from "../words/records";
import { bracket, entrantStates, hosting, pointCount, tournaments as words } from "../words/tournaments";
import { roundName } from "./facts";
import { isArena, isToCome, type Keep, useLivePage } from "./live";
import { Pager } from "./Pager";
import { TableList } from "./Tables";

const PAGE = 20;

function noteOn(tournament: Tournament, { state, round, matches, wins }: Entrant): string | undefined {
  if (tournament.state === TournamentState.SCHEDULED && state === EntrantState.ENTERED) return undefined;
  const reached = round > 0 && roundName(tournament, Math.min(round, tournament.rounds.length));
  const progress = isArena(tournament) ? matches > 0 && bracket.wins({ n: matches, wins }) : reached;
  const standing = state !== EntrantState.DONE && entrantStates[state]?.();
  return [!isToCome(tournament) && progress, standing].filter(Boolean).join(" · ");
}

export function EntrantRow({ tournament, entrant }: { tournament: Tournament; entrant: Entrant }) {
  const [open, setOpen] = useState(false);
  const { place, points, prize } = entrant;
  return (
    <>
      <button
        type="button"
        class={entrant.playerId === playerId.value ? "row action mine" : "row action"}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Medal place={place} />
        <Person who={entrant}>{noteOn(tournament, entrant)}</Person>
        <span class="lines end">
          {isArena(tournament) && (
            <b role="img" aria-label={pointCount(points)}>
              {whole(points)}
            </b>
          )}
          {prize > 0 && <Change by={prize} />}
        </span>
      </button>
      {open && (
        <Dialog title={entrant.displayName || common.formerPlayer()} onClose={() => setOpen(false)}>
          <TableList tournament={tournament} playerId={entrant.playerId} />
          <a class="button" href={`/profile/${entrant.playerId}`}>
            {profile.title()}
          </a>
        </Dialog>
      )}
    </>
  );
}

/** Before the start there are no places, and the host may take someone out. */
function EnteredRow({ tournament, entrant, keep }: { tournament: Tournament; entrant: Entrant; keep: Keep }) {
  const [asked, setAsked] = useState(false);
  const { tournamentId, hostId } = tournament;
  const mine = entrant.playerId === playerId.value;
  const title = lounge.remove({ name: entrant.displayName });
  const remove = () => tournaments.removeEntrant({ tournamentId, playerId: entrant.playerId }).then(keep);
  return (
    <div class={mine ? "row mine" : "row"}>
      <PersonLink who={entrant}>{noteOn(tournament, entrant)}</PersonLink>
      {entrant.playerId === hostId && <span class="tag gold">{lounge.host()}</span>}
      {hostId === playerId.value && !mine && entrant.state !== EntrantState.REMOVED && (
        <button type="button" class="icon" aria-label={title} onClick={() => setAsked(true)}>
          <X />
        </button>
      )}
      {asked && (
        <Confirm title={title} action={lounge.confirmRemoval()} onConfirm={remove} onClose={() => setAsked(false)}>
          <p>{hosting.removeMeans()}</p>
        </Confirm>
      )}
    </div>
  );
}

export function Standings({ tournament, keep }: { tournament: Tournament; keep: Keep }) {
  const { tournamentId, me, entrants } = tournament;
  const [{ view, pageToken }, setPlace] = useKept("standings", { view: "top", pageToken: "" });
  const request = { tournamentId, pageSize: PAGE, pageToken, aroundPlayerId: view === "me" ? me?.playerId : "" };
  const page = useLivePage(tournament, `${view} ${pageToken}`, (signal) =>
    tournaments.listStandings(request, { signal }),
  );
  const turnTo = (token?: string) => (token ? () => setPlace({ view: "", pageToken: token }) : undefined);
  return (
    <div class="stack paged">
      {me && entrants > PAGE && (
        <Choice
          bare
          label={board.show()}
          value={view}
          onChange={(chosen: string) => setPlace({ view: chosen, pageToken: "" })}
          options={[
            ["top", board.top()],
            ["me", board.aroundMe()],
          ]}
        />
      )}
      <PagedList
        from={{ ...page, data: page.data?.entrants }}
        empty={words.noEntrants()}
        keyOf={(each) => each.playerId}
      >
        {(entrant) =>
          isToCome(tournament) ? (
            <EnteredRow tournament={tournament} entrant={entrant} keep={keep} />
          ) : (
            <EntrantRow tournament={tournament} entrant={entrant} />
          )
        }
      </PagedList>
      <Pager onPrevious={turnTo(page.data?.previousPageToken)} onNext={turnTo(page.data?.nextPageToken)} />
    </div>
  );
}
