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
import type { Tournament } from "../gen/taheet/matchmaking/v1/tournament_pb";
import type { ListFriendsResponse, Presence, PresenceUpdate } from "../gen/taheet/social/v1/friends_pb";
import type { Notification, Summary } from "../gen/taheet/social/v1/inbox_pb";

/** Each of these five is undefined until the server has said, and for a visitor who is no player yet. */
export const me = signal<GetMeResponse | undefined>(undefined);
export const wallet = signal<GetWalletResponse | undefined>(undefined);
export const status = signal<GetStatusResponse | undefined>(undefined);
export const social = signal<Summary | undefined>(undefined);
/** Where each friend is, by their id. One who is not in it is offline. */
export const presence = signal<ReadonlyMap<string, Presence> | undefined>(undefined);
/** The stream does not bring these three, so whatever needs one asks. The last is whom the player blocks or mutes. */
export const friends = signal<ListFriendsResponse | undefined>(undefined);
export const inbox = signal<Notification[] | undefined>(undefined);
export const avoided = signal<AvoidedPlayer[] | undefined>(undefined);
/** The last turn that began at a table which the player was not looking at. Each turn is a new object. */
export const turnAway = signal<{ roomId: string } | undefined>(undefined);
/** Why nothing is heard from the server; undefined while all is well. */
export const outage = signal<Outage | undefined>(undefined);

// The ticket's and the Lounge's own streams, and answers to calls, can be ahead of the status.
const latestTicket = signal<Ticket | undefined>(undefined);
const latestLounge = signal<Lounge | undefined>(undefined);
const latestTournament = signal<Tournament | undefined>(undefined);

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

/** The tournament that the player has checked in to, once its stream has told of it. */
export const tournament = computed(() =>
  latestTournament.value?.tournamentId === status.value?.tournamentId ? latestTournament.value : undefined,
);

export function keepTournament(fresh: Tournament | undefined): void {
  if (fresh) latestTournament.value = fresh;
}

function keepPresence({ whole, friends }: PresenceUpdate): void {
  const before = (!whole && presence.peek()) || [];
  presence.value = new Map([...before, ...friends.map((each) => [each.playerId, each] as const)]);
}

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
    if (events.social) social.value = events.social;
    if (events.presence) keepPresence(events.presence);
    if (events.turnInRoomId) turnAway.value = { roomId: events.turnInRoomId };
  });
}

export function forgetPlayer(): void {
  batch(() => {
    for (const part of [me, wallet, status, social, presence, friends, inbox, avoided, turnAway, outage])
      part.value = undefined;
    for (const part of [latestTicket, latestLounge, latestTournament]) part.value = undefined;
  });
}

export async function refresh<Part>(part: Signal<Part | undefined>, read: () => Promise<Part>): Promise<Part> {
  const [player, before] = [playerId.peek(), part.peek()];
  const fresh = await read();
  // What the stream brought meanwhile may be newer; if it is older, the stream has more to bring.
  if (part.peek() === before && (player ?? playerId.peek()) === playerId.peek()) part.value = fresh;
  return fresh;
}

let askings = 0;
const answeredBy = new WeakMap<Signal, number>();

/** For a part that only asking brings: of two answers that cross, the later question's is kept. */
export async function refreshLatest<Part>(part: Signal<Part | undefined>, read: () => Promise<Part>): Promise<Part> {
  const [player, asking] = [playerId.peek(), ++askings];
  const fresh = await read();
  if (asking > (answeredBy.get(part) ?? 0) && (player ?? playerId.peek()) === playerId.peek()) {
    answeredBy.set(part, asking);
    part.value = fresh;
  }
  return fresh;
}

/** These two ask at once, for a screen that must not wait for the stream to show what the player has just done. */
export const refreshWallet = () => refresh(wallet, () => economy.getWallet({}));
export const refreshStatus = () => refresh(status, () => matchmaking.getStatus({}));
