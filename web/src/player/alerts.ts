// What must reach a player who is not looking: in another tab, or at a table or a replay, which have no room for the bar.

import { computed, effect, type ReadonlySignal, untracked } from "@preact/signals";
import { playerId } from "../api/session";
import { announcement, textOf } from "../bulletin/current";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import type { Lapse } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import { Reason } from "../gen/taheet/matchmaking/v1/reason_pb";
import { hostName, loungeName } from "../lounge/address";
import { callOut } from "../parts/heading";
import { notify } from "../parts/notices";
import { go, path } from "../router";
import { playSound } from "../table/sound";
import { noteTournamentRoom, tournamentOfRoom } from "../tournament/address";
import { sanctionTitle } from "../words/conduct";
import { news } from "../words/inbox";
import { concerns, rematch } from "../words/lobby";
import { reasonText } from "../words/reasons";
import { lookedAtLast } from "./feed";
import { isGathering, lounge, me, status, ticket, turnAway, unreadSanction } from "./store";

// The stream tells when a turn begins but not when it passes, and by default no clock gives longer than this.
const TURN_SHOWN_MS = 40_000;

const roomId = computed(() => status.value?.roomId);
const atTable = () => path.value.startsWith("/room/");
const lacksBar = () => /^\/(room\/|replay\/|guide\/round)/.test(path.value);

/** The table of the player's own match is on show, and its clock must not be covered. */
export const atOwnMatch = computed(() => (status.value ? path.value === `/room/${roomId.value}` : atTable()));

export const owesConsent = (waiting: Lounge) =>
  isGathering(waiting) &&
  waiting.members.some(({ memberId, stakeAccepted }) => memberId === playerId.value && !stakeAccepted);

export function lapseText({ ticketId, reason }: Lapse): string {
  const cause = reasonText(Reason[reason] ?? "");
  if (reason === Reason.REMOVED_BY_HOST) return cause;
  return `${cause} ${ticketId ? concerns.searchEnded() : concerns.seatLost()}`;
}

export function alertTo(text: () => string): void {
  if (document.hidden) callOut.value = text;
  else if (lacksBar()) notify(text());
}

/** Calls `react` when `source` takes a new value, but not for the first that the server gives. */
function onNews<Value>(source: ReadonlySignal<Value | undefined>, react: (value: Value) => void): void {
  let before: Value | undefined;
  source.subscribe((value) => {
    if (value && before !== undefined) react(value);
    before = value;
  });
}

function takeToTable(room: string): void {
  const table = `/room/${room}`;
  if (path.peek() === table) return;
  const inTournament = Boolean(status.peek()?.tournamentId);
  const betweenRounds = path.peek().startsWith("/tournament/") || tournamentOfRoom(path.peek().replace("/room/", ""));
  const waitingHere = /^\/(ranked|lounge\/)/.test(path.peek()) || Boolean(inTournament && betweenRounds);
  if (document.hidden) {
    callOut.value = concerns.matchStarted;
    playSound("deal");
  } else if (inTournament) notify(news.tournamentMatch());
  else if (!waitingHere) notify(concerns.matchStarted());
  // Every hidden tab hears of the match, and each that went to the table would take a connection.
  if (!document.hidden || (waitingHere && lookedAtLast.peek())) go(table, { replace: waitingHere });
}

export function raiseAlerts(): void {
  const ofStatus = <Value>(read: () => Value | undefined) => computed(() => status.value && (read() ?? ""));
  status.subscribe((now) => now?.roomId && now.tournamentId && noteTournamentRoom(now.roomId, now.tournamentId));
  onNews(roomId, takeToTable);
  onNews(
    ofStatus(() => status.value?.rematch?.lastRoomId),
    (lastRoom) => {
      const offer = status.peek()?.rematch;
      const inSight = path.peek() === `/room/${lastRoom}` && !document.hidden;
      if (offer && !inSight) alertTo(() => rematch.offeredBy({ name: hostName(offer) }));
    },
  );
  onNews(
    ofStatus(() => status.value?.lapse?.atMs),
    () => {
      const lapse = status.peek()?.lapse;
      if (lapse) alertTo(() => lapseText(lapse));
    },
  );
  onNews(
    ofStatus(() => (lounge.value && owesConsent(lounge.value) ? loungeName(lounge.value) : undefined)),
    (name) => alertTo(() => concerns.stakeWaits({ name })),
  );
  onNews(
    computed(() => me.value && (unreadSanction.value?.kind ?? 0)),
    (kind) => (document.hidden || atOwnMatch.peek()) && alertTo(() => sanctionTitle(kind)),
  );
  onNews(
    ofStatus(() => announcement.value && textOf(announcement.value)),
    (text) => lacksBar() && notify(text),
  );
  path.subscribe(() => {
    if (path.peek() === `/room/${turnAway.peek()?.roomId}`) turnAway.value = undefined;
    if (atTable() && ticket.peek() && !roomId.peek()) notify(concerns.searchGoesOn());
  });
  effect(() => {
    const turn = turnAway.value;
    if (!turn) return;
    const passed = () => {
      turnAway.value = undefined;
      callOut.value = undefined;
    };
    if (turn.roomId !== roomId.peek()) return passed();
    untracked(() => {
      alertTo(concerns.yourTurn);
      playSound("turn");
    });
    const timer = setTimeout(passed, TURN_SHOWN_MS);
    return () => clearTimeout(timer);
  });
  document.addEventListener("visibilitychange", () => {
    callOut.value = undefined;
  });
}
