import { expect, type Page } from "@playwright/test";
import { home } from "../src/words/lobby";
import { test } from "./visitor";

/** The RPCs that the page posts over HTTP from now on. */
function posted(page: Page): string[] {
  const names: string[] = [];
  page.on("request", (request) => request.method() === "POST" && names.push(request.url().replace(/.*\//, "")));
  return names;
}

test("a player's streams and moves share one socket", async ({ visit }) => {
  const player = await visit("ar");
  const calls = posted(player.page);
  let sockets = 0;
  player.page.on("websocket", () => sockets++);
  await player.page.goto("/");
  await player.button(home.playNow).click();
  for (let moves = 0; moves < 3; moves++) await player.play();
  expect(calls.filter((name) => /^(Watch|PlayCard)/.test(name))).toEqual([]);
  expect(sockets).toBe(1);
});

test("on a network that lets a socket open and carries nothing, the game goes on by gRPC-web", async ({ visit }) => {
  const player = await visit("en");
  const calls = posted(player.page);
  await player.page.routeWebSocket("**/socket", () => undefined);
  await player.page.goto("/");
  await player.button(home.playNow).click();
  for (let moves = 0; moves < 3; moves++) await player.play();
  expect(calls).toEqual(expect.arrayContaining(["WatchRoom", "PlayCard"]));
});
