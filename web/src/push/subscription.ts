// This browser's subscription to Web Push. It belongs to the player who asked for it, and goes when they do.

import { base64Decode } from "@bufbuild/protobuf/wire";
import { computed, effect, untracked } from "@preact/signals";
import { pushes } from "../api/services";
import { playerId, session } from "../api/session";
import type { PushKind } from "../gen/taheet/social/v1/push_pb";
import { registration } from "../install/worker";
import { language } from "../language/language";
import { inSight } from "../sight";
import { stored } from "../stored";

const choice = stored<{ playerId: string; kinds: PushKind[] } | null>("push", null);
const signIn = computed(() => session.value?.refreshToken);

/** What this device is sent; undefined if it has no subscription. */
export const kindsTaken = computed(() => (choice.value?.playerId === playerId.value ? choice.value?.kinds : undefined));

export const pushSupported = () => "PushManager" in window && "Notification" in window && "serviceWorker" in navigator;

let last: Promise<unknown> = Promise.resolve();

/** Two switches tapped quickly must reach the server in that order. */
function inTurn(step: () => Promise<unknown>): Promise<unknown> {
  last = last.then(step, step);
  return last;
}

/** One that the server does not know may be one that it dropped as dead, which a browser can go on returning. */
async function browsersSubscription(key: Uint8Array, known: boolean): Promise<PushSubscription> {
  const worker = await registration();
  if (!worker) throw new DOMException("there is no service worker");
  // One that is still installing is refused below if it fails, rather than waited for without end.
  const coming = worker.installing ?? worker.waiting;
  while (!worker.active && coming && coming.state !== "redundant") {
    await new Promise((changed) => coming.addEventListener("statechange", changed, { once: true }));
  }
  const old = await worker.pushManager.getSubscription();
  const oldKey = new Uint8Array(old?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (old && known && `${oldKey}` === `${key}`) return old;
  await old?.unsubscribe();
  return worker.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: new Uint8Array(key) });
}

async function tellServer(kinds: PushKind[]): Promise<void> {
  const { publicKey, device } = await pushes.getPushSettings({});
  if (!publicKey) return;
  const { endpoint, keys } = (await browsersSubscription(base64Decode(publicKey), Boolean(device))).toJSON();
  await pushes.setPushSubscription({ endpoint, ...keys, language: language.peek(), kinds });
}

async function renewIfDropped(): Promise<void> {
  const { device } = await pushes.getPushSettings({});
  const kinds = kindsTaken.peek();
  if (!device && kinds && Notification.permission === "granted") await tellServer(kinds);
}

async function closeShown(): Promise<void> {
  const worker = await navigator.serviceWorker.getRegistration();
  for (const shown of (await worker?.getNotifications()) ?? []) shown.close();
}

async function leaveBrowser(): Promise<void> {
  const worker = await navigator.serviceWorker.getRegistration();
  await (await worker?.pushManager.getSubscription())?.unsubscribe();
  await closeShown();
}

/** The browser must have given its permission. A `DOMException` is the browser's own failure. */
export async function takeKinds(kinds: PushKind[]): Promise<void> {
  const before = choice.peek();
  const wish = { playerId: playerId.peek() ?? "", kinds };
  choice.value = wish;
  await inTurn(() => tellServer(kinds)).catch((error) => {
    if (choice.peek() === wish) choice.value = before;
    throw error;
  });
}

export function stopPush(): Promise<unknown> {
  choice.value = null;
  // Either is enough: a push to a subscription that the browser has ended makes the server drop it.
  return inTurn(() => Promise.any([leaveBrowser(), pushes.deletePushSubscription({})]));
}

export function keepPushCurrent(): void {
  if (!pushSupported()) return;
  const quietly = (doing: Promise<unknown>) => void doing.catch(() => undefined);
  // Also at each start, because a browser may replace a subscription while no page is open.
  effect(() => {
    const signedIn = signIn.value && language.value;
    untracked(() => {
      const kinds = kindsTaken.peek();
      if (signedIn && kinds) quietly(Notification.permission === "granted" ? takeKinds(kinds) : stopPush());
      else if (choice.peek()) {
        choice.value = null;
        quietly(inTurn(leaveBrowser));
      }
    });
  });
  let started = false;
  inSight.subscribe((seen) => {
    if (!seen || !kindsTaken.peek()) return;
    // The game now shows whatever they told of.
    quietly(closeShown());
    // An installed app can stay open for weeks. The start has been seen to above.
    if (started) quietly(inTurn(renewIfDropped));
  });
  started = true;
}
