import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { probeNetwork } from "./outage";
import { overSocket } from "./overSocket";
import { backoff, pause } from "./pause";
import { isPassing } from "./refusal";
import { versioned } from "./version";

const DEADLINE_MS = 15_000;
const LONG_DEADLINE_MS = 90_000;
const LONG_CALLS = ["GetReview", "ExportMyData", "ExportPlayer"];
const SLOW_MS = 2000;
// Enough to outlast a table's move to another worker.
const ATTEMPTS = 7;

/** Gives each unary call a deadline, and sends it again while the failure is a passing one. */
const retrying: Interceptor = (next) => async (request) => {
  if (request.stream) return next(request);
  const { name } = request.method;
  const giveUpAt = Date.now() + (LONG_CALLS.includes(name) ? LONG_DEADLINE_MS : DEADLINE_MS);
  for (let failures = 0; ; failures++) {
    const attempt = new AbortController();
    const abort = () => attempt.abort(new ConnectError("no answer", Code.DeadlineExceeded));
    const timer = setTimeout(abort, giveUpAt - Date.now());
    const doubt = setTimeout(probeNetwork, SLOW_MS);
    request.signal.addEventListener("abort", abort);
    try {
      return await next({ ...request, signal: attempt.signal });
    } catch (error) {
      // Table talk has no id, so a repeat could be heard twice.
      if (!isPassing(error) || name === "Say" || attempt.signal.aborted || failures + 1 >= ATTEMPTS) throw error;
    } finally {
      clearTimeout(timer);
      clearTimeout(doubt);
      request.signal.removeEventListener("abort", abort);
    }
    await pause(backoff(failures), request.signal);
    request.signal.throwIfAborted();
  }
};

export const transport = (...outer: Interceptor[]) =>
  createGrpcWebTransport({ baseUrl: "/", interceptors: [...outer, versioned, retrying, overSocket] });
