// What is on the table at one moment, and how each event changes it. A live room, a replay and the lesson all
// draw scenes made here. It decides no rule: the server has, and the events say so.

import { type Card, rankOf, type Suit, suitOf } from "../cards/card";
import type { MatchResult, StageResult } from "../gen/taheet/game/v1/game_pb";
import { type Event, type Snapshot, TrickEnd } from "../gen/taheet/table/v1/room_pb";

export interface Played {
  seat: number;
  card: Card;
  /** Who answers for the card. */
  owner: number;
}

export interface Trick {
  end: TrickEnd;
  /** Who answers for the highest card. */
  seat: number;
  cards: Played[];
}

export interface SeatScene {
  count: number;
  /** Known for the viewer's seat, and for all in a replay. */
  hand?: Card[];
  standIn: boolean;
  declinesRequests: boolean;
  requestsDeclined: number;
}

export interface Scene {
  /** 0 before the first deal. */
  stage: number;
  seats: SeatScene[];
  table: Played[];
  out: number[];
  loser?: number;
  turn?: { turn: number; seat: number; deadlineAtMs: bigint; closesAtMs?: bigint; legal: Card[] };
  request?: { request: number; asker: number; giver: number; deadlineAtMs: bigint };
  /** The trick has ended, and its cards still lie there to be seen. */
  ending?: Trick;
  /** The trick that is leaving the table. */
  swept?: Trick;
  /** The hand that is crossing the table. */
  gift?: { request: number; asker: number; giver: number; count: number };
  lastTrick?: Trick;
  stageResults: StageResult[];
  result?: MatchResult;
}

export function sceneOf(snapshot: Snapshot): Scene {
  const { stage, stageResults } = snapshot;
  return {
    stage,
    seats: (snapshot.room?.seats ?? []).map((_, seat) => ({
      count: snapshot.seats[seat]?.cards ?? 0,
      hand: seat === snapshot.seat ? snapshot.hand : undefined,
      standIn: snapshot.seats[seat]?.standIn ?? false,
      declinesRequests: snapshot.seats[seat]?.declinesRequests ?? false,
      requestsDeclined: snapshot.seats[seat]?.requestsDeclined ?? 0,
    })),
    table: snapshot.table,
    out: snapshot.out,
    loser: stageResults[stage - 1]?.order.at(-1),
    turn: snapshot.turn,
    request: snapshot.request,
    lastTrick: snapshot.lastTrick,
    stageResults,
    result: snapshot.result,
  };
}

/** A stage as dealt, with every hand face up. */
export function openScene(stage: number, hands: Card[][]): Scene {
  const flags = { standIn: false, declinesRequests: false, requestsDeclined: 0 };
  const seats = hands.map((hand) => ({ ...flags, hand, count: hand.length }));
  return { stage, seats, table: [], out: [], stageResults: [] };
}

function changeSeat(scene: Scene, seat: number, change: (old: SeatScene) => Partial<SeatScene>): Scene {
  return { ...scene, seats: scene.seats.map((old, index) => (index === seat ? { ...old, ...change(old) } : old)) };
}

const receive = (scene: Scene, seat: number, count: number, cards: Card[]) =>
  changeSeat(scene, seat, (old) => ({ count: old.count + count, hand: old.hand && [...old.hand, ...cards] }));

/** Clears an ended trick away, into its taker's hand if it was a TAHEET. */
export function sweep(scene: Scene): Scene {
  const trick = scene.ending;
  if (!trick) return scene;
  const cleared = { ...scene, table: [], ending: undefined, swept: trick, lastTrick: trick };
  const cards = trick.cards.map(({ card }) => card);
  return trick.end === TrickEnd.TAHEET ? receive(cleared, trick.seat, cards.length, cards) : cleared;
}

export function advance(before: Scene, { kind }: Event): Scene {
  const scene = sweep(before);
  switch (kind.case) {
    case "stageStarted": {
      const { stage, counts, hand } = kind.value;
      const seats = scene.seats.map((old, seat) => ({
        ...old,
        count: counts[seat] ?? 0,
        hand: old.hand && hand,
        requestsDeclined: 0,
      }));
      return { stage, seats, table: [], out: [], stageResults: scene.stageResults };
    }
    case "turnStarted":
      return { ...scene, turn: kind.value };
    case "cardPlayed": {
      const { seat, card } = kind.value;
      return {
        ...changeSeat(scene, seat, (old) => ({
          count: old.count - 1,
          hand: old.hand?.filter((held) => held !== card),
        })),
        table: [...scene.table, { seat, card, owner: seat }],
        turn: undefined,
        gift: undefined,
        swept: before.ending,
      };
    }
    case "trickEnded":
      return { ...scene, ending: kind.value, table: kind.value.cards, turn: undefined, swept: undefined };
    case "wentOut":
      return { ...scene, out: [...scene.out, kind.value.seat] };
    case "cardsRequested":
      return { ...scene, request: kind.value };
    case "requestAnswered": {
      const { asker, giver, accepted, count, cards } = kind.value;
      // The turn is sent again after an answer, with its clock and its legal cards brought up to date.
      const answered = { ...scene, request: undefined, turn: undefined };
      if (!accepted) return changeSeat(answered, asker, (old) => ({ requestsDeclined: old.requestsDeclined + 1 }));
      return {
        ...changeSeat(receive(answered, asker, count, cards), giver, (old) => ({ count: 0, hand: old.hand && [] })),
        table: scene.table.map((played) => (played.owner === giver ? { ...played, owner: asker } : played)),
        gift: kind.value,
      };
    }
    case "stageEnded": {
      const { result } = kind.value;
      if (!result) return scene;
      const stageResults = [...scene.stageResults, result];
      return { ...scene, turn: undefined, out: result.order.slice(0, -1), loser: result.order.at(-1), stageResults };
    }
    case "matchEnded":
      return { ...scene, turn: undefined, request: undefined, result: kind.value.result };
    case "seatChanged": {
      const { seat, standIn, declinesRequests } = kind.value;
      return changeSeat(scene, seat, () => ({ standIn, declinesRequests }));
    }
    case "clocksCredited":
      return {
        ...scene,
        turn: scene.turn && { ...scene.turn, deadlineAtMs: kind.value.turnDeadlineAtMs },
        request: scene.request && { ...scene.request, deadlineAtMs: kind.value.requestDeadlineAtMs },
      };
    default:
      return scene;
  }
}

export const ledSuit = (cards: readonly Played[]): Suit | undefined => cards[0] && suitOf(cards[0].card);

export function highest(cards: readonly Played[]): Played | undefined {
  const led = ledSuit(cards);
  return cards.filter(({ card }) => suitOf(card) === led).sort((a, b) => rankOf(b.card) - rankOf(a.card))[0];
}

/** The nearest seat that holds cards, on the player's own left or right. */
export function neighbour(scene: Scene, seat: number, side: "left" | "right"): number | undefined {
  const count = scene.seats.length;
  const step = side === "right" ? 1 : count - 1;
  const others = Array.from({ length: count - 1 }, (_, index) => (seat + step * (index + 1)) % count);
  return others.find((other) => scene.seats[other]?.count);
}
