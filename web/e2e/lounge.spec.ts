import { expect } from "@playwright/test";
import { BotLevel } from "../src/gen/taheet/game/v1/game_pb";
import { account } from "../src/words/account";
import { common, levels } from "../src/words/common";
import { concerns, home, lounge, rematch, waysOn } from "../src/words/lobby";
import { table } from "../src/words/table";
import { Friend, PASSWORD, playLounge } from "./friend";
import { SCREEN_SIZES, test, type Visitor } from "./visitor";

const HTML_NAME = "<img src=x onerror=a()>";
const HTML_LOUNGE = "<script>alert(1)</script><i>مجلس</i>";

const linkTo = ({ code }: { code: string }) => `/lounge/${code.replace(" ", "")}`;
const members = ({ page }: Visitor) => page.locator(".members .name");

for (const [language, viewport] of SCREEN_SIZES) {
  test(`a row of the public list leads to a seat, or to the match as a spectator (${language})`, async ({ visit }) => {
    const [host, busyHost, rival] = await Promise.all([Friend.guest(HTML_NAME), Friend.guest("ب"), Friend.guest("ج")]);
    const open = await host.open({ name: HTML_LOUNGE, listed: true });
    const playing = await busyHost.open({ name: `Final ${language}`, listed: true, spectatorsAllowed: true });
    await rival.join(playing);
    await busyHost.start(playing);
    const player = await visit(language, { viewport });
    const { page } = player;

    await page.goto("/");
    await player.link(lounge.title).click();
    await page.getByRole("link", { name: `Final ${language}` }).click();
    await player.link(lounge.watch).click();
    await expect(player.text(table.watching)).toBeVisible();
    await expect(player.hand).toHaveCount(0);

    await page.goto("/lounges");
    await player.inspect("lounges");
    await page.getByRole("link", { name: HTML_LOUNGE }).click();
    await player.field(account.name).fill("\u200fليلى Q8\u200e");
    await player.inspect("invitation");
    await player.button(lounge.join).click();
    await expect(player.text(lounge.waitForHost)).toBeVisible();
    await expect(members(player)).toHaveText([HTML_NAME, "ليلى Q8"]);
    await expect(page).toHaveURL(linkTo(open));
    await expect(page.locator("#app :is(img, script, i)")).toHaveCount(0);

    await player.button(lounge.leave).click();
    await expect(player.link(lounge.create)).toBeVisible();
    await host.lounges.leaveLounge({ loungeId: open.loungeId });
    await player.button(lounge.refresh).click();
    await expect(page.getByRole("link", { name: HTML_LOUNGE })).toHaveCount(0);
  });
}

test("a code opens its Lounge however it is typed or pasted, and the invitation stays current", async ({ visit }) => {
  const [host, other] = await Promise.all([Friend.guest("Noor"), Friend.guest("Noor")]);
  const open = await host.open({ seats: 2 });
  const player = await visit("ar");
  const { page } = player;
  await page.goto("/lounges");
  const arabic = open.code.toLowerCase().replace(/\d/g, (digit) => "٠١٢٣٤٥٦٧٨٩".charAt(Number(digit)));
  for (const typed of [`\u200f${arabic} `, `\u202a${new URL(linkTo(open), page.url())}?from=chat\u202c`]) {
    await player.field(lounge.codeOrLink).fill(typed);
    await player.button(lounge.join).click();
    await expect(members(player)).toHaveText(["Noor"]);
    await player.link(common.back).click();
    await expect(player.field(lounge.codeOrLink)).toHaveValue(typed);
  }

  await page.goForward();
  await other.join(open);
  await expect(members(player)).toHaveText(["Noor", "Noor (2)"]);
  await expect(player.refusal("LOUNGE_FULL")).toBeVisible();
  await other.accounts.rename({ displayName: "Huda" });
  await expect(members(player)).toHaveText(["Noor", "Huda"]);
  await host.start(open);
  await expect(player.text(lounge.noSpectators)).toBeVisible();
  await player.inspect("invitation-shut");
  await player.link(lounge.others).click();
  await player.field(lounge.codeOrLink).fill("ZZZZ 9999");
  await player.button(lounge.join).click();
  await expect(player.refusal("LOUNGE_NOT_FOUND")).toBeVisible();
});

test("a host's double tap removes one member, a removal changes the code, and bots keep their names", {
  tag: "@long",
}, async ({ visit }) => {
  const [first, second] = await Promise.all([Friend.guest("سلمى"), Friend.guest("Omar")]);
  const host = await visit("ar", { touch: true });
  const { page } = host;
  await page.goto("/lounges");
  await host.link(lounge.create).click();
  await host.field(lounge.name).fill("م".repeat(41));
  await page
    .getByRole("button", { name: host.says(common.greater) })
    .first()
    .click({ clickCount: 3 });
  await host.inspect("lounge-new");
  await host.button(lounge.create).click();
  await expect(page.getByRole("alert").filter({ hasText: "40" })).toBeVisible();
  await host.field(lounge.name).fill("\u200fمجلسنا");
  await host.button(lounge.create).click();
  const code = await page.locator(".code").innerText();
  for (const friend of [first, second]) await friend.lounges.joinLounge({ code });
  for (const count of [4, 5, 6]) {
    await host.button(levels[BotLevel.EASY]).click();
    await expect(members(host)).toHaveCount(count);
  }
  const bots = (await members(host).allInnerTexts()).slice(-2);
  await host.inspect("lounge-host");
  const removed = await visit("en", { as: first });
  await removed.page.goto(page.url());
  await expect(removed.text(lounge.waitForHost)).toBeVisible();

  const crosses = page.getByRole("button", { name: host.says(lounge.remove) });
  await crosses.nth(2).scrollIntoViewIfNeeded();
  const box = await crosses.nth(2).boundingBox();
  await crosses.nth(2).click();
  await expect(members(host)).toHaveCount(5);
  // The second click of the pair, once the next member's cross has moved under it.
  await page.mouse.move((box?.x ?? 0) + 21, (box?.y ?? 0) + 21);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await crosses.first().dblclick();
  await host.inspect("lounge-remove");
  await page.getByRole("dialog").getByRole("button", { name: lounge.confirmRemoval.ar }).click();
  await expect(host.text(lounge.newCode)).toBeVisible();
  await expect(members(host)).toHaveCount(4);
  const newCode = await page.locator(".code").innerText();
  expect(newCode).not.toBe(code);
  await expect(page).toHaveURL(linkTo({ code: newCode }));
  await host.inspect("lounge-new-code");
  await expect(removed.refusal("REMOVED_BY_HOST")).toBeVisible();
  await removed.link(lounge.create).click();
  await expect(removed.field(lounge.name)).toBeVisible();

  await host.link(home.play).click();
  await host.link(lounge.title).click();
  await expect(host.text(lounge.private)).toBeVisible();
  await host.inspect("lounges-own");
  await page.getByRole("link", { name: "مجلسنا" }).click();
  await expect(members(host)).toContainText(["Omar", ...bots]);
  await host.pressInSight(host.button(lounge.start));
  for (const bot of bots) await expect(page.locator(".seat .name", { hasText: bot })).toBeVisible();
});

test("a guest at a staked Lounge registers, joins, accepts a new stake and is fetched when it starts", async ({
  visit,
}) => {
  const host = await Friend.registered("Omar");
  const open = await host.open({ stake: 100n, seats: 13 });
  const { loungeId } = open;
  const player = await visit("ar");
  const { page } = player;
  await page.goto(linkTo(open));
  await expect(player.refusal("ACCOUNT_REQUIRED")).toBeVisible();
  await player.inspect("invitation-guest");
  await player.pressInSight(player.link(waysOn.register));
  await player.field(account.username).fill(`u${loungeId.slice(0, 10)}`);
  await player.field(account.newPassword).fill(PASSWORD);
  await player.button(account.register).click();
  await player.button(lounge.joinFor).click();
  await expect(player.text(lounge.waitForHost)).toBeVisible();

  await player.link(home.play).click();
  await expect(player.link(concerns.inLounge)).toContainText(/غرفة \W?Omar/);
  await host.lounges.updateLounge({ loungeId, settings: { stake: 500n, seats: 13 } });
  await host.lounges.acceptStake({ loungeId, stake: 500n, stages: 1 });
  await player.link(concerns.stakeWaits).click();
  await player.inspect("lounge-stake");
  await player.pressInSight(player.button(lounge.acceptStake));
  await expect(player.text(lounge.waitForHost)).toBeVisible();

  await page.locator('a[href="/wallet"]').click();
  await player.inspect("wallet-in-lounge");
  const roomId = await host.start(open);
  await expect(page).toHaveURL(`/room/${roomId}`);
  await host.opens(roomId);
  await expect(player.hand).toHaveCount(26);
  await page.goBack();
  await expect(page.locator('.top a[href="/wallet"]')).toContainText("500");
  await expect(player.link(home.inMatch).or(player.link(concerns.yourTurn))).toBeVisible();
});

test("a player who looks away from their table is told of their turn", async ({ visit }) => {
  // Whoever lacks the ace of spades moves second, so their turn begins only when the other has played.
  const pair = await Promise.all([Friend.guest("Omar"), Friend.guest("سلمى")]);
  const open = await pair[0].open();
  await pair[1].join(open);
  const roomId = await pair[0].start(open);
  const [firstOpens] = await Promise.all(pair.map((each) => each.opens(roomId)));
  const [opener, second] = firstOpens ? pair : [pair[1], pair[0]];
  const player = await visit("ar", { as: second });
  await player.page.goto("/leaderboard");
  await expect(player.link(home.inMatch)).toBeVisible();
  const played = opener.play(roomId);
  await expect(player.link(concerns.yourTurn)).toBeVisible();
  await player.inspect("your-turn");
  await player.pressInSight(player.link(concerns.yourTurn));
  await expect(player.legal.first()).toBeVisible();
  await Promise.all([played, second.play(roomId)]);
});

test("a rematch is offered live, and can be withdrawn, accepted and declined", async ({ visit }) => {
  const [host, me, third] = await Promise.all([Friend.guest("Omar"), Friend.guest("سلمى"), Friend.guest("Huda")]);
  const played = await playLounge(host, [me, third]);
  const { loungeId } = played.lounge;
  const player = await visit("ar", { as: me });
  const { page } = player;
  await page.goto(`/room/${played.result.roomId}`);
  await expect(player.button(rematch.offer)).toBeVisible();

  await host.lounges.rematch({ loungeId });
  await expect(player.text(rematch.offeredBy)).toContainText("Omar");
  await player.inspect("rematch-offered");
  await host.lounges.leaveLounge({ loungeId });
  await expect(player.text(rematch.withdrawn)).toBeVisible();

  await player.pressInSight(player.button(rematch.offer));
  await expect(player.text(rematch.awaited)).toBeVisible();
  await player.inspect("rematch-waiting");
  await player.button(levels[BotLevel.EASY]).click();
  await player.button(lounge.start).click();
  await expect(player.refusal("REMATCH_UNANSWERED")).toBeVisible();
  await third.lounges.rematch({ loungeId });
  await expect(player.text(rematch.awaited)).toBeHidden();
  await player.button(lounge.start).click();
  await expect(page).toHaveURL(/\/room\//);
  const roomId = page.url().split("/").at(-1) ?? "";
  await third.opens(roomId);
  await expect(player.hand.first()).toBeVisible();
  await page.goto("/");
  await Promise.all([me.play(roomId), third.play(roomId)]);

  await expect(() => third.lounges.rematch({ loungeId })).toPass();
  await expect(player.text(rematch.offeredBy)).toContainText("Huda");
  await player.inspect("rematch-bar");
  await player.pressInSight(player.button(rematch.accept));
  await expect(player.text(lounge.waitForHost)).toBeVisible();
  await player.button(lounge.leave).click();
  await expect(player.link(lounge.create)).toBeVisible();

  const again = await playLounge(host, [me]);
  await expect(() => host.lounges.rematch({ loungeId: again.lounge.loungeId })).toPass();
  await player.pressInSight(player.button(rematch.decline));
  await expect(player.text(rematch.offeredBy)).toBeHidden();
  expect((await host.matchmaking.getStatus({})).lounge?.invited).toEqual([]);
});
