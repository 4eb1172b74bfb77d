// The installed app. Its releases come through an ingress, which can serve the shipped build under other names.

import { expect, type Page } from "@playwright/test";
import { bulletin } from "../../src/words/bulletin";
import { common } from "../../src/words/common";
import { friends } from "../../src/words/friends";
import { guide } from "../../src/words/guide";
import { install } from "../../src/words/install";
import { home } from "../../src/words/lobby";
import { Friend } from "../friend";
import { test } from "../ingress";

const controlled = (page: Page) =>
  page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
const scriptOf = (page: Page) => page.locator("script[src]").getAttribute("src");
const keptPaths = (page: Page) =>
  page.evaluate(async () => {
    const builds = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return builds.map((requests) => requests.map(({ url }) => new URL(url).pathname));
  });

/** As when the app comes back into sight after a long while. */
const comeBack = (page: Page) =>
  page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 11 * 60_000;
    document.dispatchEvent(new Event("visibilitychange"));
  });

test("the guide opens with no server, and no call's answer is kept", async ({ visit, ingress }) => {
  const player = await visit("ar", { through: ingress.url, as: await Friend.guest("سلمى") });
  const { page } = player;
  await page.goto("/");
  await controlled(page);
  await page.goto("/wallet");
  await expect(page.locator(".balance b")).toHaveText("1,000");
  expect((await keptPaths(page)).flat().filter((path) => !path.startsWith("/assets/"))).toEqual(["/index.html"]);

  ingress.stop();
  await page.goto("/guide");
  await player.link(guide.watch).click();
  await expect(page.locator(".felt")).toBeVisible();
  await page.goto("/wallet");
  await expect(player.button(common.retry)).toBeVisible();
  await expect(page.locator(".balance")).toHaveCount(0);
});

test("an open app hears of a release, and a reload always gets the newest", async ({ visit, ingress }) => {
  const player = await visit("en", { through: ingress.url });
  const { page } = player;
  await page.goto("/");
  await controlled(page);

  // Half-way through the rollout, the new worker cannot get its files and must not take over.
  ingress.release = 2;
  ingress.lacks = (path) => path.startsWith("/assets/");
  await comeBack(page);
  await expect.poll(() => ingress.asked.some((path) => path.startsWith("/assets/r2-"))).toBe(true);
  await page.waitForFunction(async () => !(await navigator.serviceWorker.ready).installing);
  await expect(player.text(bulletin.updateReady)).toBeHidden();

  ingress.lacks = () => false;
  await expect(async () => {
    await comeBack(page);
    await expect(player.text(bulletin.updateReady)).toBeVisible({ timeout: 5000 });
  }).toPass();
  await player.inspect("update-ready");
  await Promise.all([page.waitForEvent("load"), player.button(bulletin.reload).click()]);
  expect(await scriptOf(page)).toContain("/r2-");
  await expect(player.button(home.playNow)).toBeVisible();
  await expect(player.text(bulletin.updateReady)).toBeHidden();

  ingress.release = 3;
  await page.reload();
  expect(await scriptOf(page)).toContain("/r3-");
  const releases = async () => (await keptPaths(page)).map((paths) => paths.join().match(/\/(r\d)-/)?.[1]);
  await expect.poll(releases).toEqual(["r2", "r3"]);
  await expect(player.text(bulletin.updateReady)).toBeHidden();
  ingress.become("failing");
  await page.goto("/guide");
  expect(await scriptOf(page)).toContain("/r3-");
});

test("the manifest's icons are what it says, and the browser's offer to install is passed on", async ({ visit }) => {
  const player = await visit("ar", { as: await Friend.guest("سلمى") });
  const { page } = player;
  await page.goto("/");
  const { errors, data = "" } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  expect(errors).toEqual([]);
  const apple = { src: await page.locator("[rel=apple-touch-icon]").getAttribute("href"), sizes: "180x180" };
  for (const { src, sizes } of [...JSON.parse(data).icons, apple]) {
    const measure = async (src: string) => {
      const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
      return `${width}x${height}`;
    };
    expect(await page.evaluate(measure, src)).toBe(sizes);
  }

  // A headless browser makes no offer of its own.
  const offer = () =>
    page.evaluate(() => {
      const prompt = async () => document.body.setAttribute("data-prompted", "");
      dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt }));
    });
  await expect(player.button(home.playNow)).toBeVisible();
  await expect(player.text(install.offer)).toBeHidden();
  await offer();
  await player.inspect("install-offer");
  await player.button(install.action).click();
  await expect(page.locator("body")).toHaveAttribute("data-prompted");
  await offer();
  await player.button(common.close).click();
  await page.reload();
  await offer();
  await expect(player.text(install.offer)).toBeHidden();
  await page.goto("/settings");
  await offer();
  await expect(player.button(install.action)).toBeVisible();
});

test("a screen that is fetched later survives a release, with the worker and without", async ({ visit, ingress }) => {
  const [kept, plain] = [await visit("en", { through: ingress.url }), await visit("en", { through: ingress.url })];
  await plain.page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "serviceWorker"));
  for (const { page } of [kept, plain]) await page.goto("/");
  await controlled(kept.page);
  ingress.release = 2;
  for (const player of [kept, plain]) {
    await player.link(common.friends).click();
    await expect(player.text(friends.none)).toBeVisible();
  }
  expect(await scriptOf(kept.page)).not.toContain("/r2-");
  expect(await scriptOf(plain.page)).toContain("/r2-");
});

test("a script that came on its second try is not run twice by a screen that comes later", async ({
  visit,
  ingress,
}) => {
  ingress.lacks = (path) => path.endsWith(".js") && !ingress.asked.some((asked) => asked.includes(".js?try"));
  const player = await visit("en", { through: ingress.url });
  await player.page.goto("/friends");
  await expect(player.text(friends.none)).toBeVisible();
  expect(ingress.asked.filter((path) => path === "/friends")).toHaveLength(2);
});
