import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { keepLounge, refreshStatus } from "../player/store";
import { go } from "../router";
import { loungePath } from "./address";

/** Has the store know of a seat that the player has just taken. If the asking fails, the stream brings it. */
export async function keepSeat({ lounge }: { lounge?: Lounge }): Promise<void> {
  keepLounge(lounge);
  await refreshStatus().catch(() => undefined);
}

export async function enterLounge(answer: { lounge?: Lounge }, { replace = true } = {}): Promise<void> {
  await keepSeat(answer);
  if (answer.lounge) go(loungePath(answer.lounge), { replace });
}
