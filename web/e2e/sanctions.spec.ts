import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { newId } from "../src/api/id";
import { Ground, SanctionKind } from "../src/gen/taheet/accounts/v1/accounts_pb";
import { Cause } from "../src/gen/taheet/economy/v1/economy_pb";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { grounds, privacy, sanctions } from "../src/words/conduct";
import { home, lounge } from "../src/words/lobby";
import { board, causes, profile } from "../src/words/records";
import { replay } from "../src/words/replay";
import { results, table } from "../src/words/table";
import { Friend, PASSWORD } from "./friend";
import { staff } from "./staff";
import { DESKTOP, test, type Visitor } from "./visitor";

const REASON = "تكرار <b>الإساءة</b> إلى اللاعبين";
const YEAR_MS = 365n * 86_400_000n;

async function sanction({ playerId }: Friend, kind: SanctionKind, ground: Ground, durationMs = 0n) {
  const { record } = await staff().moderation.giveSanction({ playerId, kind, ground, durationMs, reason: REASON });
  const { sanctionId = "", untilMs = 0n } = record?.sanction ?? {};
  return {
    endYear: String(new Date(Number(untilMs)).getFullYear()),
    lift: () => staff().moderation.liftSanction({ playerId, sanctionId, reason: "A test" }),
  };
}

async function downloaded(player: Visitor): Promise<string> {
  const [file] = await Promise.all([player.page.waitForEvent("download"), player.button(privacy.download).click()]);
  return JSON.stringify(JSON.parse(readFileSync(await file.path(), "utf8")));
}

test("a warning, a forced rename and a mute each say why, and leave a way on", async ({ visit }) => {
  const [me, other] = await Promise.all([Friend.guest("سلمى"), Friend.guest("Omar")]);
  const open = await other.open({ seats: 2 });
  await me.join(open);
  const player = await visit("ar", { as: me });
  const { page } = player;
  const dialog = page.getByRole("dialog");
  await page.goto("/profile");
  await expect(page.locator(".portrait")).toContainText("سلمى");

  await sanction(me, SanctionKind.WARNING, Ground.STALLING);
  await expect(dialog).toContainText(grounds[Ground.STALLING].ar);
  await expect(dialog).toContainText(REASON);
  await player.inspect("warning");
  await player.button(sanctions.understood).click();
  await expect(dialog).toBeHidden();
  expect((await me.accounts.getMe({})).sanctions).toEqual([]);

  await sanction(me, SanctionKind.RENAME, Ground.OFFENSIVE_NAME);
  await expect(dialog).toContainText(grounds[Ground.OFFENSIVE_NAME].ar);
  await expect(page.locator(".portrait")).not.toContainText("سلمى");
  await player.field(account.name).fill("سلمى");
  await player.button(common.save).click();
  await expect(player.refusal("NAME_NOT_ALLOWED")).toBeVisible();
  await player.inspect("renamed");
  await player.field(account.name).fill("ليلى");
  await player.button(common.save).click();
  await expect(dialog).toBeHidden();
  await expect(page.locator(".portrait")).toContainText("ليلى");

  const roomId = await other.start(open);
  await other.opens(roomId);
  await expect(player.hand.first()).toBeVisible();
  const mute = await sanction(me, SanctionKind.MUTE, Ground.HARASSMENT, YEAR_MS);
  await expect(page.locator(".toast")).toHaveText(sanctions.muted.ar);
  await player.button(table.talk).click();
  await expect(dialog).toContainText(mute.endYear);
  await player.inspect("muted");
  await player.button(common.close).click();

  await staff().tables.voidRoom({ roomId, reason: "A test" });
  await expect(player.text(results.voidedByStaff)).toBeVisible();
  await player.button(sanctions.understood).click();
  await expect(dialog).toBeHidden();
  await player.inspect("voided");
  await player.link(common.home).click();
  await player.link(profile.title).click();
  await expect(page.locator(".grounds")).toContainText(grounds[Ground.HARASSMENT].ar);
  await page.goto(`/replay/${roomId}`);
  await expect(player.refusal("MATCH_VOIDED")).toBeVisible();
  await player.link(replay.others).click();
  await expect(page).toHaveURL("/matches");

  await page.goto("/lounges/new");
  await player.field(lounge.name).fill("مجلسنا");
  await player.button(lounge.create).click();
  await expect(player.refusal("TITLE_WHILE_MUTED")).toBeVisible();
  await mute.lift();
  await player.button(lounge.create).click();
  await expect(player.button(lounge.start)).toBeVisible();
});

test("a banned guest is told why and until when, gets their data, and is the same player afterwards", {
  tag: "@long",
}, async ({ visit }) => {
  const me = await Friend.guest("سلمى");
  await me.economy.claimDailyBonus({});
  const code = (await me.accounts.getMe({})).account?.playerCode ?? "";
  const player = await visit("ar", { as: me });
  const { page } = player;
  await page.goto("/wallet");
  await expect(page.locator(".balance b")).toHaveText("1,200");

  const ban = await sanction(me, SanctionKind.BAN, Ground.CHEATING, YEAR_MS);
  await expect(player.text(sanctions.banned)).toBeVisible();
  await page.reload();
  for (const part of [grounds[Ground.CHEATING].ar, REASON, ban.endYear, code]) {
    await expect(page.getByRole("main")).toContainText(part);
  }
  await player.inspect("banned");
  expect(await downloaded(player)).toContain(me.playerId);
  await player.button(sanctions.checkAgain).click();
  await expect(player.text(sanctions.stillBanned)).toBeVisible();
  await ban.lift();
  await page.reload();
  await expect(page.locator(".balance b")).toHaveText("1,200");

  await staff().economy.takeBackCoins({ playerId: me.playerId, takeId: newId(), coins: 300n, reason: REASON });
  const taken = page.locator(".row", { hasText: causes[Cause.TAKEN_BACK].ar });
  await expect(taken).toContainText(REASON);
  await expect(taken).toContainText("−300");
  await player.inspect("wallet-taken-back");
  await staff().ranking.setOffBoard({ playerId: me.playerId, offBoard: true, reason: "A test" });
  await player.link(board.title).click();
  await expect(player.text(board.takenOff)).toBeVisible();

  await player.link(account.settings).click();
  await player.button(privacy.download).click();
  expect(await downloaded(player)).toContain(REASON);
});

test("a player who is banned for good can delete their account, on their own device or another", {
  tag: "@long",
}, async ({ visit }) => {
  const [first, second] = await Promise.all([Friend.registered("Omar"), Friend.registered("Huda")]);
  const player = await visit("en", { as: first, viewport: DESKTOP });
  const { page } = player;
  for (const each of [first, second]) await sanction(each, SanctionKind.BAN, Ground.SPAM);
  const signIn = async ({ username }: Friend) => {
    await page.goto("/sign-in");
    await player.field(account.username).fill(username);
    await player.field(account.password).fill(PASSWORD);
    await player.button(account.signIn).click();
  };
  const erase = async (confirm: () => Promise<void>) => {
    await expect(player.text(sanctions.forGood)).toBeVisible();
    await player.button(account.remove).click();
    await confirm();
    await page.getByRole("dialog").locator('[type="submit"]').click();
    await expect(player.text(account.removed)).toBeVisible();
    await expect(player.text(home.playNowNote)).toBeVisible();
  };

  await page.goto("/");
  await erase(() => player.field(account.password).fill(PASSWORD));
  await signIn(second);
  expect(await downloaded(player)).toContain(second.username);
  await player.inspect("banned-at-sign-in");
  await erase(() => player.field(account.understood).check());
  for (const each of [first, second]) {
    await signIn(each);
    await expect(player.refusal("WRONG_CREDENTIALS")).toBeVisible();
  }
});
