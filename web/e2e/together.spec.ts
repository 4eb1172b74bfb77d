// The main journey between friends. The rest, with tournaments and the installed app, is in `social/`.

import { expect } from "@playwright/test";
import { Activity } from "../src/gen/taheet/social/v1/friends_pb";
import { account } from "../src/words/account";
import { common } from "../src/words/common";
import { activities, friends } from "../src/words/friends";
import { inbox, news } from "../src/words/inbox";
import { lounge } from "../src/words/lobby";
import { Friend } from "./friend";
import { SMALL_PHONE, test } from "./visitor";

test("a link makes two friends, and one tap brings the other to a table", async ({ visit }) => {
  const salma = await visit("ar", { as: await Friend.guest("سلمى"), viewport: SMALL_PHONE });
  await salma.page.goto("/");
  await salma.link(common.friends).click();
  await salma.button(friends.addSome).click();
  const link = await salma.shared(salma.button(friends.shareLink));

  const omar = await visit("en");
  await omar.page.goto(link);
  await expect(omar.page.locator(".portrait")).toContainText("سلمى");
  await omar.field(account.name).fill("Omar");
  await omar.button(friends.sendRequest).click();
  await expect(omar.text(friends.waiting)).toBeVisible();

  await expect(salma.page.locator(".entry")).toContainText("Omar");
  await salma.button(inbox.accept).click();
  await expect(omar.text(friends.duel)).toBeVisible();

  await salma.page.getByLabel(friends.list.ar).check();
  await expect(salma.page.locator(".friends .row")).toContainText(["Omar"]);
  await expect(salma.page.locator(".whereabouts")).toHaveText(activities[Activity.ONLINE].ar);
  await salma.inspect("friends");
  await salma.button(friends.invite).click();
  await expect(omar.page.locator(".call")).toContainText(omar.says(news.invitation));
  await omar.pressInSight(omar.button(inbox.accept));
  await expect(omar.text(lounge.waitForHost)).toBeVisible();
  await expect(salma.page.locator(".members")).toContainText("Omar");
  await salma.button(lounge.start).click();
  await expect(omar.hand.first()).toBeVisible();
});
