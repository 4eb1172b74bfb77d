// What stands between a browser and the gateway, so that a test can break it in the ways that it really breaks.

import { once } from "node:events";
import { createServer, request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Duplex } from "node:stream";
import { text } from "node:stream/consumers";
import { state } from "./system";
import { test as visiting } from "./visitor";

/** `failing` is an ingress with no gateway behind it, and `silent` a network that drops every packet. */
type Health = "well" | "failing" | "silent";

export class Ingress {
  url = "";
  /** Says whether a request goes to a pod of an older release, which does not have the file. */
  lacks: (path: string) => boolean = () => false;
  /** Above 1, the shipped build is served as a later release: its scripts have other names, and the old ones are gone. */
  release = 1;
  readonly asked: string[] = [];
  private readonly sockets: Duplex[] = [];
  private health: Health = "well";

  private readonly server = createServer((request, response) => {
    const { url = "", method, headers } = request;
    this.asked.push(url);
    if (this.health === "silent") return;
    if (this.health === "failing") return void response.writeHead(503).end();
    if (this.lacks(url)) return void response.writeHead(404).end();
    if (this.release > 1 && method === "GET" && /^[^.]*(\.html|\.js)?$/.test(url)) {
      return void this.serveRenamed(url, response).catch(() => response.destroy());
    }
    const inner = forward(state().url + url, { method, headers }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on("data", (chunk) => this.health === "silent" || response.write(chunk));
      answer.on("end", () => this.health === "silent" || response.end());
    });
    inner.on("error", () => response.destroy());
    response.on("close", () => inner.destroy());
    request.pipe(inner);
  });

  private async serveRenamed(url: string, response: ServerResponse): Promise<void> {
    const mark = `r${this.release}-`;
    if (url.startsWith("/assets/") && !url.includes(mark)) return void response.writeHead(404).end();
    const [answer] = (await once(forward(state().url + url.replace(mark, "")).end(), "response")) as [IncomingMessage];
    const body = (await text(answer))
      .replace(/(?<=\/)\w+-[\w-]{8}\.js/g, `${mark}$&`)
      .replace(/(?<=id:")[0-9a-f]{16}"/, `${mark}$&`);
    const { etag: _etag, "content-length": _length, ...headers } = answer.headers;
    response.writeHead(answer.statusCode ?? 502, headers).end(body);
  }

  private upgrade({ url, headers }: IncomingMessage, outer: Duplex): void {
    this.sockets.push(outer.on("error", () => outer.destroy()));
    if (this.health === "silent") return;
    if (this.health === "failing") return void outer.end("HTTP/1.1 503 Service Unavailable\r\n\r\n");
    const { hostname, port } = new URL(state().url);
    const inner: Duplex = connect(Number(port), hostname).on("error", () => outer.destroy());
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    inner.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    const carry = (from: Duplex, to: Duplex) => {
      from.on("data", (chunk) => this.health === "silent" || to.write(chunk));
      from.on("close", () => this.health === "silent" || to.destroy());
    };
    carry(outer, inner);
    carry(inner, outer);
    this.sockets.push(inner);
  }

  private cut(): void {
    this.server.closeAllConnections();
    for (const socket of this.sockets.splice(0)) socket.destroy();
  }

  async start(): Promise<void> {
    this.server.on("upgrade", (request, socket) => this.upgrade(request, socket));
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  become(health: Health): void {
    this.health = health;
    if (health !== "silent") this.cut();
  }

  stop(): void {
    this.server.close();
    this.cut();
  }
}

export const test = visiting.extend<{ ingress: Ingress }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  ingress: async ({}, use) => {
    const ingress = new Ingress();
    await ingress.start();
    await use(ingress);
    ingress.stop();
  },
});
