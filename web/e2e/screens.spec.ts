import { expect } from "@playwright/test";
import { newId } from "../src/api/id";
import { BotLevel, Speed } from "../src/gen/taheet/game/v1/game_pb";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { guide } from "../src/words/guide";
import { home, lounge, practice, ranked, signIn, waysOn } from "../src/words/lobby";
import { board, matches, profile, purse } from "../src/words/records";
import { Friend } from "./friend";
import { SCREEN_SIZES, test } from "./visitor";

const PRACTICE = { en: "Practice", ar: "Practice" };

/** What each link on Home is called, where it leads, and the heading there. */
const LINKS = [
  [ranked.title, "/ranked", ranked.title],
  [lounge.title, "/lounges", lounge.title],
  [home.practice, "/practice", PRACTICE],
  [home.bonusWaiting, "/wallet", purse.title],
  [board.title, "/leaderboard", board.title],
  [matches.title, "/matches", matches.title],
  [guide.tab, "/guide", guide.title],
  [profile.title, "/profile", profile.title],
  [account.settings, "/settings", account.settings],
  [signIn.short, "/sign-in?next=%2F", account.signIn],
] as const;

for (const [language, viewport] of SCREEN_SIZES) {
  test(`every link on Home opens its screen, which fits and passes axe (${language})`, async ({ visit }) => {
    const player = await visit(language, { viewport });
    const { page } = player;
    await page.goto("/");
    await player.inspect("home");
    for (const [link, address, heading] of LINKS) {
      await player.link(link).click();
      await expect(page).toHaveURL(address);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(heading[language]);
      await player.inspect(address.replace(/^.|\?.*/g, ""));
      await page.goBack();
    }
    await player.inspect("home-guest");
    await player.link(home.learn).click();
    await expect(page.locator(".seat").first()).toBeVisible();
    await page.goto("/matches");
    await player.link(waysOn.practice).click();
    await expect(page).toHaveURL("/practice");
    await page.goto("/no/such/page");
    await player.link(common.home).click();
    await expect(player.button(home.playNow)).toBeVisible();
  });
}

test("an unfinished Practice is ended only when the player says so, and its closing is told", async ({ visit }) => {
  const me = await Friend.guest("سلمى");
  const start = () => me.matchmaking.startPractice({ requestId: newId(), seats: 2, speed: Speed.INSTANT });
  const { roomId } = await start();
  const player = await visit("ar", { as: me });
  const { page } = player;
  await page.goto("/");
  await expect(player.button(home.continuePractice)).toBeVisible();
  await player.inspect("home-practice");
  await player.pressInSight(player.button(home.continuePractice));
  await expect(page).toHaveURL(`/room/${roomId}`);

  await page.goto("/practice");
  await expect(player.link(home.inPractice)).toBeVisible();
  await player.button(practice.start).click();
  await expect(player.text(practice.replaces)).toBeVisible();
  await player.inspect("practice-replace");
  await player.link(home.continuePractice).click();
  await expect(page).toHaveURL(`/room/${roomId}`);
  await page.goBack();
  await player.button(practice.start).click();
  await player.button(practice.startAnew).click();
  await expect(player.hand).toHaveCount(13);

  const replacing = page.url().split("/").at(-1) ?? "";
  await page.goto("/");
  await page.waitForFunction((id) => localStorage.getItem("taheet.left-practice")?.includes(id), replacing);
  await me.leave(replacing);
  await expect(player.text(home.practiceClosed)).toBeVisible();
  await player.inspect("home-practice-closed");
  await player.button(common.close).click();
  await expect(player.text(home.practiceClosed)).toBeHidden();
  await expect(player.button(home.playNow)).toBeVisible();
});

test("what release 0.1.0 kept in the browser still holds", async ({ visit }) => {
  const me = await Friend.guest("Omar");
  const player = await visit("ar", { as: me });
  const { page } = player;
  const kept = {
    language: "en",
    sound: false,
    "four-colours": true,
    "last-lounge": { roomId: newId(), loungeId: newId() },
    practice: { seats: 6, stages: 2, speed: Speed.INSTANT, botLevel: BotLevel.EASY, turnClock: false },
  };
  await page.addInitScript((kept) => {
    for (const [name, value] of Object.entries(kept)) localStorage.setItem(`taheet.${name}`, JSON.stringify(value));
  }, kept);
  await page.goto("/");
  await expect(page.locator(".pitch")).toContainText("Omar");
  await expect(page.locator("html")).toHaveClass("four-colours");
  await page.getByRole("button", { name: home.playNow.en }).click();
  await expect(page.locator(".seat")).toHaveCount(6);
  expect(page.url()).toContain(`/room/${(await me.matchmaking.getStatus({})).practiceRoomId}`);
});

test("the first load is under 300 KB on the wire, and a chosen language is kept", async ({ visit }) => {
  const { page } = await visit("ar");
  const response = await page.goto("/", { waitUntil: "networkidle" });
  expect(response?.headers()["content-security-policy"]).toContain("default-src 'self'");
  const loaded = await page.evaluate(() =>
    ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type).map((entry) => entry.toJSON())),
  );
  expect(loaded.filter(({ name }) => name.endsWith(".woff2"))).toHaveLength(2);
  expect(loaded.reduce((sum, { transferSize }) => sum + transferSize, 0)).toBeLessThan(300_000);
  await page.getByRole("button", { name: "English" }).click();
  await page.reload();
  await expect(page.getByRole("button", { name: home.playNow.en })).toBeVisible();
});
