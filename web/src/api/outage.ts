import { Code, ConnectError } from "@connectrpc/connect";

/**
 * Why a call or a stream got nowhere:
 * - `offline`: the device says that it has no network.
 * - `silent`: nothing came back in time, as on a network that is joined but dead.
 * - `server`: the server, or a proxy before it, answered that it cannot serve.
 * - `unreachable`: the device is online, but the connection was refused or cut.
 */
export type Outage = "offline" | "silent" | "server" | "unreachable";

export function outageOf(error: unknown): Outage {
  if (globalThis.navigator?.onLine === false) return "offline";
  const { code, cause, details } = ConnectError.from(error);
  if (details.length) return "server";
  if (code === Code.DeadlineExceeded || code === Code.Canceled) return "silent";
  // A browser reports every failure below HTTP as a TypeError.
  return cause instanceof TypeError ? "unreachable" : "server";
}
