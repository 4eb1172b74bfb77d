import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import { expect } from "@playwright/test";
import { Friend, PASSWORD, playLounge } from "../../e2e/friend";
import { mailedLink } from "../../e2e/mail";
import { staff } from "../../e2e/staff";
import { dataFolder } from "../../e2e/system";
import { newId } from "../../src/api/id";
import { refusalOf } from "../../src/api/refusal";
import { Ground, SanctionKind } from "../../src/gen/taheet/accounts/v1/accounts_pb";
import { ReportOutcome } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { ReportKind } from "../../src/gen/taheet/accounts/v1/safety_pb";
import { Outcome } from "../../src/gen/taheet/game/v1/game_pb";
import { Choice, EvidenceSchema, Ground as FlagGround } from "../../src/gen/taheet/table/v1/fair_play_pb";
import { common } from "../../src/words/common";
import { grounds } from "../../src/words/conduct";
import { replay } from "../../src/words/replay";
import { calls } from "../words/calls";
import { acting, frame, lists } from "../words/frame";
import { flags, penalties, reportOutcomes, reports } from "../words/moderation";
import { players } from "../words/players";
import { rooms } from "../words/service";
import { log } from "../words/staff";
import { test } from "./operator";

const coinsOf = async (player: Friend) => Number((await player.economy.getWallet({})).wallet?.available);
const HOSTILE = "=1+<img src=x onerror=a>";

let host: Friend;
let partner: Friend;

test.beforeAll(async () => {
  [host, partner] = await Promise.all([Friend.registered(HOSTILE), Friend.registered("ليلى")]);
  await playLounge(host, [partner], { seats: 2, stages: 1, stake: 10n });
});

test("support finds a player, pays once whatever the network does, and exports text as text", async ({ operate }) => {
  const admin = await operate("en");
  const { page } = admin;
  await admin.search("onerror");
  await expect(admin.row(host.username).locator(".name")).toHaveText(HOSTILE);
  expect(await admin.csv()).toContain(`"'${HOSTILE}","`);
  await admin.inspect("search");
  await admin.row(host.username).getByRole("link").click();
  await expect(admin.row("ليلى")).toBeVisible();
  await admin.inspect("player");
  await admin.row("ليلى").getByRole("link", { name: lists.replay.en }).click();
  await expect(admin.text(replay.verified)).toBeVisible();
  await admin.inspect("replay");
  await admin.link(common.back).click();

  const before = await coinsOf(host);
  await admin.begin(calls.GrantCoins, [
    [common.coins, "1.5"],
    [acting.reason, '@SUM(1), "sorry"'],
  ]);
  await admin.submit.click();
  await expect(admin.dialog.getByRole("alert")).toContainText("Coins: enter a whole number");
  await admin.inspect("grant");
  await admin.fill([[common.coins, "١٬٢٠٠"]]);
  // The first answer is lost and the client sends again by itself; the second is garbled, and the operator does.
  let sent = 0;
  await page.route("**/GrantCoins", async (route) => {
    const response = await route.fetch();
    await (++sent === 1 ? route.abort() : route.fulfill(sent === 2 ? { status: 403 } : { response }));
  });
  await admin.submit.dblclick();
  await expect.poll(() => sent).toBeGreaterThanOrEqual(2);
  await expect(admin.dialog.locator('[aria-busy="true"]')).toHaveCount(0);
  if (sent === 2) await admin.finish();
  expect([sent, await coinsOf(host)]).toEqual([3, before + 1200]);

  await admin.begin(calls.TakeBackCoins, [[common.coins, "999,999"]]);
  await admin.submit.click();
  await expect(admin.text(acting.onlyAvailable)).toBeVisible();
  await admin.fill([[common.coins, "200"]]);
  await admin.finish();
  expect(await coinsOf(host)).toBe(before + 1000);

  const { economy } = staff();
  for (let n = 0; n < 25; n++)
    await economy.grantCoins({ grantId: newId(), playerId: host.playerId, coins: 1n, reason: "a coin" });
  await admin.tab(players.ledger);
  await expect(admin.row("a coin")).toHaveCount(25);
  expect(await admin.csv()).toContain(`"'@SUM(1), ""sorry""",1200,`);
  await admin.control(common.more).click();
  await expect(admin.row("sorry")).toContainText("+1,200");

  await admin.act(players.takeOff);
  expect((await host.ranking.getProfile({})).takenOffBoard).toBe(true);
  await admin.act(players.letBack);
  expect((await host.ranking.getProfile({})).takenOffBoard).toBe(false);
  await admin.tab(players.ratings);
  await expect(admin.text(players.noRatings)).toBeVisible();
  await admin.tab(players.devices);
  await expect(admin.panel(players.devices).locator("tbody tr")).toHaveCount(1);
  await admin.tab(log.title);
  await admin.panel(log.actions).getByRole("combobox").selectOption({ label: calls.TakeBackCoins.en });
  await expect(admin.page.locator("tbody tr")).toHaveText([/Done/, /Refused: .NOT_ENOUGH_COINS/]);
});

test("a player is found by each of their handles, exported, and erased only after their code is typed", {
  tag: "@long",
}, async ({ operate }) => {
  const player = await Friend.registered("Widad");
  const code = (await player.accounts.getMe({})).account?.playerCode ?? "";
  await player.recovery.setEmail({ email: "widad@example.org", password: PASSWORD });
  await player.recovery.verifyEmail({ token: (await mailedLink("widad@example.org", "verify")).split("#token=")[1] });
  const admin = await operate("en");
  for (const handle of [player.playerId, player.username, "Widad@example.org", code.toLowerCase()]) {
    await admin.search(handle);
    await expect(admin.page.getByRole("region", { name: handle }).locator("tbody tr")).toContainText([code]);
  }
  await admin.row("Widad").getByRole("link").click();
  expect(await admin.saved(() => admin.act(calls.ExportPlayer))).toContain(player.username);
  await admin.begin(calls.ErasePlayer, [[players.typeCode, "AAAAA-AAAAA"]]);
  await admin.submit.click();
  await expect(admin.text(players.wrongCode)).toBeVisible();
  await admin.fill([[players.typeCode, code.toLowerCase()]]);
  await admin.finish();
  await expect(admin.panel(players.account)).toContainText(players.erased.en);
  await expect(player.accounts.getMe({})).rejects.toThrow();
  await admin.search("Widad");
  await expect(admin.text(players.nobody)).toBeVisible();
});

test("a moderator on a phone follows a report to each sanction, and lifts a ban", async ({ operate }) => {
  const rude = await Friend.guest("<b>مشاغب</b>");
  const { playerId } = rude;
  await partner.safety.report({ kind: ReportKind.NAME, playerId, comment: "اسمه <i>مزعج</i>" });
  await host.safety.report({ kind: ReportKind.PLAYER, playerId, ground: Ground.HARASSMENT });
  const admin = await operate("ar");
  await admin.open(reports.title);
  await expect(admin.row("<b>مشاغب</b>")).toBeVisible();
  await admin.inspect("reports");
  await admin.link(lists.review).click();
  await expect(admin.row("اسمه <i>مزعج</i>")).toContainText("ليلى");

  await admin.act(penalties.warn, [[acting.reason, "آخر تنبيه"]]);
  await admin.act(penalties.mute, [
    [penalties.howLong, penalties.hours],
    [penalties.howMany, "٣"],
  ]);
  const [warning, mute] = (await rude.accounts.getMe({})).sanctions;
  expect([warning?.kind, warning?.reason, mute?.kind]).toEqual([SanctionKind.WARNING, "آخر تنبيه", SanctionKind.MUTE]);
  expect(Number(mute?.untilMs) - Number(mute?.givenAtMs)).toBe(3 * 3_600_000);
  const signIn = () => Friend.resume(rude.storage()[0]?.value ?? "");
  const banners = admin.panel(players.account).locator(".banner.red");
  await expect(banners).toHaveCount(1);
  await admin.act(penalties.rename);
  expect((await (await signIn()).accounts.getMe({})).account?.displayName).not.toContain("مشاغب");
  await expect(admin.text(players.formerNames)).toBeVisible();

  await admin.begin(penalties.ban, [
    [penalties.ground, grounds[Ground.HARASSMENT]],
    [penalties.howLong, penalties.forGood],
    [acting.reason, "مضايقة متكررة"],
  ]);
  await admin.inspect("ban");
  await admin.finish();
  expect(await signIn().catch(refusalOf)).toMatchObject({
    reason: "PLAYER_BANNED",
    metadata: { until_ms: "0", ground: "HARASSMENT", reason: "مضايقة متكررة" },
  });
  await expect(banners).toHaveCount(2);
  await admin.act(reports.uphold);
  await expect(admin.control(reports.uphold)).toHaveCount(0);
  await admin.inspect("player-banned");
  await admin.open(reports.title);
  await expect(admin.text(reports.queueEmpty)).toBeVisible();

  await admin.open(penalties.title);
  await expect(admin.row("مضايقة متكررة")).toBeVisible();
  await admin.inspect("sanctions");
  await admin.act(penalties.lift, [], admin.row("مضايقة متكررة"));
  await signIn();
});

test("a report is dismissed, a rating's history is shown, and a ban lasts as many days as were typed", {
  tag: "@long",
}, async ({ operate }) => {
  const [player, ...rivals] = await Promise.all([Friend.guest("Maha"), ...["Ali", "Badr", "Dima"].map(Friend.guest)]);
  const { playerId } = player;
  await Promise.all([player, ...rivals].map(async (each) => each.play(await each.queue("quick"))));
  await expect.poll(async () => (await player.ranking.getProfile({})).rating?.stages).toBe(1);
  const rating = (await player.ranking.getProfile({})).rating?.value ?? 0;
  await partner.safety.report({ kind: ReportKind.PLAYER, playerId, ground: Ground.CHEATING, comment: "=2+2" });
  const admin = await operate("en", `/players/${playerId}?tab=reports`);
  await admin.act(reports.dismiss);
  await expect(admin.row("=2+2")).toContainText(reportOutcomes[ReportOutcome.DISMISSED].en);
  expect(await admin.csv()).toContain(`"'=2+2"`);
  expect((await staff().moderation.listReports({ playerId })).reports).toMatchObject([
    { outcome: ReportOutcome.DISMISSED },
  ]);

  await admin.tab(players.ratings);
  await expect(admin.panel(players.ratings).locator("tbody tr")).toContainText([
    Math.round(rating).toLocaleString("en"),
  ]);
  await admin.act(penalties.ban, [[penalties.howMany, "7"]]);
  const { metadata } = await Friend.resume(player.storage()[0]?.value ?? "").then(
    () => refusalOf(undefined),
    refusalOf,
  );
  expect((Number(metadata.until_ms) - Date.now()) / 86_400_000).toBeCloseTo(7, 1);
});

/** The detector needs more matches than this suite has time for, so the flag is put in its store. */
function raiseFlag(): void {
  const pair = [host.playerId, partner.playerId].sort();
  const habits = [
    { choice: Choice.DISCARD, chances: 40, spared: 36, sparedExpected: 9.5, chancesWithOthers: 200, sparedOthers: 44 },
  ];
  const evidence = create(EvidenceSchema, {
    sharedMatches: 12,
    grounds: [FlagGround.SPARING],
    conduct: pair.map((playerId) => ({ playerId, stages: 12, stagesLost: 6, stagesLostExpected: 6, habits })),
  });
  const program = `
import sqlite3, sys
path, flag, first, second, now, evidence = sys.argv[1:]
with sqlite3.connect(path, timeout=30) as db:
    db.execute(
        "INSERT INTO flags (flag_id, first_id, second_id, state, raised_at_ms, evidence, evidence_until_ms)"
        " VALUES (?, ?, ?, 'open', ?, ?, ?)", (flag, first, second, now, bytes.fromhex(evidence), now))`;
  const hex = Buffer.from(toBinary(EvidenceSchema, evidence)).toString("hex");
  execFileSync("../.venv/bin/python", [
    "-c",
    program,
    join(dataFolder(), "table.db"),
    newId(),
    ...pair,
    String(Date.now()),
    hex,
  ]);
}

test("a flag shows the pair and its evidence, opens a replay at a sparing move, and is decided", {
  tag: "@long",
}, async ({ operate }) => {
  raiseFlag();
  const admin = await operate("en", "/flags");
  await expect(admin.row("ليلى")).toContainText(HOSTILE);
  await admin.inspect("flags");
  await admin.link(lists.review).click();
  await expect(admin.page.locator(".habit").first()).toContainText(/90%.*36 of 40.*22%/);
  await admin.text(flags.showMoves).click();
  await admin.inspect("flag");
  const move = admin.page.locator(".move").first();
  const card = await move.locator(".card-chip").first().innerHTML();
  await move.click();
  await admin.button(replay.next).click();
  expect(await admin.page.locator(".caption .card-chip").first().innerHTML()).toBe(card);
  await admin.link(common.back).click();
  await admin.act(flags.confirm, [[acting.reason, "they take turns to lose"]]);
  await expect(admin.panel(flags.pair)).toContainText(/Confirmed.*they take turns to lose/);
  await admin.act(flags.dismiss);
  await admin.open(flags.title);
  await expect(admin.text(flags.none)).toBeVisible();
});

test("voiding a live room ends its match and refunds its stakes", async ({ operate }) => {
  const [first, second] = await Promise.all([Friend.registered("سالم"), Friend.registered("Dana")]);
  const before = await coinsOf(first);
  const lounge = await first.open({ name: "<u>سهرة</u>", seats: 2, stages: 1, stake: 50n });
  await second.join(lounge);
  const roomId = await first.start(lounge);
  const ending = first.play(roomId);
  // Otherwise the deal would wait, and its first card could meet the void.
  await second.opens(roomId);
  expect(await coinsOf(first)).toBe(before - 50);
  const admin = await operate("ar", "/rooms");
  await expect(admin.row("<u>سهرة</u>")).toContainText("Dana");
  await admin.inspect("rooms");
  await admin.act(calls.VoidRoom, [], admin.row("Dana"));
  expect((await ending).outcome).toBe(Outcome.VOIDED);
  await expect.poll(() => coinsOf(first)).toBe(before);
  // A slow worker leaves the void pending, and the console reads again only when it is asked to.
  await expect(async () => {
    if (await admin.text(rooms.voiding).isVisible()) await admin.control(frame.refresh).click();
    await expect(admin.text(rooms.none)).toBeVisible({ timeout: 3000 });
  }).toPass();
});
