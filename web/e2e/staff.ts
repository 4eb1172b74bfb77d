// An administrator with no browser, who uses the operators' API on the console's port.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { BulletinOperatorService } from "../src/gen/taheet/accounts/v1/bulletin_pb";
import { ModerationService, WordFilterService } from "../src/gen/taheet/accounts/v1/moderation_pb";
import { OperatorService } from "../src/gen/taheet/accounts/v1/operators_pb";
import { EconomyOperatorService } from "../src/gen/taheet/economy/v1/operator_pb";
import { MatchmakingOperatorService } from "../src/gen/taheet/matchmaking/v1/operator_pb";
import { TournamentOperatorService } from "../src/gen/taheet/matchmaking/v1/tournament_operator_pb";
import { RankingOperatorService } from "../src/gen/taheet/ranking/v1/operator_pb";
import { SocialOperatorService } from "../src/gen/taheet/social/v1/operator_pb";
import { TableOperatorService } from "../src/gen/taheet/table/v1/operator_pb";
import { dataFolder, state } from "./system";

export const sharedToken = (): string =>
  JSON.parse(readFileSync(join(dataFolder(), "credentials.json"), "utf8")).operator;

export function staff() {
  const signed: Interceptor = (next) => (request) => {
    request.header.set("x-taheet-operator", sharedToken());
    return next(request);
  };
  const transport = createGrpcWebTransport({ baseUrl: state().console_url, interceptors: [signed] });
  return {
    bulletin: createClient(BulletinOperatorService, transport),
    economy: createClient(EconomyOperatorService, transport),
    filter: createClient(WordFilterService, transport),
    matchmaking: createClient(MatchmakingOperatorService, transport),
    moderation: createClient(ModerationService, transport),
    operators: createClient(OperatorService, transport),
    ranking: createClient(RankingOperatorService, transport),
    social: createClient(SocialOperatorService, transport),
    tables: createClient(TableOperatorService, transport),
    tournaments: createClient(TournamentOperatorService, transport),
  };
}
