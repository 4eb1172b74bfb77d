import { createClient } from "@connectrpc/connect";
import { AccountService } from "../gen/taheet/accounts/v1/accounts_pb";
import { SafetyService } from "../gen/taheet/accounts/v1/safety_pb";
import { EconomyService } from "../gen/taheet/economy/v1/economy_pb";
import { PlayerEventService } from "../gen/taheet/gateway/v1/player_events_pb";
import { LoungeService } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { MatchmakingService } from "../gen/taheet/matchmaking/v1/matchmaking_pb";
import { RankingService } from "../gen/taheet/ranking/v1/ranking_pb";
import { HistoryService } from "../gen/taheet/table/v1/history_pb";
import { TableService } from "../gen/taheet/table/v1/table_pb";
import { authorising } from "./session";
import { transport } from "./transport";

const asPlayer = transport(authorising);

export const accounts = createClient(AccountService, asPlayer);
export const economy = createClient(EconomyService, asPlayer);
export const history = createClient(HistoryService, asPlayer);
export const lounges = createClient(LoungeService, asPlayer);
export const matchmaking = createClient(MatchmakingService, asPlayer);
export const playerEvents = createClient(PlayerEventService, asPlayer);
export const ranking = createClient(RankingService, asPlayer);
export const safety = createClient(SafetyService, asPlayer);
export const tables = createClient(TableService, asPlayer);
