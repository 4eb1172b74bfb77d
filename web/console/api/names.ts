// Lists often have only players' ids. Each read is logged, so a whole screen's names are asked for in one call.

import { signal } from "@preact/signals";
import type { PlayerSummary } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { support } from "./services";

const LARGEST_BATCH = 200;

export const summaries = signal<ReadonlyMap<string, PlayerSummary>>(new Map());
const wanted = new Set<string>();

export async function learnNames(playerIds: readonly string[]): Promise<void> {
  const ids = [...new Set(playerIds)].filter(Boolean);
  while (ids.length) {
    const { players } = await support.getPlayerSummaries({ playerIds: ids.splice(0, LARGEST_BATCH) });
    const learnt = players.map((player) => [player.account?.playerId ?? "", player] as const);
    summaries.value = new Map([...summaries.peek(), ...learnt]);
  }
}

export function wantName(playerId: string): void {
  if (!wanted.size) {
    setTimeout(() => {
      // Without its name, a link still shows the id and still works.
      learnNames([...wanted]).catch(() => undefined);
      wanted.clear();
    });
  }
  wanted.add(playerId);
}
