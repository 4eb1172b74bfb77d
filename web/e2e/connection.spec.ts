import { expect } from "@playwright/test";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { home, lounge, signIn } from "../src/words/lobby";
import { outages } from "../src/words/reasons";
import { board } from "../src/words/records";
import { Friend, PASSWORD } from "./friend";
import { type Ingress, test } from "./ingress";

const COINS = '.top a[href="/wallet"]';

test("a server that is down, a silent network and an offline device are each named", { tag: "@long" }, async ({
  visit,
  ingress,
}) => {
  const me = await Friend.guest("سلمى");
  const player = await visit("ar", { as: me, through: ingress.url });
  const { page } = player;
  const banner = page.locator(".reconnecting");
  await page.goto("/");
  await expect(page.locator(COINS)).toContainText("1,000");

  ingress.become("failing");
  await expect(banner).toContainText(outages.server.ar);
  await player.link(board.title).click();
  await expect(page.locator(".empty")).toContainText(outages.server.ar);
  await player.inspect("server-down");
  await me.economy.claimDailyBonus({});
  ingress.become("well");
  await expect(page.locator(COINS)).toContainText("1,200");
  await expect(banner).toBeHidden();
  await player.button(common.retry).click();
  await expect(page.getByRole("combobox")).toBeVisible();

  ingress.become("silent");
  await player.link(home.play).click();
  await expect(banner).toContainText(outages.silent.ar);
  await player.inspect("network-silent");
  ingress.become("well");
  await expect(banner).toBeHidden();

  await page.context().setOffline(true);
  await expect(banner).toContainText(outages.offline.ar);
  await page.context().setOffline(false);
  await expect(banner).toBeHidden();
});

test("seven tabs of a Lounge's member share their connections, and all stay current", { tag: "@long" }, async ({
  visit,
}) => {
  const me = await Friend.guest("Omar");
  await me.open();
  const player = await visit("en", { as: me });
  const tabs = [player.page];
  while (tabs.length < 7) tabs.push(await player.page.context().newPage());
  for (const tab of tabs) {
    await tab.goto("/");
    await expect(tab.locator(".concern")).toBeVisible();
  }
  await me.economy.claimDailyBonus({});
  for (const tab of tabs) await expect(tab.locator(COINS)).toContainText("1,200");
  // The last to open holds the streams.
  await tabs.pop()?.close({ runBeforeUnload: true });
  await me.accounts.rename({ displayName: "Abu Omar" });
  for (const tab of tabs) await expect(tab.locator(".pitch")).toContainText("Abu Omar");
  await player.link(lounge.title).click();
  await expect(player.text(lounge.yours)).toBeVisible();
});

test("a sign-in that is ended elsewhere offers signing in first, and makes no guest unasked", { tag: "@long" }, async ({
  visit,
}) => {
  const me = await Friend.registered("سلمى");
  const player = await visit("ar", { as: me });
  const { page } = player;
  await page.goto("/wallet");
  await expect(page.locator(COINS)).toContainText("1,000");
  await me.economy.claimDailyBonus({});
  await me.accounts.signOutEverywhere({});
  await expect(player.text(signIn.endedFor)).toContainText(me.username);
  await page.reload();
  await player.inspect("signed-out");
  await expect(page.locator(COINS)).toHaveCount(0);
  await player.pressInSight(page.locator("main").getByRole("link", { name: signIn.action.ar }));
  await player.field(account.username).fill(me.username);
  await page.locator('input[autocomplete="current-password"]').fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.locator(".balance b")).toHaveText("1,200");
});

test("a guest who is deleted elsewhere can start again", async ({ visit }) => {
  const me = await Friend.guest("Omar");
  const player = await visit("en", { as: me });
  await player.page.goto("/profile");
  await expect(player.page.locator(".portrait")).toContainText("Omar");
  await me.accounts.deleteAccount({});
  await player.button(signIn.newGuest).click();
  await expect(player.page.locator(".portrait")).toContainText(account.guest.en);
});

test.describe("during a rollout", () => {
  const isScriptOrStyles = (path: string) => /^\/assets\/.*\.(js|css)/.test(path);
  const pageLoads = ({ asked }: Ingress) => asked.filter((path) => path === "/").length;

  test("a page whose script and styles meet an old pod asks again, with no reload", async ({ visit, ingress }) => {
    ingress.lacks = (path) => isScriptOrStyles(path) && !path.endsWith("try=3");
    const player = await visit("ar", { through: ingress.url });
    await player.page.goto("/");
    await expect(player.page.locator(".top")).toHaveCSS("display", "flex");
    await player.button(home.playNow).click();
    await expect(player.hand).toHaveCount(13);
    expect(pageLoads(ingress)).toBe(1);
  });

  test("a page whose files have gone for good reloads itself", async ({ visit, ingress }) => {
    ingress.lacks = (path) => isScriptOrStyles(path) && pageLoads(ingress) === 1;
    const player = await visit("en", { through: ingress.url });
    await player.page.goto("/");
    await expect(player.button(home.playNow)).toBeVisible();
    expect(pageLoads(ingress)).toBe(2);
  });

  test("a page that no reload mends stops reloading and says so", { tag: "@long" }, async ({ visit, ingress }) => {
    ingress.lacks = isScriptOrStyles;
    const { page } = await visit("en", { through: ingress.url });
    await page.goto("/");
    await expect(page.getByRole("alert")).toContainText("could not be loaded");
    await expect(page.getByRole("alert")).toBeVisible();
    expect(pageLoads(ingress)).toBe(3);
  });
});
