// Feeds the store from the player's own stream. It also watches their ticket, Lounge or tournament, whichever
// screen is open, because the server keeps a place only for a player who does.

import { computed, effect, signal, untracked } from "@preact/signals";
import { follow, SILENCE_MS } from "../api/follow";
import type { Outage } from "../api/outage";
import { pause } from "../api/pause";
import { serverNow } from "../api/serverTime";
import { lounges, matchmaking, playerEvents, tournaments } from "../api/services";
import { isRegistered, playerId, session } from "../api/session";
import { keepBulletin } from "../bulletin/current";
import type { Account } from "../gen/taheet/accounts/v1/accounts_pb";
import type { WatchPlayerEventsResponse } from "../gen/taheet/gateway/v1/player_events_pb";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import type { Ticket } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import type { Tournament } from "../gen/taheet/matchmaking/v1/tournament_pb";
import { inSight } from "../sight";
import * as store from "./store";
import { Tabs } from "./tabs";

interface News {
  events?: WatchPlayerEventsResponse;
  ticket?: Ticket;
  lounge?: Lounge;
  tournament?: Tournament;
  outage?: Outage;
}

const REFUSED_PAUSE_MS = 5000;
// The server's clock is known here only to within the network's delay.
const NEW_DAY_GRACE_MS = 2000;

/** This tab is the one that the player looked at last. */
export const lookedAtLast = signal(false);

const pauses = signal(0);
const pageShown = signal(true);
const ticketId = computed(() => store.ticket.value?.ticketId);
const loungeId = computed(() => {
  const lounge = store.lounge.value;
  return lounge && store.isGathering(lounge) ? lounge.loungeId : undefined;
});
const tournamentId = computed(() => store.status.value?.tournamentId);
// The server pushes only to a player who has the game out of sight. Telling it takes a new stream.
const background = computed(() => Boolean(store.social.value?.hasPush) && !inSight.value);

function hear({ events, ticket, lounge, tournament, outage }: News): void {
  if (events) store.keepEvents(events);
  if (events?.bulletin) keepBulletin(events.bulletin);
  if (events || outage) store.outage.value = outage;
  store.keepTicket(ticket);
  store.keepLounge(lounge);
  store.keepTournament(tournament);
}

function keepNames({ playerId, displayName: name, username, registered }: Account): void {
  const old = session.peek();
  if (
    old?.playerId !== playerId ||
    (old.name === name && old.username === username && isRegistered.peek() === registered)
  )
    return;
  // The access token bears the old ones, so the next call gets a new token.
  session.value = { ...old, name, username, registered, expiresAt: 0 };
}

function watchEvents(tabs: Tabs<News>, background: boolean, stop: AbortSignal): Promise<void> {
  return follow<WatchPlayerEventsResponse>(
    {
      open: (signal) => playerEvents.watchPlayerEvents({ background }, { signal }),
      receive: (events) => {
        if (events.me?.account) keepNames(events.me.account);
        tabs.share({ events });
        return false;
      },
      connected: (up, outage) => up || tabs.share({ outage }),
    },
    stop,
  );
}

function openPlace(signal: AbortSignal): AsyncIterable<News> {
  if (ticketId.peek()) return matchmaking.watchTicket({ ticketId: ticketId.peek() }, { signal });
  if (loungeId.peek()) return lounges.watchLounge({ loungeId: loungeId.peek() }, { signal });
  return tournaments.watchTournament({ tournamentId: tournamentId.peek() }, { signal });
}

function isOver({ ticket, lounge, tournament }: News): boolean {
  if (ticket) return !store.isSearching(ticket);
  return lounge ? !store.isGathering(lounge) : tournament?.settled === true;
}

function watchPlace(tabs: Tabs<News>, stop: AbortSignal): Promise<void> {
  return follow<News>(
    {
      open: openPlace,
      receive: ({ ticket, lounge, tournament }) => {
        tabs.share({ ticket, lounge, tournament });
        const over = isOver({ ticket, lounge, tournament });
        if (over) store.refreshStatus().catch(() => undefined);
        return over;
      },
      connected: () => undefined,
    },
    stop,
  );
}

/** Runs a watch until the function that it returns is called. */
function keepUp(watch: (stop: AbortSignal) => Promise<void>): () => void {
  const stop = new AbortController();
  untracked(async () => {
    while (!stop.signal.aborted) {
      try {
        await watch(stop.signal);
      } catch {
        // A refusal means that the store is behind, or that a gateway of an older release has answered.
        if (session.peek()) await Promise.allSettled([store.refreshStatus(), store.refreshWallet()]);
      }
      await pause(REFUSED_PAUSE_MS, stop.signal);
    }
  });
  return () => stop.abort();
}

/** The bonus and the winnings limit start afresh each day, and no event says so. */
function awaitNewDay(): (() => void) | undefined {
  const endsAt = store.wallet.value?.dailyWinnings?.resetsAtMs;
  if (!endsAt) return undefined;
  const wait = Math.max(0, Number(endsAt) - serverNow()) + NEW_DAY_GRACE_MS;
  const timer = setTimeout(() => store.refreshWallet().catch(() => undefined), wait);
  return () => clearTimeout(timer);
}

function feed(player: string): () => void {
  const tabs = new Tabs<News>(`taheet.player.${player}`, 2 * SILENCE_MS, hear);
  const claimIfSeen = () => document.hidden || tabs.claim();
  document.addEventListener("visibilitychange", claimIfSeen);
  tabs.claim();
  const stops = [
    effect(awaitNewDay),
    tabs.holding.subscribe((holding) => {
      lookedAtLast.value = holding;
    }),
    effect(() => {
      const hidden = background.value;
      return tabs.holding.value ? keepUp((stop) => watchEvents(tabs, hidden, stop)) : undefined;
    }),
    effect(() =>
      tabs.holding.value && (ticketId.value || loungeId.value || tournamentId.value)
        ? keepUp((stop) => watchPlace(tabs, stop))
        : undefined,
    ),
  ];
  return () => {
    document.removeEventListener("visibilitychange", claimIfSeen);
    for (const stop of stops) stop();
    tabs.close();
  };
}

/** Keeps the store current for whoever is signed in, from now on. */
export function followPlayer(): void {
  playerId.subscribe(store.forgetPlayer);
  for (const event of ["pagehide", "pageshow"]) {
    addEventListener(event, () => {
      pageShown.value = event === "pageshow";
    });
  }
  effect(() => {
    const player = playerId.value;
    return player && pageShown.value && !pauses.value ? untracked(() => feed(player)) : undefined;
  });
}

/** Runs a call that ends this device's own sign-in, which the stream would report as if done from elsewhere. */
export async function withoutEvents<Result>(action: () => Promise<Result>): Promise<Result> {
  pauses.value++;
  try {
    return await action();
  } finally {
    pauses.value--;
  }
}
