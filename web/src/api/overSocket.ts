// A player's first stream opens the socket, and their calls then share it. While there is none, they go by gRPC-web.

import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import { Socket } from "./socket";

const OPEN_MS = 3000;
const TRY_AGAIN_MS = 30_000;
// A longer request could be over a gateway's limit, which would close the socket and not just refuse the call.
const LONGEST_REQUEST = 4096;
const CARRIED = ["authorization", "x-taheet-client-version"];

let socket: Socket | undefined;
let opening: Promise<void> | undefined;
let notBefore = 0;

async function connect(): Promise<Socket> {
  const connection = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
  const timer = setTimeout(() => connection.close(), OPEN_MS);
  await new Promise((opened, failed) => {
    connection.onopen = opened;
    connection.onerror = connection.onclose = failed;
  }).finally(() => clearTimeout(timer));
  return new Socket(connection);
}

async function open(): Promise<void> {
  // Some networks let a socket open and then carry nothing.
  if (socket && !socket.heard) notBefore = Date.now() + TRY_AGAIN_MS;
  socket = undefined;
  if (Date.now() < notBefore || globalThis.navigator?.onLine === false) return;
  socket = await connect().catch(() => undefined);
  if (!socket) notBefore = Date.now() + TRY_AGAIN_MS;
}

/** It must be the last interceptor, because it answers in place of the transport. */
export const overSocket: Interceptor = (next) => async (request) => {
  if (!request.header.has("authorization")) return next(request);
  if (request.stream && !socket?.usable) {
    opening ??= open().finally(() => {
      opening = undefined;
    });
    await opening;
  }
  const current = socket;
  if (!current?.usable) return next(request);

  const { service, method, signal } = request;
  const sent = request.stream ? (await request.message[Symbol.asyncIterator]().next()).value : request.message;
  const bytes = toBinary(method.input, sent);
  if (bytes.length > LONGEST_REQUEST && !request.stream) return next(request);
  const headers = CARRIED.map((name) => `${name}: ${request.header.get(name) ?? ""}\n`).join("");
  const replies = current.exchange(`/${service.typeName}/${method.name}`, headers, bytes, signal);
  async function* messages() {
    for await (const reply of replies) yield fromBinary(method.output, reply);
  }
  const answer = { service, header: new Headers(), trailer: new Headers() };
  if (request.stream) return { ...answer, stream: true, method: request.method, message: messages() };
  for await (const message of messages()) return { ...answer, stream: false, method: request.method, message };
  throw new ConnectError("the call ended with no message", Code.Internal);
};
