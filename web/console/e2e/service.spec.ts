import { createClient } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import { expect } from "@playwright/test";
import { Friend } from "../../e2e/friend";
import { staff } from "../../e2e/staff";
import { state } from "../../e2e/system";
import { refusalOf } from "../../src/api/refusal";
import { AnnouncementService } from "../../src/gen/taheet/accounts/v1/announcements_pb";
import { common } from "../../src/words/common";
import { purse } from "../../src/words/records";
import { calls } from "../words/calls";
import { acting, frame, lists } from "../words/frame";
import { filter } from "../words/moderation";
import { announcements, charts, queues, settings } from "../words/service";
import { test } from "./operator";

const reasonOf = (asking: Promise<unknown>) =>
  asking.then(
    () => "",
    (error) => refusalOf(error).reason,
  );
const bulletin = () =>
  createClient(AnnouncementService, createGrpcWebTransport({ baseUrl: state().url })).getAnnouncements({});

test("the charts show the stores' figures, and a service that is away spoils only its own", async ({ operate }) => {
  await (await Friend.guest("Rami")).economy.getWallet({});
  const held = (await staff().economy.getCoinChart({})).days.at(-1)?.heldByPlayers ?? 0n;
  expect(held).toBeGreaterThan(0);
  const admin = await operate("en");
  const coins = admin.panel(charts.held);
  await expect(coins.locator(".legend b")).toHaveText(held.toLocaleString("en"));
  await expect(admin.page.locator(".plot svg")).toHaveCount(8);
  await admin.inspect("overview");
  await admin.page.getByLabel("7 days").check();
  await admin.control(charts.asTable, coins).click();
  await expect(coins.locator("tbody tr")).toHaveCount(7);
  expect(await admin.csv(coins)).toMatch(new RegExp(`T00:00:00.000Z,${held}\r\n$`));

  await admin.page.route("**/taheet.economy.*/*", (route) => route.fulfill({ status: 503 }));
  await admin.control(frame.refresh).click();
  await expect(coins).toContainText("The server is down");
  await expect(admin.page.locator(".plot svg")).toHaveCount(6);
  await admin.page.unrouteAll();
  await admin.control(common.retry, coins).click();
  await expect(coins.locator("tbody tr")).toHaveCount(7);
});

test("each setting reaches players with no restart", { tag: "@long" }, async ({ operate }) => {
  const player = await Friend.guest("Samar");
  const admin = await operate("en", "/settings");
  await admin.act(settings.startMaintenance);
  await expect(admin.text(settings.maintenanceBanner)).toBeVisible();
  await expect.poll(async () => (await player.matchmaking.getStatus({})).maintenance).toBeDefined();
  await admin.inspect("settings");
  await admin.act(settings.endMaintenance);
  await expect.poll(async () => (await player.matchmaking.getStatus({})).maintenance).toBeUndefined();

  await admin.begin(settings.change, [[settings.versionOrNone, "new"]], admin.panel(settings.version));
  await admin.submit.click();
  await expect(admin.text(acting.notAccepted)).toContainText(settings.versionOrNone.en);
  await admin.fill([[settings.versionOrNone, "٠.١"]]);
  await admin.finish();
  await expect.poll(async () => (await bulletin()).minimumClientVersion).toBe("0.1");

  await admin.act(settings.change, [[common.coins, "321"]], admin.panel(purse.bonus));
  await expect.poll(async () => (await player.economy.getWallet({})).dailyBonus?.coins).toBe(321n);
  await admin.act(settings.change, [[settings.retentionDays, "400"]], admin.panel(settings.retention));
  expect((await staff().tables.getRetention({})).days).toBe(400);

  const offered = async () =>
    (await player.matchmaking.listQueues({})).queues.map(({ queueId, stake }) => `${queueId} ${stake}`);
  const defaults = await offered();
  await admin.act(queues.add, [
    [queues.id, "Eid"],
    [lists.stake, "77"],
  ]);
  await admin.act(lists.edit, [[lists.stake, "88"]], admin.row("eid"));
  await expect.poll(async () => (await offered()).sort()).toEqual([...defaults, "eid 88"].sort());
  await expect(admin.row("eid")).toContainText("88");
  await admin.act(lists.remove, [], admin.row("eid"));
  await expect.poll(offered).toEqual(defaults);
  await expect(admin.row("eid")).toHaveCount(0);
  await admin.act(queues.restore);
  expect((await staff().matchmaking.getQueues({})).replaced).toBe(false);

  const keyOf = (friend: Friend) => JSON.parse(friend.storage()[0]?.value ?? "").accessToken.split(".")[0];
  await admin.act(calls.RotateSigningKey);
  await expect.poll(async () => keyOf(await Friend.guest("Basma"))).not.toBe(keyOf(player));
});

test("an announcement and a filtered word take effect, and are taken back", { tag: "@long" }, async ({ operate }) => {
  const admin = await operate("ar", "/announcements");
  await admin.begin(calls.PutAnnouncement, [
    [announcements.arabic, "بطولة العيد\nالليلة"],
    [announcements.english, "Eid cup tonight"],
  ]);
  await admin.inspect("announce");
  await admin.finish();
  await admin.act(lists.edit, [[announcements.english, "Eid cup <b>tonight</b>"]]);
  await expect
    .poll(async () => (await bulletin()).announcements)
    .toMatchObject([{ arabic: "بطولة العيد الليلة", english: "Eid cup <b>tonight</b>" }]);
  await expect(admin.row("<b>tonight</b>")).toContainText(announcements.showing.ar);
  await admin.inspect("announcements");
  await admin.act(lists.remove);
  await expect.poll(async () => (await bulletin()).announcements).toEqual([]);

  await admin.open(filter.title);
  await admin.act(filter.add, [[filter.word, "zorblat"]]);
  expect(await reasonOf(Friend.guest("Z0rblat"))).toBe("NAME_NOT_ALLOWED");
  await admin.page.getByPlaceholder(filter.tryLabel.ar).fill("Z0rblat");
  await admin.page.keyboard.press("Enter");
  await expect(admin.text(filter.refused)).toContainText("zorblat");
  await admin.page.getByPlaceholder(filter.find.ar).fill("zorb");
  await admin.page.keyboard.press("Enter");
  await expect(admin.page.locator("tbody tr")).toHaveCount(1);
  await admin.inspect("filter");
  await admin.act(lists.remove);
  await expect(admin.text(filter.passes)).toBeVisible();
  expect(await reasonOf(Friend.guest("Z0rblat"))).toBe("");
});
