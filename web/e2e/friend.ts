// A player with no browser, who uses the public API. Browsers are slow, so a test opens one only for whom it watches.

import { createClient, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { newId } from "../src/api/id";
import { AccountService } from "../src/gen/taheet/accounts/v1/accounts_pb";
import { RecoveryService } from "../src/gen/taheet/accounts/v1/recovery_pb";
import { SafetyService } from "../src/gen/taheet/accounts/v1/safety_pb";
import { EconomyService } from "../src/gen/taheet/economy/v1/economy_pb";
import type { MatchResult } from "../src/gen/taheet/game/v1/game_pb";
import { type Lounge, LoungeService, type LoungeSettings } from "../src/gen/taheet/matchmaking/v1/lounge_pb";
import { MatchmakingService } from "../src/gen/taheet/matchmaking/v1/matchmaking_pb";
import { TournamentService } from "../src/gen/taheet/matchmaking/v1/tournament_pb";
import { RankingService } from "../src/gen/taheet/ranking/v1/ranking_pb";
import { FriendService } from "../src/gen/taheet/social/v1/friends_pb";
import { InboxService } from "../src/gen/taheet/social/v1/inbox_pb";
import type { TurnStarted } from "../src/gen/taheet/table/v1/room_pb";
import { TableService } from "../src/gen/taheet/table/v1/table_pb";
import { state } from "./system";

export const PASSWORD = "a long password";

type Settings = Partial<Omit<LoungeSettings, "$typeName">>;

function present<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new Error("the server's answer lacks a part");
  return value;
}

export class Friend {
  playerId = "";
  username = "";
  private accessToken = "";
  private refreshToken = "";

  private readonly signed: Interceptor = (next) => (request) => {
    if (this.accessToken) request.header.set("authorization", `Bearer ${this.accessToken}`);
    return next(request);
  };
  private readonly transport = createGrpcWebTransport({ baseUrl: state().url, interceptors: [this.signed] });
  readonly accounts = createClient(AccountService, this.transport);
  readonly economy = createClient(EconomyService, this.transport);
  readonly friends = createClient(FriendService, this.transport);
  readonly inbox = createClient(InboxService, this.transport);
  readonly lounges = createClient(LoungeService, this.transport);
  readonly matchmaking = createClient(MatchmakingService, this.transport);
  readonly ranking = createClient(RankingService, this.transport);
  readonly recovery = createClient(RecoveryService, this.transport);
  readonly safety = createClient(SafetyService, this.transport);
  readonly tables = createClient(TableService, this.transport);
  readonly tournaments = createClient(TournamentService, this.transport);

  private constructor(readonly name: string) {}

  static async guest(name: string): Promise<Friend> {
    const friend = new Friend(name);
    const made = await friend.accounts.createGuest({ displayName: name, requestId: newId() });
    friend.playerId = present(made.account).playerId;
    friend.accessToken = made.accessToken;
    friend.refreshToken = made.refreshToken;
    return friend;
  }

  static async registered(name: string): Promise<Friend> {
    const friend = await Friend.guest(name);
    friend.username = `u${newId().slice(0, 12)}`;
    const { accessToken } = await friend.accounts.register({ username: friend.username, password: PASSWORD });
    friend.accessToken = accessToken;
    return friend;
  }

  /** The player whose sign-in a browser has stored. */
  static async resume(stored: string): Promise<Friend> {
    const { name, refreshToken } = JSON.parse(stored);
    const friend = new Friend(name);
    friend.accessToken = (await friend.accounts.refreshToken({ refreshToken })).accessToken;
    return friend;
  }

  /** This player's sign-in, as release 0.1.0 kept it in a browser. */
  storage(): { name: string; value: string }[] {
    const { playerId, name, username, accessToken, refreshToken } = this;
    const session = { playerId, name, username, accessToken, refreshToken, expiresAt: 0 };
    return [{ name: "taheet.session", value: JSON.stringify(session) }];
  }

  code = async () => present((await this.accounts.getMe({})).account).playerCode;

  async befriend(other: Friend): Promise<void> {
    await other.friends.sendFriendRequest({ playerId: this.playerId });
    await this.friends.acceptFriendRequest({ playerId: other.playerId });
  }

  async open(settings: Settings = {}): Promise<Lounge> {
    return present((await this.lounges.createLounge({ loungeId: newId(), settings })).lounge);
  }

  async join({ code, settings }: Lounge): Promise<void> {
    await this.lounges.joinLounge({ code, acceptedStake: settings?.stake, acceptedStages: settings?.stages });
  }

  async start({ loungeId }: Lounge): Promise<string> {
    return present((await this.lounges.startLounge({ loungeId })).lounge).roomId;
  }

  /** Waits in a queue, and gives the room. */
  async queue(queueId: string): Promise<string> {
    const ticketId = newId();
    await this.matchmaking.createTicket({ queueId, ticketId });
    for await (const { ticket } of this.matchmaking.watchTicket({ ticketId })) if (ticket?.roomId) return ticket.roomId;
    throw new Error("the ticket ended with no seat");
  }

  async leave(roomId: string): Promise<void> {
    await this.tables.leaveRoom({ roomId });
  }

  /** Comes to the table, where the first deal waits for everyone, and says whether the first card is this player's. */
  async opens(roomId: string): Promise<boolean> {
    const enough = new AbortController();
    for await (const { snapshot, events } of this.tables.watchRoom({ roomId }, { signal: enough.signal })) {
      const turn = snapshot?.turn ?? events.flatMap(({ kind }) => (kind.case === "turnStarted" ? kind.value : []))[0];
      if (!turn) continue;
      enough.abort();
      return turn.legal.length > 0;
    }
    throw new Error("the room's stream ended before its first turn");
  }

  /** Plays a card if it is this player's turn, having closed the stream first. */
  async playOneCard(roomId: string): Promise<void> {
    const enough = new AbortController();
    for await (const { snapshot } of this.tables.watchRoom({ roomId }, { signal: enough.signal })) {
      enough.abort();
      const [card] = snapshot?.turn?.legal ?? [];
      if (card) await this.tables.playCard({ roomId, turn: snapshot?.turn?.turn, card });
      return;
    }
  }

  /** Plays any legal card on each turn, until the match is over. */
  async play(roomId: string): Promise<MatchResult> {
    const answer = async ({ turn, legal }: TurnStarted) => {
      const card = legal[Math.floor(Math.random() * legal.length)];
      if (card) await this.tables.playCard({ roomId, turn, card });
    };
    for await (const { snapshot, events } of this.tables.watchRoom({ roomId })) {
      if (snapshot?.result) return snapshot.result;
      if (snapshot?.turn) await answer(snapshot.turn);
      for (const { kind } of events) {
        if (kind.case === "turnStarted") await answer(kind.value);
        if (kind.case === "matchEnded") return present(kind.value.result);
      }
    }
    throw new Error("the room's stream ended before its match");
  }
}

/** Plays one match in a new Lounge, which the first of them hosts. */
export async function playLounge(host: Friend, others: Friend[], settings: Settings = {}) {
  const lounge = await host.open(settings);
  for (const other of others) await other.join(lounge);
  const roomId = await host.start(lounge);
  const [result] = await Promise.all([host.play(roomId), ...others.map((other) => other.play(roomId))]);
  return { lounge, result };
}
