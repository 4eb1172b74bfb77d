import { signal } from "@preact/signals";
import { follow } from "../api/follow";
import type { Outage } from "../api/outage";
import { tables } from "../api/services";
import { Speed } from "../gen/taheet/game/v1/game_pb";
import { PushKind } from "../gen/taheet/social/v1/push_pb";
import { type Event, Mover, type Room, type Snapshot, type Talk, TrickEnd } from "../gen/taheet/table/v1/room_pb";
import type { WatchRoomResponse } from "../gen/taheet/table/v1/table_pb";
import { notify } from "../parts/notices";
import { atOwnMatch } from "../player/alerts";
import { talkShown } from "../preferences";
import { kindsTaken } from "../push/subscription";
import { rememberHashes } from "../replay/promises";
import { type Company, nameOf, narrate, written } from "../table/narration";
import { sceneOf } from "../table/scene";
import { playSound, type Sound } from "../table/sound";
import { cardName } from "../words/cards";
import { sayings, table } from "../words/table";
import { Director } from "./director";

export interface Seating {
  room: Room;
  company: Company;
  director: Director;
}

const TALK_MS = 4000;
const ANSWER_MS = 6000;
// A tab in the background gives its connection up: a browser has only six for all its tabs.
const HIDDEN_MS = 60_000;
const LOG_LINES = 12;

function soundOf({ kind }: Event, me: number | undefined): Sound | undefined {
  switch (kind.case) {
    case "stageStarted":
      return "deal";
    case "turnStarted":
      return kind.value.seat === me ? "turn" : undefined;
    case "cardPlayed":
      return "card";
    case "trickEnded":
      return kind.value.end === TrickEnd.TAHEET ? "taheet" : "burn";
    case "cardsRequested":
      return "request";
    case "wentOut":
      return kind.value.seat === me ? "won" : undefined;
    case "stageEnded":
      return kind.value.result?.order.at(-1) === me ? "lost" : undefined;
    default:
      return undefined;
  }
}

/** One room's stream, turned into signals for the screen. */
export class LiveRoom {
  readonly seating = signal<Seating | undefined>(undefined);
  /** Why the stream is down, while it is. */
  readonly lost = signal<Outage | undefined>(undefined);
  readonly error = signal<unknown>(undefined);
  readonly connected = signal<number[] | undefined>(undefined);
  readonly talk = signal<Record<number, string | undefined>>({});
  /** The answer to the last card request. It outlasts its event, as play cannot wait while it is read. */
  readonly answer = signal<Event | undefined>(undefined);
  /** What a screen reader is told. */
  readonly log = signal<{ id: number; text: string }[]>([]);
  private lastEvent: number | undefined;
  private serverAhead = 0;
  private over = false;
  private stream: AbortController | undefined;
  private answerTimer: ReturnType<typeof setTimeout> | undefined;
  private talkTimers = new Map<number, ReturnType<typeof setTimeout>>();

  constructor(readonly roomId: string) {}

  /** Starts following, and returns the way to stop. */
  open(): () => void {
    let parking: ReturnType<typeof setTimeout> | undefined;
    const onVisibility = () => {
      clearTimeout(parking);
      // A turn is pushed only to a seat with no stream.
      const pushed = kindsTaken.peek()?.includes(PushKind.TURNS) && atOwnMatch.peek();
      if (document.hidden) parking = setTimeout(() => this.stream?.abort(), pushed ? 0 : HIDDEN_MS);
      else if (this.stream?.signal.aborted && !this.over) this.watch();
    };
    document.addEventListener("visibilitychange", onVisibility);
    this.watch();
    onVisibility();
    return () => {
      document.removeEventListener("visibilitychange", onVisibility);
      clearTimeout(parking);
      this.stream?.abort();
      this.seating.peek()?.director.stop();
    };
  }

  /** A time by the server's clock, as `performance.now()` will read then: the device's date plays no part. */
  localTime(serverMs: bigint): number {
    return Number(serverMs) - this.serverAhead;
  }

  private watch(): void {
    this.stream = new AbortController();
    let measured = false;
    follow<WatchRoomResponse>(
      {
        open: (signal) => {
          measured = false;
          return tables.watchRoom({ roomId: this.roomId, afterEvent: this.lastEvent }, { signal });
        },
        receive: (message) => {
          if (message.serverTimeMs) {
            // Delay only ever makes the server seem earlier, so the largest reading is the truest.
            const ahead = Number(message.serverTimeMs) - performance.now();
            this.serverAhead = measured ? Math.max(this.serverAhead, ahead) : ahead;
            measured = true;
          }
          this.receive(message);
          return this.over;
        },
        connected: (_, outage) => {
          this.lost.value = outage;
        },
      },
      this.stream.signal,
    ).catch((error) => {
      this.error.value = error;
    });
  }

  private receive({ snapshot, events, presence, talk }: WatchRoomResponse): void {
    if (snapshot?.room) this.sit(snapshot, snapshot.room);
    const seating = this.seating.peek();
    if (!seating) return;
    const fresh = events.filter(({ number }) => number > (this.lastEvent ?? 0));
    if (fresh.length) {
      this.lastEvent = fresh.at(-1)?.number;
      this.over = fresh.some(({ kind }) => kind.case === "matchEnded");
      seating.director.add(fresh);
      if (document.hidden) seating.director.catchUp();
    }
    if (presence) this.connected.value = presence.connected;
    if (talkShown.peek()) for (const said of talk) this.hear(said, seating.company);
  }

  private sit(snapshot: Snapshot, room: Room): void {
    this.seating.peek()?.director.stop();
    this.lastEvent = snapshot.eventNumber;
    this.over = snapshot.result !== undefined;
    if (!this.over) rememberHashes(room);
    const company = { seats: room.seats, me: snapshot.seat };
    const quick = room.speed === Speed.FAST || room.speed === Speed.INSTANT;
    const pace = { me: company.me, clocked: room.turnMs > 0, quick, stages: room.stages };
    const director = new Director(sceneOf(snapshot), pace, (event) => this.show(event, company));
    this.seating.value = { room, company, director };
  }

  private show(event: Event, company: Company): void {
    const { kind } = event;
    const sound = soundOf(event, company.me);
    if (sound) playSound(sound);
    const myTurn = kind.case === "turnStarted" && kind.value.seat === company.me;
    this.tell(myTurn ? table.yourTurn() : narrate(event, company, cardName));
    if (kind.case === "requestAnswered") {
      this.answer.value = event;
      clearTimeout(this.answerTimer);
      this.answerTimer = setTimeout(() => {
        this.answer.value = undefined;
      }, ANSWER_MS);
    }
    if (kind.case === "cardPlayed" && kind.value.seat === company.me && kind.value.mover === Mover.CLOCK) {
      notify(table.timedOut({ card: written(kind.value.card) }));
    }
  }

  private hear({ seat, phrase }: Talk, company: Company): void {
    const words = phrase ? sayings[phrase]?.() : undefined;
    if (!words) return;
    const set = (text?: string) => {
      this.talk.value = { ...this.talk.peek(), [seat]: text };
    };
    set(words);
    clearTimeout(this.talkTimers.get(seat));
    this.talkTimers.set(seat, setTimeout(set, TALK_MS));
    this.tell(table.said({ name: nameOf(company, seat), words }));
  }

  private tell(text: string | undefined): void {
    const lines = this.log.peek();
    if (text) this.log.value = [...lines.slice(1 - LOG_LINES), { id: (lines.at(-1)?.id ?? 0) + 1, text }];
  }
}
