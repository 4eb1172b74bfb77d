// The main journeys, in Firefox and in WebKit.

import { expect } from "@playwright/test";
import { Key } from "selenium-webdriver";
import { newId } from "../../src/api/id";
import { Speed } from "../../src/gen/taheet/game/v1/game_pb";
import { account } from "../../src/words/account";
import { common, speeds } from "../../src/words/common";
import { concerns, home, lounge, practice, ranked, rematch, signIn, waysOn } from "../../src/words/lobby";
import { board, purse } from "../../src/words/records";
import { replay } from "../../src/words/replay";
import { results } from "../../src/words/table";
import { Friend, PASSWORD } from "../friend";
import { Ingress } from "../ingress";
import { test } from "./browser";

const both = (text: string) => ({ en: text, ar: text });

test("a first visitor plays a Practice match over the socket and through a reload, and opens its replay", async ({
  person,
}) => {
  await person.arrive("ar", "/");
  await person.find("button", home.playNow);
  await person.inspect("home");
  await person.press(home.practice);
  await (await person.find("label", speeds[Speed.INSTANT])).click();
  await person.press(practice.start);
  expect(await person.play()).toBe(true);
  await person.inspect("table");
  await person.driver.navigate().refresh();
  while (await person.play());
  expect(await person.count(".match-over tbody tr")).toBe(4);
  const fetched = await person.driver.executeScript<string[]>(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  expect(fetched.join(), "the script came over HTTP").toContain("/assets/");
  expect(fetched.join(), "the cards went over the socket").not.toContain("/PlayCard");
  await person.inspect("result");
  await person.press(results.replay);
  await person.find("main", replay.verified);
  await person.inspect("replay");
});

test("a guest joins a public Lounge, is fetched to its table, and accepts a rematch", async ({ person }) => {
  const host = await Friend.guest("Omar");
  const name = `مجلس ${newId().slice(0, 4)}`;
  const open = await host.open({ name, listed: true });
  await person.arrive("ar", "/lounges");
  await person.press(both(name));
  await person.type(account.name, "Salma");
  await person.press(lounge.join);
  await person.find("p", lounge.waitForHost);
  await person.inspect("lounge");
  await person.press(board.title);
  await person.find("a", concerns.inLounge);
  const roomId = await host.start(open);
  await person.find(".hand .held");
  const me = await Friend.resume(await person.driver.executeScript<string>('return localStorage["taheet.session"]'));
  await Promise.all([host.play(roomId), me.play(roomId)]);
  await person.find("button", rematch.offer);
  await host.lounges.rematch({ loungeId: open.loungeId });
  await person.press(rematch.accept);
  await person.find(".members", both("Salma"));
  await person.press(lounge.leave);
  await person.find("a", lounge.create);
});

test("a guest registers for a staked Lounge, is signed out from elsewhere, and signs in", async ({ person }) => {
  const open = await (await Friend.registered("Omar")).open({ stake: 50n });
  const username = `w${newId().slice(0, 10)}`;
  await person.arrive("en", `/lounge/${open.code}`);
  await person.press(waysOn.register);
  await person.type(account.username, username);
  await person.type(account.newPassword, PASSWORD);
  await person.inspect("register");
  await person.press(account.register);
  await person.press(lounge.joinFor);
  await person.find("p", lounge.waitForHost);

  const me = await Friend.resume(await person.driver.executeScript<string>('return localStorage["taheet.session"]'));
  await me.accounts.signOutEverywhere({});
  await person.find("h1", signIn.ended);
  await person.press(signIn.action);
  await person.type(account.username, username);
  await person.type(account.password, PASSWORD + Key.ENTER);
  await person.find("p", lounge.waitForHost);
});

test("a search and the coins follow a player across screens and tabs", async ({ person }) => {
  const { driver } = person;
  await person.arrive("en", "/ranked");
  await person.press(ranked.find);
  await person.find("small", ranked.goesOn);
  await person.press(home.play);
  await person.find("a", ranked.searching);
  const [first, address] = [await driver.getWindowHandle(), await driver.getCurrentUrl()];

  await driver.switchTo().newWindow("tab");
  await driver.get(`${address}wallet`);
  await person.find("a", ranked.searching);
  await person.press(purse.claim);
  await person.find("small", purse.nextBonus);
  await person.inspect("wallet");
  await driver.close();

  await driver.switchTo().window(first);
  await person.find(".top a", both("1,200"));
  await person.press(common.cancel);
  await expect.poll(() => person.count(".concern"), { timeout: 45_000 }).toBe(0);
});

test("a page whose script and styles meet an old pod recovers", async ({ person }) => {
  const ingress = new Ingress();
  ingress.lacks = (path) => /^\/assets\/.*\.(js|css)$/.test(path);
  await ingress.start();
  try {
    await person.driver.get(ingress.url);
    const header = await person.find(".top");
    await expect.poll(() => header.getCssValue("display"), { timeout: 45_000 }).toBe("flex");
    expect(ingress.asked.filter((path) => path === "/")).toHaveLength(1);
  } finally {
    ingress.stop();
  }
});
