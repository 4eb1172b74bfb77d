// A device's clock may be minutes out, so every countdown runs on the server's.

let serverAhead = 0;

export function noteServerTime(serverMs: bigint): void {
  if (serverMs) serverAhead = Number(serverMs) - Date.now();
}

/** The server's clock in Unix milliseconds; the device's until the server has been heard. */
export const serverNow = () => Date.now() + serverAhead;
