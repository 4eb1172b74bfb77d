import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { framesOf } from "../src/replay/frames";
import { Director, HOLD_MS } from "../src/room/director";
import type { Scene } from "../src/table/scene";
import { lesson } from "./lesson";

const frames = framesOf(1, lesson);

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function direct(clocked: boolean) {
  const shown: { kind?: string; at: number }[] = [];
  const pace = { me: 0, clocked, quick: true, stages: 1 };
  const director = new Director(frames[0]?.scene as Scene, pace, ({ kind }) =>
    shown.push({ kind: kind.case, at: Date.now() }),
  );
  director.add(lesson.events);
  return { director, shown };
}

test("a whole stage that arrives at once is shown event by event, and each trick stays to be seen", () => {
  const { shown } = direct(false);
  vi.runAllTimers();
  expect(shown.map(({ kind }) => kind)).toEqual(lesson.events.map(({ kind }) => kind.case));
  const holds = shown.flatMap(({ kind, at }, index) =>
    kind === "trickEnded" ? [(shown[index + 1]?.at ?? 0) - at] : [],
  );
  expect(Math.min(...holds)).toBe(HOLD_MS.burn + HOLD_MS.sweep);
  expect(Math.max(...holds)).toBe(HOLD_MS.taheet + HOLD_MS.sweep);
});

test("with a clock running, a long backlog is jumped over and the same position is reached", () => {
  const { director, shown } = direct(true);
  vi.runAllTimers();
  expect(shown.filter(({ kind }) => kind === "trickEnded")).toHaveLength(2);
  expect(director.scene.value.seats).toEqual(frames.at(-1)?.scene.seats);
});

test.each(["skip", "catchUp"] as const)("%s reaches the end of the stage with no wait", (jump) => {
  const { director } = direct(false);
  director[jump]();
  expect(director.scene.value.loser).toBe(2);
});

test("a skip also jumps over the events that have yet to arrive, and stops at the stage's result", () => {
  const shown: (string | undefined)[] = [];
  const pace = { me: 0, clocked: false, quick: false, stages: 2 };
  const director = new Director(frames[0]?.scene as Scene, pace, ({ kind }) => shown.push(kind.case));
  director.skip();
  for (const event of lesson.events) director.add([event]);
  expect(shown).toEqual(["stageEnded"]);
  expect(director.scene.value.seats).toEqual(frames.at(-1)?.scene.seats);
  expect(director.skipping.value).toBe(false);
});
