// Stands where a browser's push service would: it makes subscriptions, and decrypts what is sent to them (RFC 8291).

import { createDecipheriv, createECDH, hkdfSync, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

const subscriptions = new Map<string, Subscription>();
let origin = "";

const derive = (secret: Buffer, salt: Buffer, length: number, label: string, ...context: Buffer[]) =>
  Buffer.from(hkdfSync("sha256", secret, salt, Buffer.concat([Buffer.from(`${label}\0`), ...context]), length));

export class Subscription {
  /** The text of each push, in order. */
  readonly received: string[] = [];
  private readonly path = `/${randomBytes(16).toString("hex")}`;
  private readonly auth = randomBytes(16);
  private readonly curve = createECDH("prime256v1");
  private readonly publicKey = this.curve.generateKeys();

  constructor() {
    subscriptions.set(this.path, this);
  }

  /** From now on a push to it is answered with 410. */
  expire(): void {
    subscriptions.delete(this.path);
  }

  toJSON() {
    const keys = { p256dh: this.publicKey.toString("base64url"), auth: this.auth.toString("base64url") };
    return { endpoint: origin + this.path, keys };
  }

  receive(body: Buffer): void {
    const [salt, sender, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const secret = derive(this.curve.computeSecret(sender), this.auth, 32, "WebPush: info", this.publicKey, sender);
    const key = derive(secret, salt, 16, "Content-Encoding: aes128gcm");
    const cipher = createDecipheriv("aes-128-gcm", key, derive(secret, salt, 12, "Content-Encoding: nonce"));
    cipher.setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    this.received.push(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }
}

export async function startPushService() {
  const server = createServer(async (request, response) => {
    const subscription = subscriptions.get(request.url ?? "");
    subscription?.receive(await buffer(request));
    response.writeHead(subscription ? 201 : 410).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { settings: { TAHEET_PUSH_SERVICES: origin }, stop: () => server.close() };
}
