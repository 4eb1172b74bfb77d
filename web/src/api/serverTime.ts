// A device's clock may be minutes out, so every countdown runs on the server's.

import { signal } from "@preact/signals";

let serverAhead = 0;

export const serverTimeKnown = signal(false);

export function noteServerTime(serverMs: bigint): void {
  if (!serverMs) return;
  serverAhead = Number(serverMs) - Date.now();
  serverTimeKnown.value = true;
}

/** The server's clock in Unix milliseconds; the device's until the server has been heard. */
export const serverNow = () => Date.now() + serverAhead;
