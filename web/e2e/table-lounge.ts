import { newId } from "../src/api/id";
import { BotLevel, Speed } from "../src/gen/taheet/game/v1/game_pb";
import type { Friend } from "./friend";

export async function loungeOfBots(host: Friend, { bots, stages }: { bots: number; stages: number }) {
  const lounge = await host.open({ seats: 6, stages, speed: Speed.FAST });
  const botIds = Array.from({ length: bots }, newId);
  for (const botId of botIds) await host.lounges.addBot({ loungeId: lounge.loungeId, botId, level: BotLevel.EASY });
  return { lounge, botIds };
}
