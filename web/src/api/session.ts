// Who is signed in. A visitor becomes a guest at their first call that needs a player, and not before. Someone whose
// sign-in has ended never does, until they ask to.

import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { batch, computed, signal } from "@preact/signals";
import { deviceName } from "../account/device";
import { type Account, AccountService } from "../gen/taheet/accounts/v1/accounts_pb";
import { stored } from "../stored";
import { account as words } from "../words/account";
import { type Ban, banOf } from "./ban";
import { newId } from "./id";
import { pause } from "./pause";
import { refusalOf } from "./refusal";
import { transport } from "./transport";

interface Session {
  playerId: string;
  name: string;
  /** Empty for a player with no password. */
  username: string;
  /** Release 0.1.0 did not keep it: there, everyone but a guest had a username. */
  registered?: boolean;
  playerCode?: string;
  accessToken: string;
  refreshToken: string;
  expiresAt: number;
}

export interface Ended extends Pick<Session, "name" | "username" | "playerCode"> {
  /** False for a guest, who has no way back in. */
  registered: boolean;
  reason: string;
  /** With the token that works again when the ban ends, which is a guest's only way back. */
  banned?: { ban: Ban; refreshToken: string };
}

export interface Tokens {
  account?: Account;
  accessToken: string;
  refreshToken?: string;
  expiresInMs: bigint;
}

export const session = stored<Session | null>("session", null);
export const playerId = computed(() => session.value?.playerId);
export const isRegistered = computed(() => Boolean(session.value?.registered || session.value?.username));
/** Whose sign-in the server ended, until somebody signs in here or starts afresh. */
export const ended = stored<Ended | null>("ended", null);
/** The refusal with which the server last ended the session. */
export const endedBy = signal<unknown>(undefined);

/** The calls that need no token. */
export const signIns = createClient(AccountService, transport());

// Another tab that has just changed the password needs a moment to store its new tokens.
const OTHER_TAB_MS = 600;

export function keepTokens({ account, accessToken, refreshToken, expiresInMs }: Tokens): void {
  const old = session.peek();
  const kept = refreshToken || (old?.playerId === account?.playerId && old?.refreshToken);
  // A late answer for a player who has since left this browser.
  if (!kept) return;
  batch(() => {
    startAfresh();
    session.value = {
      playerId: account?.playerId ?? "",
      name: account?.displayName ?? "",
      username: account?.username ?? "",
      registered: account?.registered,
      playerCode: account?.playerCode,
      accessToken,
      refreshToken: kept,
      // A little early, so that a token does not expire on its way.
      expiresAt: Date.now() + Number(expiresInMs) * 0.9,
    };
  });
}

/** Forgets an ended sign-in, so that the next call makes a guest. */
export function startAfresh(): void {
  ended.value = null;
  endedBy.value = undefined;
}

export const guestName = () => `${words.guest()} ${1000 + Math.floor(Math.random() * 9000)}`;

/** The refusal that the server gave, made again after a reload. */
function refusal(reason: string): ConnectError {
  const error = new ConnectError("the sign-in has ended", Code.Unauthenticated);
  const value = new BinaryWriter().tag(1, WireType.LengthDelimited).string(reason).finish();
  error.details = [{ type: "google.rpc.ErrorInfo", value }];
  return error;
}

async function becomeGuest(): Promise<void> {
  const reason = ended.peek()?.reason;
  if (reason) {
    endedBy.value ??= refusal(reason);
    throw endedBy.peek();
  }
  const guest = await signIns.createGuest({ displayName: guestName(), requestId: newId(), deviceName: deviceName() });
  // Another tab may have signed in meanwhile.
  if (!session.peek()) keepTokens(guest);
}

async function fetchTokens(): Promise<void> {
  const old = session.peek();
  if (!old?.refreshToken) return becomeGuest();
  const { refreshToken, name, username, playerCode } = old;
  const unchanged = () => session.peek()?.refreshToken === refreshToken;
  try {
    const tokens = await signIns.refreshToken({ refreshToken, deviceName: deviceName() });
    if (unchanged()) keepTokens(tokens);
  } catch (error) {
    const { reason } = refusalOf(error);
    const final = reason === "SESSION_ENDED" || reason === "PLAYER_BANNED";
    if (final) await pause(OTHER_TAB_MS);
    if (!unchanged() && session.peek()) return;
    if (final && unchanged()) {
      batch(() => {
        const ban = banOf(error);
        const banned = ban && { ban, refreshToken };
        ended.value = { name, username, playerCode, registered: isRegistered.peek(), reason, banned };
        session.value = null;
        endedBy.value = error;
      });
    }
    throw error;
  }
}

/** Signs a banned player back in if the ban is over, and says whether it is. */
export async function returnFromBan(): Promise<boolean> {
  const who = ended.peek();
  if (!who?.banned) return true;
  const { refreshToken } = who.banned;
  const unchanged = () => ended.peek()?.banned?.refreshToken === refreshToken;
  try {
    const tokens = await signIns.refreshToken({ refreshToken, deviceName: deviceName() });
    if (unchanged()) keepTokens({ ...tokens, refreshToken });
    return true;
  } catch (error) {
    const [ban, { reason }] = [banOf(error), refusalOf(error)];
    if (!ban && reason !== "SESSION_ENDED") throw error;
    if (unchanged()) ended.value = { ...who, reason, banned: ban && { ban, refreshToken } };
    return !ban;
  }
}

let renewal: Promise<void> | undefined;

/** Gets a new access token; calls that ask at once share one request. */
export function renewTokens(): Promise<void> {
  renewal ??= fetchTokens().finally(() => {
    renewal = undefined;
  });
  return renewal;
}

export const isUnauthenticated = (error: unknown) => ConnectError.from(error).code === Code.Unauthenticated;

export const authorising: Interceptor = (next) => async (request) => {
  const send = () => {
    request.header.set("authorization", `Bearer ${session.peek()?.accessToken}`);
    return next(request);
  };
  if (Date.now() >= (session.peek()?.expiresAt ?? 0)) await renewTokens();
  try {
    return await send();
  } catch (error) {
    if (request.stream || !isUnauthenticated(error) || !session.peek()) throw error;
    await renewTokens();
    return send();
  }
};
