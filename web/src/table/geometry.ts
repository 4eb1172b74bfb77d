// Where seats and played cards sit on the felt. Everything is in pixels from the felt's centre, x to the screen's
// right and y down. Nothing here knows the language, which is what keeps the table from being mirrored.

export interface Point {
  x: number;
  y: number;
}

/** Its `x` and `y` are those of its middle. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface TableLayout {
  /** By seat. */
  seats: Point[];
  /** By seat: where its card lands. */
  spots: Point[];
  /** Where "TAHEET" or "Burn" is stamped. */
  stamp: Box;
  avatar: number;
  seatWidth: number;
  card: number;
}

export const NAME_HEIGHT = 20;
const SAMPLES = 720;

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/**
 * `count` points round a rounded oval: from the bottom, to the right, counter-clockwise. They are equally far apart
 * when measured in boxes of the given width over height, which leaves the most room between such boxes.
 */
function ring(count: number, halfWidth: number, halfHeight: number, squareness: number, aspect: number): Point[] {
  const bend = (value: number) => Math.sign(value) * Math.abs(value) ** (2 / squareness);
  let walked = 0;
  let last: Point = { x: 0, y: halfHeight };
  const path = Array.from({ length: SAMPLES + 1 }, (_, index) => {
    const angle = (2 * Math.PI * index) / SAMPLES;
    const from = last;
    const start = walked;
    last = { x: halfWidth * bend(Math.sin(angle)), y: halfHeight * bend(Math.cos(angle)) };
    walked += Math.max(Math.abs(last.x - from.x), Math.abs(last.y - from.y) * aspect);
    return { from, to: last, start, end: walked };
  });
  return Array.from({ length: count }, (_, index) => {
    const goal = (walked * index) / count;
    const step = path.find(({ end }) => end > goal);
    if (!step) return { x: 0, y: 0 };
    const part = (goal - step.start) / (step.end - step.start);
    const between = (from: number, to: number) => Math.round(from + (to - from) * part);
    return { x: between(step.from.x, step.to.x), y: between(step.from.y, step.to.y) };
  });
}

export const overlap = (a: Box, b: Box) =>
  Math.max(0, (a.width + b.width) / 2 - Math.abs(a.x - b.x)) *
  Math.max(0, (a.height + b.height) / 2 - Math.abs(a.y - b.y));

/** The place nearest to the middle where a stamp is clear of all that is `taken`, or else covers least. */
function placeStamp(width: number, taken: readonly Box[], feltWidth: number, feltHeight: number): Box {
  const height = width * 0.42;
  let best = { box: { x: 0, y: 0, width, height }, cost: Number.POSITIVE_INFINITY };
  for (let x = 0; x <= (feltWidth - width) / 2; x += 4) {
    for (let y = 0; y >= (height - feltHeight) / 2; y -= 4) {
      const box = { x, y, width, height };
      const cost = taken.reduce((sum, other) => sum + 1000 * overlap(box, other), Math.hypot(x, y));
      if (cost < best.cost) best = { box, cost };
    }
  }
  return best.box;
}

/** Lays out a table with the seat `bottom` nearest to the viewer. */
export function layOutTable(count: number, bottom: number, width: number, height: number): TableLayout {
  const crowded = count > 6;
  const short = Math.min(width, height);
  const avatar = Math.round(crowded ? clamp(short * 0.1, 30, 54) : clamp(short * 0.135, 34, 64));
  const seatWidth = Math.round(clamp(width * (crowded ? 0.17 : 0.21), 58, 116));
  const card = Math.round(crowded ? clamp(short * 0.11, 30, 62) : clamp(short * (count > 4 ? 0.145 : 0.165), 36, 84));
  const seatHeight = avatar + NAME_HEIGHT;
  const reachX = Math.max(1, (width - seatWidth) / 2 - 2);
  const reachY = Math.max(1, (height - seatHeight) / 2 - 4);
  const roomX = Math.max(1, reachX - seatWidth / 2 - card / 2 - 4);
  const roomY = Math.max(1, reachY - seatHeight / 2 - card * 0.7 - 6);
  // Few cards gather in the middle; many spread out, each towards its seat.
  const spread = card * (0.75 + count * 0.1);
  const squareness = crowded && width < 700 ? 4.5 : 2.6;
  const seats = ring(count, reachX, reachY, squareness, seatWidth / seatHeight);
  const spots = crowded
    ? ring(count, Math.min(roomX, reachX * 0.66), Math.min(roomY, reachY * 0.62), squareness, 0.85)
    : ring(count, Math.min(roomX, spread * clamp(width / height, 1, 1.4)), Math.min(roomY, spread), 2, 1);
  const bySeat = (points: Point[]) => points.map((_, seat) => points[(seat - bottom + count) % count] as Point);
  // A card's box allows for its crown and its tilt.
  const taken = [
    ...spots.map((spot) => ({ ...spot, width: card + 12, height: card * 1.4 + 12 })),
    ...seats.map((seat) => ({ ...seat, width: seatWidth, height: seatHeight })),
  ];
  const stamp = placeStamp(clamp(card * 1.5, 76, 128), taken, width, height);
  return { seats: bySeat(seats), spots: bySeat(spots), stamp, avatar, seatWidth, card };
}

export interface HandLayout {
  /** Each card's top left corner, from the hand's. */
  places: Point[];
  card: number;
  height: number;
}

/** The least of a card that stays uncovered, in pixels: enough to read it and to tap it. */
export const MIN_STEP = 24;

/** Overlaps a hand in as few rows as keep every card's corner in sight. */
export function layOutHand(count: number, width: number, tall: boolean): HandLayout {
  const card = tall && width >= 700 ? 84 : tall && count <= 13 ? clamp(width - 12 * MIN_STEP, 52, 66) : 52;
  const perRow = Math.max(1, Math.floor((width - card) / Math.max(MIN_STEP, card * 0.4 - 3)) + 1);
  const rows = Math.max(1, Math.ceil(count / perRow));
  const longest = Math.ceil(count / rows);
  const step = longest > 1 ? Math.min(card * 0.72, (width - card) / (longest - 1)) : 0;
  const rowStep = Math.round(card * 0.82);
  const places = Array.from({ length: count }, (_, index) => {
    const row = Math.floor(index / longest);
    const inRow = Math.min(longest, count - row * longest);
    const left = (width - card - step * (inRow - 1)) / 2;
    return { x: left + step * (index % longest), y: row * rowStep };
  });
  return { places, card, height: Math.round(card * 1.4) + (rows - 1) * rowStep };
}
