import { expect } from "@playwright/test";
import { newId } from "../src/api/id";
import { VERSION } from "../src/api/version";
import { bulletin } from "../src/words/bulletin";
import { common } from "../src/words/common";
import { home, ranked } from "../src/words/lobby";
import { Friend } from "./friend";
import { staff } from "./staff";
import { test } from "./visitor";

const reason = "A test";
const inAnHour = () => BigInt(Date.now() + 3_600_000);

// These hold for the whole system, so a failure must not leave them to the tests that follow.
test.afterEach(async () => {
  const { bulletin, matchmaking } = staff();
  await matchmaking.setMaintenanceMode({ on: false, reason });
  await bulletin.setMinimumClientVersion({ version: "", reason });
  for (const { announcementId } of (await bulletin.listAnnouncements({})).announcements) {
    await bulletin.removeAnnouncement({ announcementId, reason });
  }
  const guest = await Friend.guest("Omar");
  await expect(() => guest.matchmaking.startPractice({ requestId: newId() })).toPass();
});

test("announcements and maintenance reach visitors and players, and a search waits it out", async ({ visit }) => {
  const announce = async (arabic: string, english: string) => {
    const announcement = { announcementId: newId(), arabic, english, endsAtMs: inAnHour() };
    await staff().bulletin.putAnnouncement({ announcement, reason });
    return announcement;
  };
  const player = await visit("ar", { as: await Friend.guest("سلمى") });
  const { page } = player;
  await page.goto("/ranked");
  await player.button(ranked.find).click();
  await expect(player.text(ranked.searching)).toBeVisible();

  const news = await announce("بطولة <b>الجمعة</b> تبدأ الساعة 8 مساءً", "Friday's <b>cup</b> starts at 8");
  await staff().matchmaking.setMaintenanceMode({ on: true, expectedEndMs: inAnHour(), reason });
  await expect(page.getByText(news.arabic)).toBeVisible();
  await expect(player.text(bulletin.searchPaused)).toBeVisible();
  await expect(player.text(bulletin.maintenance)).toContainText(player.says(bulletin.expectedEnd));
  await player.inspect("maintenance");

  const visitor = await visit("en");
  await visitor.page.goto("/");
  await expect(visitor.page.getByText(news.english)).toBeVisible();
  const stoppage = visitor.page.locator(".concern", { hasText: bulletin.maintenance.en });
  await expect(stoppage).toBeVisible();
  expect(await visitor.page.evaluate(() => localStorage.getItem("taheet.session"))).toBeNull();
  await visitor.button(home.playNow).click();
  await expect(visitor.page.locator(".toast")).toContainText(bulletin.maintenance.en);

  await player.button(common.close).click();
  await page.reload();
  await staff().matchmaking.setMaintenanceMode({ on: false, reason });
  await expect(player.text(ranked.searching)).toBeVisible();
  await expect(page.getByText(news.arabic)).toBeHidden();
  await player.button(common.cancel).click();

  await staff().bulletin.removeAnnouncement({ announcementId: news.announcementId, reason });
  await expect(visitor.page.getByText(news.english)).toBeHidden();
  await expect(stoppage).toBeHidden();
  await visitor.button(home.playNow).click();
  await expect(visitor.hand).toHaveCount(13);
});

test("a client that is too old says so, and its update button loads one that plays", { tag: "@long" }, async ({
  visit,
}) => {
  const player = await visit("ar", { as: await Friend.guest("سلمى") });
  const { page } = player;
  // The first load gets the build as an earlier release would have numbered it. That release's file would have had
  // another name, so this one must not be cached.
  await page.route(
    "**/assets/*.js",
    async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replaceAll(`"${VERSION}"`, '"0.1.9"');
      await route.fulfill({ contentType: "text/javascript", headers: { "cache-control": "no-store" }, body });
    },
    { times: 1 },
  );
  await page.goto("/");
  await staff().bulletin.setMinimumClientVersion({ version: VERSION, reason });
  await expect(player.text(bulletin.outdated)).toBeVisible();
  await player.inspect("outdated");
  await player.button(home.playNow).click();
  await expect(page.locator(".toast")).toHaveText(bulletin.outdated.ar);
  await Promise.all([page.waitForEvent("load"), player.button(bulletin.reload).click()]);
  await player.button(home.playNow).click();
  await expect(player.hand).toHaveCount(13);
});
