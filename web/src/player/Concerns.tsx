// The bar under the header. It shows the player's match, Lounge, search or tournament on every screen that is not
// about it, and an invitation that waits.

import { Search, type Spade, Swords, Trophy, Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { networkSilent } from "../api/outage";
import { serverTimeKnown } from "../api/serverTime";
import { matchmaking } from "../api/services";
import { maintenance } from "../bulletin/current";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { type Lapse, type Ticket, TicketState } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import { UrgentCall } from "../inbox/Calls";
import { clock, isolate } from "../language/format";
import { loungeName, loungePath } from "../lounge/address";
import { Offer } from "../lounge/Rematch";
import { useServerNow } from "../parts/measure";
import { Notice } from "../parts/Notice";
import { Reconnecting, useAction } from "../parts/notices";
import { stored } from "../stored";
import { tournamentName, tournamentPath } from "../tournament/address";
import { bulletin } from "../words/bulletin";
import { common } from "../words/common";
import { concerns, home, lounge as loungeWords, ranked } from "../words/lobby";
import { tournamentBar } from "../words/tournamentBar";
import { lapseText, owesConsent } from "./alerts";
import { isGathering, keepTicket, lounge, outage, status, ticket, tournament, turnAway } from "./store";

/** `lounge` is the Lounge that the player is in, and `offer` the one that invites them to a rematch. */
export type Place = "search" | "lounge" | "offer" | "lapse" | "tournament" | "inbox";

// A gateway that is replaced takes a stream away for less than this, which is no outage to a player.
const BLINK_MS = 1500;

const lapseRead = stored("lapse-read", 0);

interface WayProps {
  to: string;
  icon: typeof Spade;
  text: string;
  urgent?: boolean;
  children?: ComponentChildren;
}

function WayBack({ to, icon: Icon, text, urgent, children }: WayProps) {
  return (
    <a class={urgent ? "concern urgent" : "concern"} href={to}>
      <Icon />
      <span class="lines">
        <b aria-live="polite">{text}</b>
        {children}
      </span>
      <span class="tag gold">{home.resume()}</span>
    </a>
  );
}

export function searchText({ state }: Ticket): string {
  if (state !== TicketState.WAITING) return ranked.found();
  return maintenance.value ? bulletin.searchPaused() : ranked.searching();
}

export function Waited({ ticket }: { ticket: Ticket }) {
  const now = useServerNow(250);
  return <>{serverTimeKnown.value && clock(now - Number(ticket.createdAtMs))}</>;
}

export function CancelSearch({ ticket: { ticketId, state } }: { ticket: Ticket }) {
  const [busy, run] = useAction();
  const cancel = async () => keepTicket((await matchmaking.cancelTicket({ ticketId })).ticket);
  return (
    <button
      type="button"
      class="button"
      disabled={state !== TicketState.WAITING}
      aria-busy={busy}
      onClick={() => run(cancel)}
    >
      {common.cancel()}
    </button>
  );
}

function Searching({ ticket }: { ticket: Ticket }) {
  return (
    <div class="concern">
      <Search />
      <a class="lines" href="/ranked">
        <b>{searchText(ticket)}</b>
        <small>
          <Waited ticket={ticket} />
        </small>
      </a>
      <CancelSearch ticket={ticket} />
    </div>
  );
}

function Seated({ lounge }: { lounge: Lounge }) {
  const urgent = owesConsent(lounge);
  const text = (urgent ? concerns.stakeWaits : concerns.inLounge)({ name: loungeName(lounge) });
  return (
    <WayBack to={loungePath(lounge)} icon={Users} text={text} urgent={urgent}>
      <small>{loungeWords.seatsTaken({ n: lounge.members.length, total: lounge.settings?.seats ?? 0 })}</small>
    </WayBack>
  );
}

function CheckedIn({ tournamentId }: { tournamentId: string }) {
  const known = tournament.value;
  const text = known ? isolate(tournamentName(known)) : tournamentBar.inIt();
  return (
    <WayBack to={tournamentPath(known ?? { tournamentId })} icon={Trophy} text={text}>
      <small>{tournamentBar.seatedSoon()}</small>
    </WayBack>
  );
}

function Lapsed({ lapse }: { lapse: Lapse }) {
  const read = () => {
    lapseRead.value = Number(lapse.atMs);
  };
  return lapseRead.value === Number(lapse.atMs) ? null : <Notice text={lapseText(lapse)} onRead={read} />;
}

function Connection() {
  const cause = networkSilent.value ? "silent" : outage.value;
  const down = cause !== undefined;
  const [lasting, setLasting] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasting(down), down ? BLINK_MS : 0);
    return () => clearTimeout(timer);
  }, [down]);
  return down && lasting ? <Reconnecting outage={cause} /> : null;
}

export function Concerns({ except }: { except?: Place }) {
  const { roomId, rematch, lapse, tournamentId } = status.value ?? {};
  const myTurn = turnAway.value?.roomId === roomId;
  return (
    <aside class="concerns" aria-label={concerns.title()}>
      <Connection />
      {roomId && (
        <WayBack
          to={`/room/${roomId}`}
          icon={Swords}
          text={myTurn ? concerns.yourTurn() : home.inMatch()}
          urgent={myTurn}
        />
      )}
      {except !== "search" && ticket.value && <Searching ticket={ticket.value} />}
      {except !== "lounge" && lounge.value && isGathering(lounge.value) && <Seated lounge={lounge.value} />}
      {except !== "tournament" && tournamentId && !roomId && <CheckedIn tournamentId={tournamentId} />}
      {except !== "inbox" && <UrgentCall />}
      {except !== "offer" && rematch && (
        <div class="concern urgent">
          <Offer lounge={rematch} />
        </div>
      )}
      {except !== "lapse" && lapse && <Lapsed lapse={lapse} />}
    </aside>
  );
}
