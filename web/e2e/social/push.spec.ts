// A headless browser has no push service and no tray. So the page gets its subscription from `push-service.ts`, what
// the server sends there is handed to the real service worker, and the worker's call to show it is recorded.

import { expect, type Page } from "@playwright/test";
import { PushKind } from "../../src/gen/taheet/social/v1/push_pb";
import { account } from "../../src/words/account";
import { install } from "../../src/words/install";
import { lounge } from "../../src/words/lobby";
import { push, pushKinds } from "../../src/words/push";
import { Friend } from "../friend";
import { Subscription } from "../push-service";
import { staff } from "../staff";
import { SMALL_PHONE, test } from "../visitor";

/** It runs in the page, and keeps what the browser would in `localStorage`. Each subscribing takes the next. */
function lendPushService(subscriptions: ReturnType<Subscription["toJSON"]>[]) {
  const taken = () => Number(localStorage.getItem("taken"));
  Object.defineProperty(Notification, "permission", { get: () => localStorage.getItem("permission") ?? "default" });
  Notification.requestPermission = async () => {
    localStorage.setItem("permission", "granted");
    return "granted";
  };
  const held = () =>
    ({
      options: { applicationServerKey: new Uint8Array(JSON.parse(localStorage.getItem("key") ?? "")).buffer },
      toJSON: () => subscriptions[taken() - 1],
      unsubscribe: async () => localStorage.removeItem("key"),
    }) as unknown as PushSubscription;
  PushManager.prototype.getSubscription = async () => (localStorage.getItem("key") ? held() : null);
  PushManager.prototype.subscribe = async (options) => {
    localStorage.setItem("key", `[${options?.applicationServerKey}]`);
    localStorage.setItem("taken", `${taken() + 1}`);
    return held();
  };
}

/** Gives a push to the service worker, and taps the notification that it shows. */
async function deliverAndTap(page: Page, data: string) {
  const worker = page.context().serviceWorkers()[0] ?? (await page.context().waitForEvent("serviceworker"));
  await worker.evaluate(
    "registration.showNotification = async (title, options) => { self.shown = { title, ...options } }",
  );
  const devTools = await page.context().newCDPSession(page);
  const registrationId = new Promise<string>((found) =>
    devTools.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [one] }) => one && found(one.registrationId),
    ),
  );
  await devTools.send("ServiceWorker.enable");
  const origin = new URL(page.url()).origin;
  await devTools.send("ServiceWorker.deliverPushMessage", { origin, registrationId: await registrationId, data });
  await expect.poll(() => worker.evaluate("self.shown?.tag")).toBe(JSON.parse(data).tag);
  await worker.evaluate(`dispatchEvent(Object.assign(new Event("notificationclick"), {
    notification: { ...shown, close() {} }, waitUntil: (doing) => doing.catch(() => undefined) }))`);
  return worker.evaluate<{ title: string; body: string; dir: string }>("shown");
}

test("an invitation and a turn reach a player who is out of sight, until they sign out", async ({ visit }) => {
  const [me, omar] = [await Friend.registered("سلمى"), await Friend.guest("Omar")];
  await me.befriend(omar);
  const subscription = new Subscription();
  const pushed = async (kind: string) => {
    const find = () => subscription.received.find((text) => JSON.parse(text).kind === kind);
    await expect.poll(find).toBeDefined();
    return find() ?? "";
  };
  const devices = async () => (await staff().social.getPlayerSocial({ playerId: me.playerId })).pushDevices;
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.addInitScript(lendPushService, [subscription.toJSON()]);
  await page.goto("/friends");
  await expect(player.text(push.forFriends)).toBeVisible();
  expect(await page.evaluate(() => Notification.permission)).toBe("default");
  await player.inspect("push-offer");
  await player.button(push.turnOn).click();
  await expect(player.text(push.turnedOn)).toBeVisible();

  await player.link(account.settings).click();
  await player.field(new Map(pushKinds).get(PushKind.MATCHES) ?? push.enabled).uncheck();
  const kinds = [PushKind.INVITATIONS, PushKind.TOURNAMENTS, PushKind.TURNS, PushKind.FRIENDS];
  await expect.poll(async () => (await devices())[0]?.kinds.toSorted()).toEqual(kinds);
  await player.inspect("push-settings");

  await player.putOutOfSight();
  const opened = await omar.open({ stages: 1 });
  // The server learns a moment later that the game is out of sight, and an invitation is pushed only once.
  await expect(async () => {
    await omar.friends.inviteFriend({ playerId: me.playerId });
    await page.waitForTimeout(1500);
    const [invitation] = (await me.inbox.listNotifications({})).notifications;
    if (!subscription.received.length)
      await me.friends.declineInvitation({ notificationId: invitation?.notificationId });
    expect(subscription.received).not.toEqual([]);
  }).toPass();
  const shown = await deliverAndTap(page, await pushed("lounge_invitation"));
  expect([shown.dir, shown.title + shown.body]).toEqual(["rtl", expect.stringContaining("Omar")]);
  await player.putOutOfSight(false);
  await player.button(lounge.join).click();
  await expect(player.text(lounge.waitForHost)).toBeVisible();

  const roomId = await omar.start(opened);
  const playing = omar.play(roomId);
  await player.turn();
  await player.putOutOfSight();
  await expect(async () => {
    await me.playOneCard(roomId);
    await page.waitForTimeout(500);
    expect(subscription.received.map((text) => JSON.parse(text).kind)).toContain("turn");
  }).toPass();
  expect(JSON.parse(await pushed("turn")).url).toBe(`/room/${roomId}`);
  expect(subscription.received.join()).not.toContain("match_starting");
  await player.putOutOfSight(false);
  await player.play();
  await Promise.all([me.play(roomId), playing]);

  await page.goto("/settings");
  await page.getByLabel("English").check();
  await expect.poll(async () => (await devices())[0]?.language).toBe("en");
  await page.getByRole("button", { name: account.signOut.en }).click();
  await page.getByRole("dialog").getByRole("button", { name: account.signOut.en }).click();
  await expect.poll(devices).toEqual([]);
  await expect.poll(() => page.evaluate(() => localStorage.getItem("key"))).toBeNull();
});

test("a subscription that its push service has ended is replaced when the player comes back", async ({ visit }) => {
  const me = await Friend.guest("سلمى");
  await me.befriend(await Friend.guest("Omar"));
  const [first, second] = [new Subscription(), new Subscription()];
  const devices = async () => (await staff().social.getPlayerSocial({ playerId: me.playerId })).pushDevices;
  const asked = async () => (await Friend.guest("Huda")).friends.sendFriendRequest({ playerId: me.playerId });
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE });
  const { page } = player;
  await page.addInitScript(lendPushService, [first.toJSON(), second.toJSON()]);
  await page.goto("/friends");
  await player.button(push.turnOn).click();
  await expect(player.text(push.turnedOn)).toBeVisible();

  first.expire();
  await player.putOutOfSight();
  await expect.poll(() => asked().then(devices)).toEqual([]);
  await player.putOutOfSight(false);
  await expect.poll(devices).toHaveLength(1);
  await player.putOutOfSight();
  await expect.poll(() => asked().then(() => second.received.join())).toContain("friend_request");
});

test("an iPhone is told to install first, and its guest to register before that", async ({ visit }) => {
  const me = await Friend.guest("سلمى");
  await me.befriend(await Friend.guest("Omar"));
  const player = await visit("ar", { as: me, viewport: SMALL_PHONE, touch: true });
  await player.page.addInitScript(() => {
    Object.assign(navigator, { standalone: false });
    Reflect.deleteProperty(window, "PushManager");
  });
  await player.page.goto("/friends");
  await expect(player.text(push.installFirst)).toBeVisible();
  await player.button(install.action).click();
  await expect(player.text(install.add)).toBeVisible();
  await player.inspect("install-iphone");
  await player.page.getByRole("dialog").getByRole("link").click();
  await expect(player.page).toHaveURL("/register?next=%2Ffriends");
});
