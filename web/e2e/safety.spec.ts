import { expect } from "@playwright/test";
import { Ground } from "../src/gen/taheet/accounts/v1/accounts_pb";
import { WordKind } from "../src/gen/taheet/accounts/v1/moderation_pb";
import { ReportKind } from "../src/gen/taheet/accounts/v1/safety_pb";
import { Phrase } from "../src/gen/taheet/table/v1/room_pb";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { grounds, playerCode, safety } from "../src/words/conduct";
import { friends } from "../src/words/friends";
import { concerns, lounge } from "../src/words/lobby";
import { profile } from "../src/words/records";
import { results, sayings, table } from "../src/words/table";
import { Friend } from "./friend";
import { staff } from "./staff";
import { DESKTOP, test, type Visitor } from "./visitor";

const reportsOn = async ({ playerId }: Friend) => (await staff().moderation.listReports({ playerId })).reports;

async function sendReport(player: Visitor, ground: Ground): Promise<void> {
  await player.field(grounds[ground]).check();
  await player.button(safety.send).click();
  // The thanks for an earlier report may still be showing.
  await expect(player.button(safety.send)).toBeHidden();
  await expect(player.text(safety.reported)).toBeVisible();
}

test("a player mutes, reports and blocks from a table, its result and its replay, and undoes it", async ({ visit }) => {
  const [host, me] = await Promise.all([Friend.guest("<b>Omar</b>"), Friend.guest("سلمى")]);
  const open = await host.open({ name: "مجلس الليل", seats: 2 });
  await me.join(open);
  const roomId = await host.start(open);
  const player = await visit("ar", { as: me });
  const { page } = player;
  const row = (words: { ar: string }) => page.getByRole("dialog").getByText(words.ar, { exact: true }).first();
  await page.goto(`/room/${roomId}`);

  await page.locator(".seat:not(.me) .face").click();
  await row(safety.mute).click();
  await expect(row(safety.unmute)).toBeVisible();
  await player.inspect("safety-player");
  await expect(() => host.tables.say({ roomId, phrase: Phrase.OOPS })).toPass();
  await row(safety.unmute).click();
  await expect(row(safety.mute)).toBeVisible();
  await expect(async () => {
    await host.tables.say({ roomId, phrase: Phrase.THANKS });
    await expect(page.locator('[role="log"]')).toContainText(sayings[Phrase.THANKS].ar, { timeout: 3000 });
  }).toPass();
  await expect(page.locator('[role="log"]')).not.toContainText(sayings[Phrase.OOPS].ar);
  await player.button(common.close).click();

  await player.button(table.menu).click();
  await player.button(safety.open).click();
  await player.inspect("safety-choose");
  await player.button(safety.theTitle).click();
  await sendReport(player, Ground.OFFENSIVE_NAME);

  // A report that is being written outlasts the match.
  await page.locator(".seat:not(.me) .face").click();
  await row(safety.report).click();
  await player.field(safety.comment).fill("يترك الوقت ينفد <i>عمدًا</i>");
  await player.inspect("safety-report");
  await Promise.all([host.play(roomId), me.play(roomId)]);
  await expect(player.results).toBeVisible({ timeout: 240_000 });
  await sendReport(player, Ground.STALLING);
  await player.button(common.close).click();
  await player.pressInSight(player.button(safety.open));
  await row(safety.block).click();
  await expect(row(safety.unblock)).toBeVisible();
  await player.button(common.close).click();
  await player.link(results.replay).click();
  await player.button(safety.open).click();
  await row(safety.report).click();
  await sendReport(player, Ground.IMPERSONATION);
  expect(await reportsOn(host)).toMatchObject([
    { kind: ReportKind.NAME, ground: Ground.IMPERSONATION, text: "<b>Omar</b>", roomId },
    { kind: ReportKind.PLAYER, ground: Ground.STALLING, comment: "يترك الوقت ينفد <i>عمدًا</i>", roomId },
    { kind: ReportKind.TITLE, text: "مجلس الليل", reporterId: me.playerId },
  ]);

  const mine = await me.open();
  await expect(host.join(mine)).rejects.toThrow("not_found");
  await page.goto("/settings");
  await expect(player.link(concerns.inLounge)).toBeVisible();
  await player.link(safety.list).click();
  await expect(page.locator(".avoided .name")).toHaveText("<b>Omar</b>");
  await player.inspect("safety-list");
  await player.button(safety.unblock).click();
  await expect(player.text(safety.nobody)).toBeVisible();
  await expect(() => host.join(mine)).toPass();
});

test("codes lead friends to profiles, where names are reported, and the filter says why it refuses", {
  tag: "@long",
}, async ({ visit }) => {
  const [me, other] = await Promise.all([Friend.guest("سلمى"), Friend.guest("Huda")]);
  const codeOf = async (friend: Friend) => (await friend.accounts.getMe({})).account?.playerCode ?? "";
  await staff().filter.setFilterWord({ word: { word: "زعبوط", kind: WordKind.OFFENSIVE }, reason: "A test" });
  const player = await visit("ar", { as: me });
  const { page } = player;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("/profile");
  await player.button(playerCode.copy).click();
  await expect(player.text(playerCode.copied)).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(await codeOf(me));
  await player.field(playerCode.friends).fill("سلمى");
  await player.button(playerCode.find).click();
  await expect(player.refusal("PLAYER_CODE_INVALID")).toBeVisible();
  await player.inspect("profile-code");
  await player.field(playerCode.friends).fill(`\u200f${(await codeOf(other)).toLowerCase()} `);
  await player.button(playerCode.find).click();
  await expect(page.locator(".portrait")).toContainText("Huda");
  await player.button(safety.open).click();
  await player.button(safety.reportMeans).click();
  await sendReport(player, Ground.OFFENSIVE_NAME);
  await player.button(common.close).click();

  const listed = await other.open({ name: "اشترِ كوينز", listed: true });
  await page.goto(`/lounge/${listed.loungeId}`);
  await player.button(safety.open).click();
  await player.button(safety.theTitle).click();
  await sendReport(player, Ground.SPAM);
  expect(await reportsOn(other)).toMatchObject([
    { kind: ReportKind.TITLE, ground: Ground.SPAM, text: "اشترِ كوينز" },
    { kind: ReportKind.NAME, text: "Huda" },
  ]);
  await other.lounges.leaveLounge({ loungeId: listed.loungeId });

  await player.link(lounge.create).click();
  for (const [name, title, reason] of [
    ["Admin", "", "NAME_RESERVED"],
    ["زعـبوط", "", "NAME_NOT_ALLOWED"],
    ["سلمى", "مجلس زعبوط", "TITLE_NOT_ALLOWED"],
  ] as const) {
    await player.field(account.name).fill(name);
    await player.field(lounge.name).fill(title);
    await player.button(lounge.create).click();
    await expect(player.refusal(reason)).toBeVisible();
  }
  await player.field(lounge.name).fill("");
  await player.button(lounge.create).click();
  await expect(player.button(lounge.start)).toBeVisible();
});

test("a mute that release 0.1.0 kept in the browser moves to the account", async ({ visit }) => {
  const [me, other] = await Promise.all([Friend.guest("Omar"), Friend.guest("Huda")]);
  const player = await visit("en", { as: me, viewport: DESKTOP });
  const { page } = player;
  await page.goto("/licences.txt");
  await page.evaluate(
    (ids) => localStorage.setItem("taheet.muted", JSON.stringify(ids)),
    [me.playerId, other.playerId],
  );
  await page.goto("/blocked");
  await expect(page.locator(".avoided .name")).toHaveText(["Huda"]);
  await page.getByRole("link", { name: "Huda" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(profile.title.en);
  await expect(player.button(friends.add)).toBeVisible();
  await player.button(safety.open).click();
  await player.button(safety.unmute).click();
  await expect(player.text(safety.muteMeans)).toBeVisible();
  await page.goto("/blocked");
  await expect(player.text(safety.nobody)).toBeVisible();
});
