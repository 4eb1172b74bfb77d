import { expect } from "@playwright/test";
import { coach } from "../src/words/coach";
import { guide, lesson } from "../src/words/guide";
import { replay } from "../src/words/replay";
import { results, table } from "../src/words/table";
import { Friend } from "./friend";
import { loungeOfBots } from "./table-lounge";
import { SCREEN_SIZES, test } from "./visitor";

test("a replay's stages are told apart on a phone, and someone who made no move is not praised", {
  tag: "@long",
}, async ({ visit }) => {
  const self = await Friend.guest("سلمى");
  const player = await visit("ar", { as: self });
  const { page } = player;
  const roomId = await self.start((await loungeOfBots(self, { bots: 3, stages: 4 })).lounge);
  await self.leave(roomId);
  await page.goto(`/room/${roomId}`);
  await player.link(results.replay).click();

  const tabs = page.locator(".stage-tabs button");
  await expect(tabs).toHaveCount(4);
  await expect(tabs.first()).toBeInViewport();
  const firstDeal = await page.locator(".open-hands").innerHTML();
  await tabs.nth(2).click();
  await expect(tabs.nth(2)).toHaveAttribute("aria-current", "true");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("المرحلة 3 من 4");
  expect(await page.locator(".open-hands").innerHTML()).not.toBe(firstDeal);
  while (!(await page.locator(".stamp").isVisible())) await player.button(replay.next).click();
  await player.inspect("replay-stages");
  await expect(page).toHaveURL(/stage=3&step=[1-9]/);
  await expect(async () => {
    const step = await player.field(replay.position).inputValue();
    expect(page.url()).toMatch(new RegExp(`step=${step}$`));
  }).toPass();
  await page.reload();
  await expect(page.locator(".stamp")).toBeVisible();

  await expect(player.text(coach.noChoice)).toBeVisible();
  await expect(player.button(coach.ask)).toBeHidden();
});

for (const [language, viewport] of SCREEN_SIZES) {
  test(`the guide leads through the lesson to a table (${language})`, async ({ visit }) => {
    // At the real pace, because the suite's own stretches the time for reading a caption.
    const player = await visit(language, { viewport, patient: true });
    const { page } = player;
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto("/guide");
    const several = page.locator("details").nth(4);
    await several.locator("summary").click();
    await expect(several.locator("p").first()).not.toContainText(player.says(guide.houseRule));
    await expect(several.locator("p").last()).toContainText(player.says(guide.houseRule));
    await player.inspect("guide-answers");
    await player.link(guide.watch).click();
    while (!(await player.text(lesson.taheet).isVisible())) await player.button(replay.next).click();
    await player.inspect("lesson");
    const position = async () => Number(await player.field(replay.position).inputValue());
    const before = await position();
    await player.button(replay.play).click();
    await expect.poll(position).toBeGreaterThan(before);
    await player.button(replay.pause).click();
    await player.field(replay.position).fill(String(before + 1));
    await expect(player.text(lesson.next)).toBeVisible();
    await player.field(replay.position).press("End");
    await expect(player.text(lesson.loses)).toBeVisible();
    await player.button(guide.tryIt).click();
    await expect(player.text(table.doesNotCount)).toBeVisible();
  });
}
