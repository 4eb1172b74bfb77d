import type { Standing } from "../gen/taheet/game/v1/game_pb";
import { results } from "../words/table";

type Placed = Pick<Standing, "seat" | "place">;

/** What the result means for one seat. Only a first place that nobody shares is a win. */
export function headline(standings: readonly Placed[], me: number | undefined): { text: string; won: boolean } {
  const place = standings.find(({ seat }) => seat === me)?.place;
  const level = standings.filter((each) => each.place === (place ?? 1)).length;
  const says = (text: string) => ({ text, won: false });
  if (level > 1 && level === standings.length) return says(results.draw());
  if (place === undefined) return says(results.matchOver());
  if (level > 1) return says(results.sharedPlace({ n: place }));
  if (place === 1) return { text: results.won(), won: true };
  return says(place === standings.length ? results.last() : results.placed({ n: place }));
}
