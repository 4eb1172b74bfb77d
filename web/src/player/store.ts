// What is true of the signed-in player now, for every screen. `feed.ts` keeps it current.

import { batch, computed, type Signal, signal } from "@preact/signals";
import type { Outage } from "../api/outage";
import { noteServerTime } from "../api/serverTime";
import { economy, matchmaking } from "../api/services";
import { playerId } from "../api/session";
import type { GetMeResponse } from "../gen/taheet/accounts/v1/accounts_pb";
import type { AvoidedPlayer } from "../gen/taheet/accounts/v1/safety_pb";
import type { GetWalletResponse } from "../gen/taheet/economy/v1/economy_pb";
import type { WatchPlayerEventsResponse } from "../gen/taheet/gateway/v1/player_events_pb";
import { type Lounge, LoungeState } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { type GetStatusResponse, type Ticket, TicketState } from "../gen/taheet/matchmaking/v1/matchmaking_pb";

/** Each of these three is undefined until the server has said, and for a visitor who is no player yet. */
export const me = signal<GetMeResponse | undefined>(undefined);
export const wallet = signal<GetWalletResponse | undefined>(undefined);
export const status = signal<GetStatusResponse | undefined>(undefined);
/** Whom the player has blocked or muted. The stream does not bring it, so a screen that needs it asks. */
export const avoided = signal<AvoidedPlayer[] | undefined>(undefined);
/** The last turn that began at a table which the player was not looking at. Each turn is a new object. */
export const turnAway = signal<{ roomId: string } | undefined>(undefined);
/** Why nothing is heard from the server; undefined while all is well. */
export const outage = signal<Outage | undefined>(undefined);

// The ticket's and the Lounge's own streams, and answers to calls, can be ahead of the status.
const latestTicket = signal<Ticket | undefined>(undefined);
const latestLounge = signal<Lounge | undefined>(undefined);

export const isSearching = ({ state }: Ticket) => state === TicketState.WAITING || state === TicketState.MATCHED;
export const isGathering = ({ state }: Lounge) => state === LoungeState.OPEN || state === LoungeState.STARTING;

export const unreadSanction = computed(() => me.value?.sanctions.find(({ acknowledged }) => !acknowledged));

/** The search that is going on. */
export const ticket = computed(() => {
  const [known, latest] = [status.value?.ticket, latestTicket.value];
  const newest = known && known.ticketId === latest?.ticketId ? latest : known;
  return newest && isSearching(newest) ? newest : undefined;
});

/** The Lounge in which the player waits or plays. */
export const lounge = computed(() => {
  const [known, latest] = [status.value?.lounge, latestLounge.value];
  return known && known.loungeId === latest?.loungeId && latest.version > known.version ? latest : known;
});

export function keepTicket(fresh: Ticket | undefined): void {
  const old = latestTicket.peek();
  if (fresh && (fresh.ticketId !== old?.ticketId || isSearching(old))) latestTicket.value = fresh;
}

export function keepLounge(fresh: Lounge | undefined): void {
  const old = latestLounge.peek();
  if (fresh && (fresh.loungeId !== old?.loungeId || fresh.version >= old.version)) latestLounge.value = fresh;
}

export function keepEvents(events: WatchPlayerEventsResponse): void {
  noteServerTime(events.serverTimeMs);
  batch(() => {
    if (events.me) me.value = events.me;
    if (events.wallet) wallet.value = events.wallet;
    if (events.status) status.value = events.status;
    if (events.turnInRoomId) turnAway.value = { roomId: events.turnInRoomId };
  });
}

export function forgetPlayer(): void {
  batch(() => {
    for (const part of [me, wallet, status, avoided, turnAway, outage, latestTicket, latestLounge])
      part.value = undefined;
  });
}

export async function refresh<Part>(part: Signal<Part | undefined>, read: () => Promise<Part>): Promise<Part> {
  const [player, before] = [playerId.peek(), part.peek()];
  const fresh = await read();
  // What the stream brought meanwhile may be newer; if it is older, the stream has more to bring.
  if (part.peek() === before && (player ?? playerId.peek()) === playerId.peek()) part.value = fresh;
  return fresh;
}

/** These two ask at once, for a screen that must not wait for the stream to show what the player has just done. */
export const refreshWallet = () => refresh(wallet, () => economy.getWallet({}));
export const refreshStatus = () => refresh(status, () => matchmaking.getStatus({}));
