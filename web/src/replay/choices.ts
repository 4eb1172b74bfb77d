import { suitOf } from "../cards/card";
import { Mover } from "../gen/taheet/table/v1/room_pb";
import { ledSuit } from "../table/scene";
import type { Frame } from "./frames";

/** How often a seat had more than one card to choose from, by whether its person or something else chose. */
export function countChoices(films: readonly (readonly Frame[])[], seat: number): { own: number; missed: number } {
  const choices = { own: 0, missed: 0 };
  for (const { scene, event } of films.flat()) {
    if (event?.kind.case !== "cardPlayed" || event.kind.value.seat !== seat) continue;
    const { card, mover } = event.kind.value;
    const leading = scene.table.length === 1;
    if (leading && !scene.lastTrick) continue;
    const free = leading || suitOf(card) !== ledSuit(scene.table);
    const hadAnother = scene.seats[seat]?.hand?.some((held) => free || suitOf(held) === suitOf(card));
    if (hadAnother) choices[mover === Mover.PLAYER ? "own" : "missed"]++;
  }
  return choices;
}
