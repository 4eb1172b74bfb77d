import { type Outage, outageOf, probeNetwork } from "./outage";
import { backoff, pause } from "./pause";
import { isPassing, refusedWith } from "./refusal";
import { isUnauthenticated, renewTokens, session } from "./session";

// The gateway sends a heartbeat at least every 15 seconds, so a longer silence is a dead connection.
export const SILENCE_MS = 20_000;
// By default they are 10 seconds apart, so one that is this late is a reason to try the network.
const DOUBT_MS = 12_000;

export interface Following<Message> {
  /** Opens the stream, from wherever the last one stopped. */
  open(signal: AbortSignal): AsyncIterable<Message>;
  /** Returns true after the last message that is wanted. */
  receive(message: Message): boolean;
  /** Called with each message, and with the cause each time that the stream is lost. */
  connected(up: boolean, outage?: Outage): void;
}

/** Reads a server stream through lost connections and expired tokens. It rejects only with a lasting refusal. */
export async function follow<Message>(stream: Following<Message>, stop: AbortSignal): Promise<void> {
  let stale = false;
  const signedIn = session.peek() !== null;
  for (let failures = 0; !stop.aborted; failures++) {
    // Going on after a sign-out would make a guest whom nobody asked for.
    if (signedIn && !session.peek()) return;
    const attempt = new AbortController();
    const abort = () => attempt.abort();
    let outage: Outage | undefined;
    const setWatchdogs = () => [setTimeout(probeNetwork, DOUBT_MS), setTimeout(abort, SILENCE_MS)];
    let watchdogs = setWatchdogs();
    stop.addEventListener("abort", abort);
    globalThis.addEventListener?.("offline", abort);
    try {
      if (stale) await renewTokens();
      stale = false;
      for await (const message of stream.open(attempt.signal)) {
        if (stop.aborted) return;
        failures = 0;
        watchdogs.forEach(clearTimeout);
        watchdogs = setWatchdogs();
        stream.connected(true);
        if (stream.receive(message)) return;
      }
    } catch (error) {
      if (stop.aborted) return;
      const crowded = refusedWith(error, "RATE_LIMITED", "TOO_MANY_STREAMS", "OVERLOADED", "INTERNAL");
      if (isUnauthenticated(error) && !stale && session.peek()) stale = true;
      else if (!isPassing(error) && !crowded) throw error;
      outage = outageOf(attempt.signal.reason ?? error);
    } finally {
      watchdogs.forEach(clearTimeout);
      stop.removeEventListener("abort", abort);
      globalThis.removeEventListener?.("offline", abort);
      // Browsers allow six connections to a host, so none is left open behind us.
      abort();
    }
    if (!stale || failures > 0) stream.connected(false, outage ?? "server");
    await pause(backoff(failures), stop);
  }
}
