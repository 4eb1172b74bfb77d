// What stands between a browser and the gateway, so that a test can break it in the ways that it really breaks.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import type { AddressInfo } from "node:net";
import { state } from "./system";

/** `failing` is an ingress with no gateway behind it, and `silent` a network that drops every packet. */
type Health = "well" | "failing" | "silent";

export class Ingress {
  url = "";
  /** Says whether a request goes to a pod of an older release, which does not have the file. */
  lacks: (path: string) => boolean = () => false;
  readonly asked: string[] = [];
  private health: Health = "well";

  private readonly server = createServer((request, response) => {
    const { url = "", method, headers } = request;
    this.asked.push(url);
    if (this.health === "silent") return;
    if (this.health === "failing") return void response.writeHead(503).end();
    if (this.lacks(url)) return void response.writeHead(404).end();
    const inner = forward(state().url + url, { method, headers }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on("data", (chunk) => this.health === "silent" || response.write(chunk));
      answer.on("end", () => this.health === "silent" || response.end());
    });
    inner.on("error", () => response.destroy());
    response.on("close", () => inner.destroy());
    request.pipe(inner);
  });

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  become(health: Health): void {
    this.health = health;
    if (health !== "silent") this.server.closeAllConnections();
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
