import { Code, ConnectError } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { pause } from "./pause";

/**
 * Why a call or a stream got nowhere:
 * - `offline`: the device says that it has no network.
 * - `silent`: nothing comes back, as on a network that is joined but dead.
 * - `server`: the server, or a proxy before it, can be reached but does not serve.
 * - `unreachable`: the device is online, but the connection was refused or cut.
 */
export type Outage = "offline" | "silent" | "server" | "unreachable";

const PROBE_MS = 3000;

/** Not even a small file comes back in time. */
export const networkSilent = signal(false);
let probing = false;

/** Tells a dead network from a slow server by asking for a file that costs nothing, until the asking ends in time. */
export async function probeNetwork(): Promise<void> {
  if (probing) return;
  probing = true;
  do {
    const timeout = AbortSignal.timeout(PROBE_MS);
    await fetch("/icon.svg", { method: "HEAD", cache: "no-store", signal: timeout }).catch(() => undefined);
    networkSilent.value = timeout.aborted;
    await pause(PROBE_MS / 3);
  } while (networkSilent.peek());
  probing = false;
}

export function outageOf(error: unknown): Outage {
  if (globalThis.navigator?.onLine === false) return "offline";
  const { code, cause, details } = ConnectError.from(error);
  if (details.length) return "server";
  if (code === Code.Canceled || networkSilent.peek()) return "silent";
  // A browser reports every failure below HTTP as a TypeError.
  return cause instanceof TypeError ? "unreachable" : "server";
}
