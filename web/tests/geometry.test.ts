import { expect, test } from "vitest";
import { layOutHand, layOutTable, MIN_STEP, NAME_HEIGHT, overlap, type Point } from "../src/table/geometry";

const COUNTS = Array.from({ length: 12 }, (_, index) => index + 2);
const FELTS = [
  [360, 380],
  [390, 600],
  [768, 700],
  [1080, 520],
] as const;
const pairs = (points: Point[]) => points.flatMap((a, index) => points.slice(index + 1).map((b) => [a, b] as const));

test.each(COUNTS)("with %i seats the viewer is at the bottom and the turn goes counter-clockwise", (count) => {
  const me = count - 1;
  const { seats } = layOutTable(count, me, 360, 420);
  // From straight down, growing towards the screen's right.
  const angles = seats.map((_, step) => {
    const { x, y } = seats[(me + step) % count] as Point;
    return (Math.atan2(x, y) + 2 * Math.PI) % (2 * Math.PI);
  });
  expect(angles[0]).toBe(0);
  expect(angles).toEqual([...new Set(angles)].sort((a, b) => a - b));
});

test.each(FELTS)("on a felt of %i by %i every seat is inside and clear of the others", (width, height) => {
  for (const count of COUNTS) {
    const { seats, spots, avatar, seatWidth, card } = layOutTable(count, 0, width, height);
    for (const { x, y } of seats) {
      expect(Math.abs(x) + seatWidth / 2).toBeLessThanOrEqual(width / 2);
      expect(Math.abs(y) + (avatar + NAME_HEIGHT) / 2).toBeLessThanOrEqual(height / 2);
    }
    for (const [a, b] of pairs(seats)) {
      expect(Math.abs(a.x - b.x) >= seatWidth || Math.abs(a.y - b.y) >= avatar + NAME_HEIGHT, `${count} seats`).toBe(
        true,
      );
    }
    // A card's rank and suit fill the top left of its face.
    for (const [a, b] of pairs(spots)) {
      expect(Math.abs(a.x - b.x) >= card * 0.6 || Math.abs(a.y - b.y) >= card * 0.9, `${count} cards`).toBe(true);
    }
  }
});

test.each([1, 13, 14, 30, 51])("a hand of %i cards fits a 360-pixel phone with every corner in sight", (count) => {
  for (const tall of [true, false]) {
    const { places, card, height } = layOutHand(count, 344, tall);
    expect(height).toBeLessThan(210);
    for (const { x } of places) expect(x >= 0 && x + card <= 344.001).toBe(true);
    for (const [a, b] of pairs(places)) if (a.y === b.y) expect(b.x - a.x).toBeGreaterThanOrEqual(MIN_STEP - 0.001);
  }
});

test.each(FELTS)("on a felt of %i by %i the stamp is inside, and covers no card and no seat", (width, height) => {
  for (const count of COUNTS) {
    const { seats, spots, stamp, avatar, seatWidth, card } = layOutTable(count, 0, width, height);
    const boxes = [
      ...spots.map((spot) => ({ ...spot, width: card, height: card * 1.4 })),
      ...seats.map((seat) => ({ ...seat, width: seatWidth, height: avatar + NAME_HEIGHT })),
    ];
    expect(
      boxes.filter((box) => overlap(stamp, box) > 0),
      `${count} seats`,
    ).toEqual([]);
    expect(Math.abs(stamp.x) + stamp.width / 2).toBeLessThanOrEqual(width / 2);
    expect(Math.abs(stamp.y) + stamp.height / 2).toBeLessThanOrEqual(height / 2);
  }
});
