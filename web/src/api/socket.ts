// One WebSocket to the gateway, and the calls that share it. docs/socket.md describes its records.

import { Code, ConnectError, encodeBinaryHeader } from "@connectrpc/connect";
import { findTrailerError } from "@connectrpc/connect/protocol-grpc";

const [CALL, CANCEL, HEADERS] = [0x01, 0x02, 0x03];
const [MESSAGE, ANSWER, END, GOODBYE] = [0x81, 0x82, 0x83, 0x84];
const PREFIX_BYTES = 9;

// A page cannot ping, so a socket that is quiet for longer than expected is sent its headers again, which the gateway
// answers at once. Heartbeats are 10 seconds apart by default.
const QUIET_AFTER_CALL_MS = 2000;
const QUIET_MS = 12_000;
const PROBE_MS = 4000;

interface Call {
  unread: Uint8Array[];
  /** How it ended, once it has. */
  end?: { error?: unknown };
  wake?: () => void;
}

const utf8 = (text: string) => new TextEncoder().encode(text);

function refusalIn(status: Uint8Array): ConnectError | undefined {
  return findTrailerError(new Headers({ "grpc-status-details-bin": encodeBinaryHeader(status) }));
}

export class Socket {
  /** Whether new calls may start here. */
  usable = true;
  /** Whether anything has ever come. */
  heard = false;
  private readonly calls = new Map<number, Call>();
  private lastId = 0;
  private headers = "";
  private watchdog?: ReturnType<typeof setTimeout>;
  private doubtAt = 0;

  /** `connection` is open. */
  constructor(private readonly connection: WebSocket) {
    connection.binaryType = "arraybuffer";
    connection.onmessage = ({ data }) => this.receive(data);
    connection.onclose = this.cut;
    addEventListener("offline", this.cut);
  }

  async *exchange(path: string, headers: string, request: Uint8Array, signal: AbortSignal) {
    signal.throwIfAborted();
    if (!this.usable) throw new ConnectError("the socket is closing", Code.Unavailable);
    if (headers !== this.headers) this.sendHeaders(headers);
    const id = ++this.lastId;
    const call: Call = { unread: [] };
    const cancel = () => this.finish(id, signal.reason) && this.send(CANCEL, id);
    this.calls.set(id, call);
    this.send(CALL, id, utf8(`${path}\n`), request);
    if (Date.now() + QUIET_AFTER_CALL_MS < this.doubtAt || !this.doubtAt) this.doubtIn(QUIET_AFTER_CALL_MS);
    signal.addEventListener("abort", cancel);
    try {
      while (call.unread.length || !call.end) {
        if (call.unread.length) yield* call.unread.splice(0);
        else await new Promise<void>((wake) => Object.assign(call, { wake }));
      }
      if (call.end.error) throw call.end.error;
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }

  private sendHeaders(headers: string): void {
    this.headers = headers;
    this.send(HEADERS, ++this.lastId, utf8(headers));
  }

  private send(kind: number, id: number, ...parts: Uint8Array[]): void {
    const record = Uint8Array.from([...Array(PREFIX_BYTES).fill(kind), ...parts.flatMap((part) => [...part])]);
    const prefix = new DataView(record.buffer);
    prefix.setUint32(1, id);
    prefix.setUint32(5, record.length - PREFIX_BYTES);
    if (this.connection.readyState === WebSocket.OPEN) this.connection.send(record);
  }

  private receive(message: ArrayBuffer): void {
    this.heard = true;
    this.doubtIn(QUIET_MS);
    const view = new DataView(message);
    for (let at = 0; at < message.byteLength; ) {
      const [kind, id] = [view.getUint8(at), view.getUint32(at + 1)];
      const payload = new Uint8Array(message, at + PREFIX_BYTES, view.getUint32(at + 5));
      at += PREFIX_BYTES + payload.length;
      const call = this.calls.get(id);
      if (kind === GOODBYE) this.usable = false;
      if (kind === MESSAGE || kind === ANSWER) call?.unread.push(payload);
      if (kind === ANSWER || kind === END) this.finish(id, kind === END && payload.length && refusalIn(payload));
      call?.wake?.();
    }
  }

  /** False if the call had already ended. */
  private finish(id: number, error: unknown): boolean {
    const call = this.calls.get(id);
    if (call) call.end = { error };
    call?.wake?.();
    return this.calls.delete(id);
  }

  private doubtIn(ms: number): void {
    clearTimeout(this.watchdog);
    this.doubtAt = Date.now() + ms;
    this.watchdog = setTimeout(() => {
      if (!this.calls.size) {
        this.doubtAt = 0;
        return;
      }
      this.sendHeaders(this.headers);
      this.watchdog = setTimeout(() => this.close(new ConnectError("no answer", Code.Canceled)), PROBE_MS);
    }, ms);
  }

  // With the cause that `fetch` gives for a broken connection.
  private readonly cut = () =>
    this.close(new ConnectError("the socket closed", Code.Unavailable, undefined, undefined, new TypeError()));

  private close(error: ConnectError): void {
    this.usable = false;
    clearTimeout(this.watchdog);
    removeEventListener("offline", this.cut);
    this.connection.onmessage = null;
    this.connection.close();
    for (const id of this.calls.keys()) this.finish(id, error);
  }
}
