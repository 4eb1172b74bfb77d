// The players whom this one has blocked or muted. The server keeps the list, so it holds on every device.

import { refusedWith } from "../api/refusal";
import { safety } from "../api/services";
import type { AvoidedPlayer } from "../gen/taheet/accounts/v1/safety_pb";
import { avoided, refreshLatest } from "../player/store";
import { stored } from "../stored";

/** Release 0.1.0 kept mutes in the browser. Each stays here until the server has it. */
const mutedHere = stored<string[]>("muted", []);

async function handOverMutes(): Promise<void> {
  for (const playerId of mutedHere.peek()) {
    try {
      await safety.setMuted({ playerId, muted: true });
    } catch (error) {
      if (!refusedWith(error, "PLAYER_NOT_FOUND", "NOT_YOURSELF", "INVALID_FIELD")) return;
    }
    forgetMuteHere(playerId);
  }
}

function forgetMuteHere(playerId: string): void {
  mutedHere.value = mutedHere.peek().filter((id) => id !== playerId);
}

const readList = () => refreshLatest(avoided, async () => (await safety.listAvoided({})).players);

export const refreshAvoided = () => handOverMutes().then(readList);

export function standingWith(playerId: string): Pick<AvoidedPlayer, "blocked" | "muted"> {
  const known = avoided.value?.find(({ player }) => player?.playerId === playerId);
  return { blocked: known?.blocked === true, muted: known?.muted || mutedHere.value.includes(playerId) };
}

export async function setMuted(playerId: string, muted: boolean): Promise<void> {
  await safety.setMuted({ playerId, muted });
  forgetMuteHere(playerId);
  await readList();
}

export async function setBlocked(playerId: string, blocked: boolean): Promise<void> {
  await safety.setBlocked({ playerId, blocked });
  await readList();
}
