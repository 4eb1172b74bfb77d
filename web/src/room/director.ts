// Events can arrive faster than an eye can follow: bots answer at once, and a resumed stream brings a backlog.
// The director shows them one by one, each for long enough, and hurries only when a player's clock is at stake.

import { signal } from "@preact/signals";
import { type Event, TrickEnd } from "../gen/taheet/table/v1/room_pb";
import { advance, type Scene, sweep } from "../table/scene";

export interface Pace {
  me?: number;
  /** Turns have a deadline, so time spent on animation comes out of somebody's clock. */
  clocked: boolean;
  quick: boolean;
  stages: number;
}

export const HOLD_MS = { card: 380, taheet: 1200, burn: 850, sweep: 520, deal: 600, news: 900, stage: 5000 };
const HURRIED = 0.6;
// With more tricks than this to show, a clocked table jumps to the latest.
const TRICKS_BEHIND = 2;
const ENDS: Event["kind"]["case"][] = ["stageEnded", "matchEnded"];

export class Director {
  readonly scene;
  /** The event on show. */
  readonly event = signal<Event | undefined>(undefined);
  /** Events are waiting to be shown. */
  readonly behind = signal(false);
  /** The rest of the stage is being jumped over, as fast as it arrives. */
  readonly skipping = signal(false);
  private queue: Event[] = [];
  private holdEndsAt = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    scene: Scene,
    private readonly pace: Pace,
    private readonly shown: (event: Event) => void,
  ) {
    this.scene = signal(scene);
  }

  add(events: readonly Event[]): void {
    this.queue.push(...events);
    this.behind.value = this.queue.length > 0;
    // The server's own pause between stages is over, and the new stage's clock is running.
    const dealt = this.pace.clocked && this.event.peek()?.kind.case === "stageEnded" && this.waiting("turnStarted") > 0;
    if (this.timer === undefined) this.next();
    else if (dealt && this.holdEndsAt > performance.now() + HOLD_MS.news) this.hold(HOLD_MS.news);
  }

  /** Ends the present pause. */
  next(): void {
    this.stop();
    while (this.skipping.peek()) {
      if (this.queue.length === 0) return;
      if (ENDS.includes(this.queue[0]?.kind.case)) {
        this.skipping.value = false;
        this.scene.value = sweep(this.scene.peek());
      } else this.take();
    }
    while (this.pace.clocked && this.waiting("trickEnded") > TRICKS_BEHIND) this.take();
    while (this.timer === undefined) {
      const scene = this.scene.peek();
      if (scene.ending) {
        this.scene.value = sweep(scene);
        this.hold(HOLD_MS.sweep);
        return;
      }
      const event = this.take();
      if (!event) return;
      this.shown(event);
      const ms = this.timeFor(event) * (this.hurried() ? HURRIED : 1);
      if (ms > 0) this.hold(ms);
    }
  }

  /** Jumps to the end of the stage, over what is waiting and over what has yet to arrive. */
  skip(): void {
    this.skipping.value = this.scene.peek().loser === undefined;
    this.next();
  }

  /** Jumps over everything, for a tab that nobody is looking at. */
  catchUp(): void {
    while (this.queue.length > 1) this.take();
    this.scene.value = sweep(this.scene.peek());
    this.next();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private hold(ms: number): void {
    this.stop();
    this.holdEndsAt = performance.now() + ms;
    this.timer = setTimeout(() => this.next(), ms);
  }

  private take(): Event | undefined {
    const event = this.queue.shift();
    if (event) {
      this.scene.value = advance(this.scene.peek(), event);
      this.event.value = event;
      if (ENDS.includes(event.kind.case)) this.skipping.value = false;
    }
    this.behind.value = this.queue.length > 0;
    return event;
  }

  private waiting(kind: Event["kind"]["case"]): number {
    return this.queue.filter((event) => event.kind.case === kind).length;
  }

  private hurried(): boolean {
    const { me, clocked } = this.pace;
    const needsMe = ({ kind }: Event) =>
      (kind.case === "turnStarted" && kind.value.seat === me) ||
      (kind.case === "cardsRequested" && kind.value.giver === me);
    return clocked && this.waiting("cardPlayed") > 1 && this.queue.some(needsMe);
  }

  private timeFor({ kind }: Event): number {
    switch (kind.case) {
      case "stageStarted":
        return HOLD_MS.deal;
      case "cardPlayed":
        return this.pace.quick ? HOLD_MS.card * HURRIED : HOLD_MS.card;
      case "trickEnded":
        return kind.value.end === TrickEnd.TAHEET ? HOLD_MS.taheet : HOLD_MS.burn;
      case "wentOut":
        return HOLD_MS.news * HURRIED;
      case "cardsRequested":
      case "requestAnswered":
        return HOLD_MS.news;
      case "stageEnded": {
        const last = kind.value.stage >= this.pace.stages;
        if (last) return HOLD_MS.taheet;
        return this.pace.clocked && this.waiting("turnStarted") > 0 ? HOLD_MS.stage / 2 : HOLD_MS.stage;
      }
      default:
        return 0;
    }
  }
}
