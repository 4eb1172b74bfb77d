import { expect } from "@playwright/test";
import { Speed } from "../src/gen/taheet/game/v1/game_pb";
import { coach } from "../src/words/coach";
import { common, speeds } from "../src/words/common";
import { home, practice } from "../src/words/lobby";
import { matches, purse } from "../src/words/records";
import { replay } from "../src/words/replay";
import { results, table } from "../src/words/table";
import { watchedWorkers } from "./system";
import { test, type Visitor } from "./visitor";

async function startWith(player: Visitor, seats: number, stages = 1): Promise<void> {
  await player.page.goto("/practice");
  for (let count = 1; count < stages; count++) await player.button(common.greater).click();
  const step = seats > 4 ? common.greater : common.fewer;
  for (let count = 0; count < Math.abs(seats - 4); count++)
    await player.page
      .getByRole("button", { name: player.says(step) })
      .first()
      .click();
  await player.page.getByRole("radio", { name: player.says(speeds[Speed.INSTANT]) }).check();
  await player.button(practice.start).click();
  await expect(player.page.locator(".seat")).toHaveCount(seats);
}

/** Plays until it is the player's turn with cards on the table. On some deals they lead every trick, and start again. */
async function reachMidTrick(player: Visitor): Promise<void> {
  await startWith(player, 4);
  while (await player.turn()) {
    if (await player.page.locator(".trick .played").count()) return;
    await player.play();
  }
  await reachMidTrick(player);
}

for (const language of ["ar", "en"] as const) {
  test(`a first visitor plays a whole Practice match and reviews it (${language})`, async ({ visit }) => {
    const player = await visit(language);
    const { page } = player;
    await page.goto("/");
    await expect(page.locator("html")).toHaveAttribute("dir", language === "ar" ? "rtl" : "ltr");
    await player.button(home.playNow).click();
    await expect(player.hand).toHaveCount(13);
    await expect(player.text(table.doesNotCount)).toBeVisible();

    // The next seat is on the screen's right in both languages.
    const me = Number(await page.locator(".seat.me").getAttribute("data-seat"));
    const x = async (step: number) => (await page.locator(`[data-seat="${(me + step) % 4}"]`).boundingBox())?.x ?? 0;
    expect(await x(1)).toBeGreaterThan(await x(0));
    expect(await x(3)).toBeLessThan(await x(0));

    await expect(player.legal.first()).toBeVisible();
    await expect(page.getByRole("timer")).toHaveCount(0);
    await player.button(table.hint).click();
    await expect(page.locator('.held.hinted[aria-disabled="false"]')).toBeFocused();
    await expect(page.locator(".hint .card-chip")).toBeVisible();
    await player.inspect("table-4-hint");
    await player.play();
    await expect(page.getByRole("log")).toContainText(player.says(table.played));
    await expect(player.legal.first()).toBeVisible();
    await player.button(table.lastTrick).click();
    await expect(page.getByRole("dialog").locator(".highest")).toBeVisible();
    const box = await page.getByRole("dialog").boundingBox();
    expect((box?.x ?? 0) * 2 + (box?.width ?? 0)).toBeCloseTo(360, 0);
    await player.inspect("last-trick");
    await page.keyboard.press("Escape");
    await player.play();
    await player.playToTheEnd(language === "en" ? "keyboard" : "tap");

    await expect(player.results.locator("tbody tr")).toHaveCount(4);
    await player.inspect("practice-over");
    await player.link(results.replay).click();
    await expect(player.text(replay.verified)).toBeVisible();
    await expect(player.text(replay.verifiedSeen)).toBeVisible();
    await expect(page.locator(".open-hands .card-chip")).toHaveCount(52);
    await player.button(replay.next).click();
    await expect(page.locator(".open-hands .card-chip")).toHaveCount(51);
    await player.button(coach.ask).click();
    const mistake = page.locator(".mistake").first();
    await expect(mistake.or(player.text(coach.clean)).or(player.text(coach.cleanSoFar))).toBeVisible({
      timeout: 120_000,
    });
    if (await mistake.isVisible()) {
      await mistake.click();
      await expect(page.locator(".open-hands .active :is(.better, .worse)")).toHaveCount(2);
    }
    await player.inspect("replay");

    const friend = await visit(language);
    await friend.page.goto(`${new URL(page.url()).pathname}?step=1`);
    await expect(friend.text(replay.verifiedRecorded)).toBeVisible();
    await expect(friend.page.locator(".trick .played")).toHaveCount(1);

    await page.goto("/matches");
    await expect(player.link(matches.placeOf)).toBeVisible();
    await page.goto("/wallet");
    await expect(player.text(purse.history)).toBeVisible();
    await expect(page.locator(".list .row")).toHaveCount(1);
  });
}

test("a reload, a lost connection and a killed worker in mid-trick all return to the same seat", async ({ visit }) => {
  const player = await visit("en");
  const { page } = player;
  await reachMidTrick(player);
  const position = async () => [
    await player.cards(),
    await page
      .locator(".trick")
      .innerHTML()
      .then((html) => html.match(/aria-label="[^"]+"/g)),
  ];
  const before = await position();

  await page.reload();
  await expect(player.legal.first()).toBeVisible();
  expect(await position()).toEqual(before);

  await page.context().setOffline(true);
  await expect(player.text(table.reconnecting)).toBeVisible();
  await player.inspect("reconnecting");
  await page.context().setOffline(false);
  await expect(player.text(table.reconnecting)).toBeHidden();

  const workers = await watchedWorkers();
  expect(workers).not.toEqual([]);
  // A dead worker's rooms are taken over too quickly for a card to wait, so it hangs before it dies.
  for (const pid of workers) process.kill(pid, "SIGSTOP");
  try {
    await player.play();
    await expect(player.text(table.cardOnItsWay)).toBeVisible();
  } finally {
    for (const pid of workers) process.kill(pid, "SIGKILL");
  }
  await expect(player.text(table.cardOnItsWay)).toBeHidden({ timeout: 120_000 });
  // On a slow machine the takeover can outlast the call, and then this is the same card's turn again.
  await player.play();
  await expect(page.getByRole("log")).toContainText(/TAHEET!|Burn!/);
});

test("at the real pace a trick's end is stamped and swept, and a wrong card says why", async ({ visit }) => {
  const player = await visit("ar", { patient: true });
  const { page } = player;
  await startWith(player, 2);
  await expect(player.hand).toHaveCount(26);
  await expect(player.legal.first()).toBeVisible();
  await expect(async () => {
    await page
      .locator('.held[aria-disabled="true"]')
      .first()
      .click({ position: { x: 12, y: 16 }, force: true });
    await expect(page.getByRole("alert")).toContainText("البستوني", { timeout: 3000 });
  }).toPass();
  await expect(player.hand).toHaveCount(26);
  await player.inspect("table-2");
  const animations = await page.evaluateHandle(() => {
    const names = new Set<string>();
    // `animationstart` waits for a frame, and a slow one would bring two animations in either order.
    new MutationObserver(() => {
      for (const each of document.getAnimations()) if (each instanceof CSSAnimation) names.add(each.animationName);
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
    return names;
  });
  await player.play();
  await expect
    .poll(() => animations.evaluate((names) => [...names].join(" ")))
    .toMatch(/from-seat.*stamp.*(burn-up|to-seat)/);
});

test("thirteen seats fit a small phone, a stage ends in its result, and leaving closes the Practice room", {
  tag: "@long",
}, async ({ visit }) => {
  const player = await visit("ar");
  await startWith(player, 13, 2);
  await expect(player.legal.first()).toBeVisible();
  for (const seat of await player.page.locator(".seat").all()) await expect(seat).toBeInViewport({ ratio: 0.99 });
  await player.inspect("table-13");
  await player.playToTheEnd();
  await expect(player.results.locator("tbody tr")).toHaveCount(13);
  await expect(player.results.locator("tbody tr").last()).toBeInViewport({ ratio: 0.99 });
  await player.inspect("stage-over");
  await player.button(results.next).click();
  await expect(player.page.locator(".bar .tag")).toHaveText("المرحلة 2 من 2");
  await player.button(table.menu).click();
  await player.button(table.leave).click();
  await player.button(table.leave).click();
  await expect(player.button(home.playNow)).toBeVisible();
  await expect(player.link(home.inPractice)).toBeHidden();
});
