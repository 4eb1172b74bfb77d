import { create } from "@bufbuild/protobuf";
import { signal } from "@preact/signals";
import { Speed } from "../gen/taheet/game/v1/game_pb";
import { LoungeSettingsSchema } from "../gen/taheet/matchmaking/v1/lounge_pb";

/** The form of a new Lounge, which outlasts a detour to register or to fetch coins. */
export const draft = signal(
  create(LoungeSettingsSchema, { seats: 4, stages: 3, speed: Speed.NORMAL, spectatorsAllowed: true }),
);

export function dropDraftStake(): void {
  draft.value = { ...draft.peek(), stake: 0n };
}
