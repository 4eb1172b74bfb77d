import { expect } from "@playwright/test";
import { common } from "../src/words/common";
import { lounge, practice, ranked, waysOn } from "../src/words/lobby";
import { board, matches, profile, purse } from "../src/words/records";
import { replay } from "../src/words/replay";
import { results } from "../src/words/table";
import { Friend, playLounge } from "./friend";
import { test } from "./visitor";

const HOUR_MS = 3_600_000;

const figure = (text: string) => Number(text.replace("−", "-").replace(/[^\d-]/g, ""));

async function rankAfter(stages: number, { ranking, matchmaking }: Friend): Promise<number> {
  await expect.poll(async () => (await ranking.getProfile({})).rating?.stages).toBe(stages);
  await expect.poll(async () => (await matchmaking.getStatus({})).roomId).toBe("");
  return (await ranking.getProfile({})).rank;
}

test("a search goes on behind other screens, and its match changes the wallet and the rating as shown", async ({
  visit,
}) => {
  const me = await Friend.guest("سلمى");
  const player = await visit("ar", { as: me });
  const { page } = player;
  const finds = page.getByRole("button", { name: player.says(ranked.find) });
  await page.goto("/ranked");
  // No bots fill the dearest queue, so this search lasts until it is cancelled.
  await finds.last().click();
  await expect(player.text(ranked.goesOn)).toBeVisible();
  await player.inspect("search");
  await player.link(board.title).click();
  await player.inspect("search-elsewhere");
  expect((await me.matchmaking.getStatus({})).ticket).toBeDefined();
  await player.link(ranked.searching).click();
  await expect(player.text(ranked.goesOn)).toBeVisible();
  await page.goBack();
  await player.pressInSight(player.button(common.cancel));
  await expect(player.text(ranked.searching)).toBeHidden();
  expect((await me.matchmaking.getStatus({})).ticket).toBeUndefined();

  await page.goBack();
  await finds.first().click();
  await player.link(matches.title).click();
  await expect(page).toHaveURL(/\/room\//);
  await player.playToTheEnd();
  await expect(page.locator(".gains .change")).toHaveCount(2);
  const [coins = 0, change = 0] = (await page.locator(".gains .change").allInnerTexts()).map(figure);
  expect(coins).not.toBe(0);
  await player.inspect("ranked-over");
  await player.link(common.home).click();
  await expect.poll(async () => figure(await page.locator('.top a[href="/wallet"]').innerText())).toBe(1000 + coins);
  await player.link(profile.title).click();
  await expect(page.getByRole("img", { name: player.says(profile.chartSummary) })).toBeVisible();
  expect(figure(await page.locator(".portrait b").innerText())).toBe(1500 + change);
  // Bots are no established opponents.
  await expect(page.locator(".caution")).toContainText("خصمًا متمرّسًا واحدًا");
  await player.inspect("profile-played");
});

test("“Around me” scrolls to me, namesakes are told apart, and Back finds the board as it was left", {
  tag: "@long",
}, async ({ visit }) => {
  const everyone = await Promise.all(Array.from({ length: 16 }, () => Friend.guest("أحمد")));
  // Usually two rounds: one to become established, and one to meet those who are.
  let places: number[] = [];
  for (let round = 1; places.filter(Boolean).length < 14; round++) {
    await Promise.all(everyone.map(async (friend) => friend.play(await friend.queue("quick"))));
    places = await Promise.all(everyone.map((friend) => rankAfter(round, friend)));
  }
  const { rows } = (await everyone[0]?.ranking.getLeaderboard({ pageSize: 100 })) ?? { rows: [] };
  const me = rows.flatMap((row) => everyone.filter(({ playerId }) => playerId === row.playerId)).at(-1);
  const player = await visit("ar", { as: me });
  const { page } = player;
  const aroundMe = page.getByRole("radio", { name: board.aroundMe.ar });
  await page.goto("/leaderboard");
  await expect(page.locator(".row.mine")).toContainText(`#${me?.playerId.slice(0, 6)}`);
  await player.inspect("leaderboard-played");
  await aroundMe.check();
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  const scrolled = await page.evaluate(() => scrollY);
  await player.pressInSight(page.locator(".row.mine"));
  await expect(page.locator(".portrait")).toContainText(`#${me?.playerId.slice(0, 6)}`);
  await player.link(common.back).click();
  await expect(aroundMe).toBeChecked();
  expect(await page.evaluate(() => scrollY)).toBe(scrolled);
});

test("after a duel for all their coins, the loser and the winner are told the truth and can go on", {
  tag: "@long",
}, async ({ visit }) => {
  const pair = await Promise.all([Friend.registered("Omar"), Friend.registered("سلمى")]);
  const { result } = await playLounge(pair[0], [pair[1]], { stake: 1000n });
  const [won, lost] = result.standings.map(({ seat }) =>
    pair.find(({ playerId }) => playerId === result.seats[seat]?.playerId),
  );

  const loser = await visit("ar", { as: lost });
  await loser.putClockForward(30 * HOUR_MS);
  await loser.page.goto("/wallet");
  await expect(loser.link(purse.lost).locator(".change.down")).toContainText("−1,000");
  await expect(loser.page.locator(".list .change.up")).toHaveCount(1);
  await loser.inspect("wallet-lost");
  await loser.link(purse.lost).click();
  await expect(loser.text(replay.verified)).toBeVisible();
  await loser.page.goto("/ranked");
  await expect(loser.button(ranked.find)).toBeDisabled();
  await loser.inspect("ranked-broke");
  await loser.pressInSight(loser.button(waysOn.claim));
  await expect(loser.page.getByRole("button", { name: loser.says(ranked.find) }).first()).toBeEnabled();

  // This device's clock is more than a day fast, and the countdown is to the server's midnight all the same.
  await loser.page.goto("/wallet");
  const shown = (await loser.text(purse.nextBonus).innerText()).match(/\d+/g) ?? [];
  const left = shown.reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000;
  expect(Math.abs(24 * HOUR_MS - (Date.now() % (24 * HOUR_MS)) - left)).toBeLessThan(60_000);

  const winner = await visit("ar", { as: won });
  const staked = await (await Friend.registered("Huda")).open({ stake: 50n });
  await winner.page.goto(`/room/${result.roomId}`);
  await expect(winner.text(results.withheld)).toContainText("200");
  await expect(winner.page.locator(".gains .change")).toContainText("+800");
  await winner.inspect("result-withheld");
  await winner.page.goto("/wallet");
  await expect(winner.page.locator(".row", { hasText: purse.whyWithheld.ar })).toContainText("−200");
  await winner.page.goto(`/lounge/${staked.code}`);
  await expect(winner.refusal("DAILY_WINNINGS_REACHED")).toBeVisible();
  await winner.inspect("invitation-limit");
  await winner.pressInSight(winner.link(waysOn.freeLounge));
  await expect(winner.button(lounge.create)).toBeVisible();
  await winner.page.goto("/ranked");
  await winner.page
    .getByRole("button", { name: winner.says(ranked.find) })
    .first()
    .click();
  await expect(winner.text(ranked.goesOn)).toBeVisible();
  await expect(winner.text(ranked.peopleOnly)).toBeVisible();
  await winner.inspect("search-limit");
  await winner.link(waysOn.practice).click();
  await expect(winner.button(practice.start)).toBeVisible();
  await winner.button(common.cancel).click();
  await expect(winner.text(ranked.searching)).toBeHidden();
});
