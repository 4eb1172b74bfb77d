// Plays a whole Practice match with Connect's stock client, and cuts its stream once to show resuming.
//   make example-typescript && node examples/typescript/dist/play.js [http://127.0.0.1:8080]

import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ErrorInfoSchema } from "./gen/google/rpc/error_details_pb.js";
import { AccountService } from "./gen/taheet/accounts/v1/accounts_pb.js";
import { BotLevel, type MatchResult, Speed } from "./gen/taheet/game/v1/game_pb.js";
import { MatchmakingService } from "./gen/taheet/matchmaking/v1/matchmaking_pb.js";
import type { TurnStarted } from "./gen/taheet/table/v1/room_pb.js";
import { TableService } from "./gen/taheet/table/v1/table_pb.js";

const transport = createConnectTransport({ baseUrl: process.argv[2] ?? "http://127.0.0.1:8080" });
const table = createClient(TableService, transport);

const guest = await createClient(AccountService, transport).createGuest({ displayName: "TypeScript" });
const headers = { authorization: `Bearer ${guest.accessToken}` };
const requestId = crypto.randomUUID().replaceAll("-", "");
const { roomId } = await createClient(MatchmakingService, transport).startPractice(
  { requestId, seats: 4, stages: 1, speed: Speed.INSTANT, botLevel: BotLevel.EASY },
  { headers },
);

// A refusal names its reason in an ErrorInfo.
await table.playCard({ roomId, turn: 9999, card: "AS" }, { headers }).catch((error) => {
  console.log("A move out of turn:", ConnectError.from(error).findDetails(ErrorInfoSchema)[0].reason);
});

let afterEvent: number | undefined;
let myTurn: TurnStarted | undefined;
let result: MatchResult | undefined;
let moves = 0;

async function follow(cut: AbortController): Promise<void> {
  for await (const { snapshot, events } of table.watchRoom({ roomId, afterEvent }, { headers, signal: cut.signal })) {
    if (snapshot) [afterEvent, myTurn, result] = [snapshot.eventNumber, snapshot.turn, snapshot.result];
    for (const { number, kind } of events) {
      afterEvent = number;
      if (kind.case === "turnStarted") myTurn = kind.value;
      if (kind.case === "matchEnded") result = kind.value.result;
    }
    // Only our own turns list legal cards. If the answer is lost, the same turn is simply played again.
    if (!myTurn?.legal.length) continue;
    const card = myTurn.legal[Math.floor(Math.random() * myTurn.legal.length)];
    await table.playCard({ roomId, turn: myTurn.turn, card }, { headers });
    myTurn = undefined;
    if (++moves === 2) cut.abort();
  }
}

for (let breaks = 0; !result; breaks++) {
  await follow(new AbortController()).catch(async (error) => {
    const passing = [Code.Canceled, Code.Unavailable, Code.Unknown].includes(ConnectError.from(error).code);
    if (!passing || breaks === 10) throw error;
    console.log("Resuming after event", afterEvent);
    await new Promise((resume) => setTimeout(resume, 500));
  });
}
console.log(`Finished after ${moves} moves:`, JSON.stringify(result.standings.map(({ seat }) => seat)));
