import { expect } from "@playwright/test";
import { home } from "../src/words/lobby";
import { test } from "./visitor";

test("a player's streams and moves share one socket", async ({ visit }) => {
  const player = await visit("ar");
  const calls = player.calls();
  await player.page.goto("/");
  await player.button(home.playNow).click();
  await player.play();
  await player.turn();
  await expect
    .poll(() => calls.overSocket)
    .toEqual(expect.arrayContaining(["WatchPlayerEvents", "WatchRoom", "PlayCard"]));
  expect(calls.overHttp.filter((name) => /^(Watch|PlayCard)/.test(name))).toEqual([]);
  expect(calls.sockets).toBe(1);
});

test("on a network that lets a socket open and carries nothing, the game goes on by gRPC-web", async ({ visit }) => {
  // At the real pace, because the suite's own stretches the wait for a sign of life.
  const player = await visit("en", { patient: true });
  const calls = player.calls();
  await player.page.routeWebSocket("**/socket", () => undefined);
  await player.page.goto("/");
  await player.button(home.playNow).click();
  await player.play();
  await player.turn();
  await expect.poll(() => calls.overHttp).toEqual(expect.arrayContaining(["WatchRoom", "PlayCard"]));
});
