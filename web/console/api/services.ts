import { type DescMethod, type DescService, getOption } from "@bufbuild/protobuf";
import { type Client, createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { signal } from "@preact/signals";
import { transport } from "../../src/api/transport";
import { BulletinOperatorService } from "../../src/gen/taheet/accounts/v1/bulletin_pb";
import { ModerationService, SupportService, WordFilterService } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { AccountOperatorService } from "../../src/gen/taheet/accounts/v1/operator_pb";
import {
  OperatorService,
  OperatorSignInService,
  type WhoAmIResponse,
} from "../../src/gen/taheet/accounts/v1/operators_pb";
import { policy } from "../../src/gen/taheet/api/v1/api_pb";
import { EconomyOperatorService } from "../../src/gen/taheet/economy/v1/operator_pb";
import { MatchmakingOperatorService } from "../../src/gen/taheet/matchmaking/v1/operator_pb";
import { TournamentOperatorService } from "../../src/gen/taheet/matchmaking/v1/tournament_operator_pb";
import { RankingOperatorService } from "../../src/gen/taheet/ranking/v1/operator_pb";
import { SocialOperatorService } from "../../src/gen/taheet/social/v1/operator_pb";
import { FairPlayService } from "../../src/gen/taheet/table/v1/fair_play_pb";
import { TableOperatorService } from "../../src/gen/taheet/table/v1/operator_pb";
import { asOperator } from "./credential";

/** A method of one of the clients below. */
export type Call = (request: never) => Promise<unknown>;

const signed = transport(asOperator);
export const methods = new Map<Call, DescMethod>();

function client<Service extends DescService>(service: Service): Client<Service> {
  const made = createClient(service, signed);
  for (const method of service.methods) methods.set(made[method.localName] as Call, method);
  return made;
}

export const accounts = client(AccountOperatorService);
export const bulletin = client(BulletinOperatorService);
export const economy = client(EconomyOperatorService);
export const fairPlay = client(FairPlayService);
export const matchmaking = client(MatchmakingOperatorService);
export const moderation = client(ModerationService);
export const operators = client(OperatorService);
export const ranking = client(RankingOperatorService);
export const social = client(SocialOperatorService);
export const support = client(SupportService);
export const tables = client(TableOperatorService);
export const tournaments = client(TournamentOperatorService);
export const wordFilter = client(WordFilterService);

/** These are never sent again, because a provider's answer works once. */
export const signIns = createClient(
  OperatorSignInService,
  createGrpcWebTransport({ baseUrl: "/", defaultTimeoutMs: 20_000 }),
);

export const me = signal<WhoAmIResponse | undefined>(undefined);

/** Whether the operator's role reaches the one that the RPC declares. It only hides controls; the server decides. */
export function may(call: Call): boolean {
  const method = methods.get(call);
  return Boolean(method && me.value && me.value.role >= getOption(method, policy).role);
}
