import { expect, type Locator } from "@playwright/test";
import { newId } from "../src/api/id";
import { rankOf } from "../src/cards/card";
import { Speed } from "../src/gen/taheet/game/v1/game_pb";
import { requests, results, table } from "../src/words/table";
import { Friend } from "./friend";
import { loungeOfBots } from "./table-lounge";
import { DESKTOP, test, type Visitor } from "./visitor";

async function practise(
  player: Visitor,
  self: Friend,
  terms: { seats: number; speed: Speed; stages?: number },
): Promise<string> {
  const { roomId } = await self.matchmaking.startPractice({ ...terms, requestId: newId() });
  await player.page.goto(`/room/${roomId}`);
  await expect(player.page.locator(".seat")).toHaveCount(terms.seats);
  return roomId;
}

/** A Practice of thirteen in which the player will seldom pick up, and so goes out early. */
async function dealLowCards(self: Friend): Promise<string> {
  const { roomId } = await self.matchmaking.startPractice({ seats: 13, speed: Speed.RELAXED, requestId: newId() });
  const enough = new AbortController();
  for await (const { snapshot, events } of self.tables.watchRoom({ roomId }, { signal: enough.signal })) {
    const dealt = events.flatMap(({ kind }) => (kind.case === "stageStarted" ? kind.value.hand : []));
    const hand = snapshot?.hand.length ? snapshot.hand : dealt;
    if (!hand.length) continue;
    enough.abort();
    if (hand.every((card) => rankOf(card) <= rankOf("8S"))) return roomId;
    break;
  }
  return dealLowCards(self);
}

async function expectClear(notice: Locator, others: Locator): Promise<void> {
  const a = await notice.boundingBox();
  if (!a) throw new Error("the notice is not shown");
  const boxes = await others.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
  const covered = boxes.filter((b) => a.x < b.right && b.x < a.x + a.width && a.y < b.bottom && b.y < a.y + a.height);
  expect(boxes.length).toBeGreaterThan(0);
  expect(covered).toEqual([]);
}

test("someone who is out skips to the result, which shows all thirteen seats", async ({ visit }) => {
  const self = await Friend.guest("سلمى");
  const player = await visit("ar", { as: self });
  const skip = player.button(table.skip);
  const calls = player.calls();
  const skips = () => [...calls.overHttp, ...calls.overSocket].filter((name) => name === "SkipAhead");
  // Even with low cards the player can be among the last, and then there is nothing to skip.
  await expect(async () => {
    await player.page.goto(`/room/${await dealLowCards(self)}`);
    for (;;) {
      await expect(skip.or(player.legal).or(player.results).first()).toBeVisible();
      if (!(await player.legal.count())) break;
      await player.legal.first().click({ position: { x: 12, y: 16 } });
    }
    calls.overHttp.length = calls.overSocket.length = 0;
    await skip.click({ timeout: 5000 });
    await expect.poll(skips, { timeout: 5000 }).not.toEqual([]);
  }).toPass();
  await expect(player.results).toBeVisible();
  expect(skips()).toHaveLength(1);
  const rows = await player.results.locator("tbody tr").all();
  expect(rows).toHaveLength(13);
  for (const each of [...rows, player.button(results.again), player.link(results.replay)]) {
    await expect(each).toBeInViewport({ ratio: 0.99 });
  }
  await player.inspect("over-13");
  await player.button(results.again).click();
  await expect(player.hand.first()).toBeVisible();
});

test("a trick's reason stays, notices cover no seat, and an idle Practice gives warning", { tag: "@long" }, async ({
  visit,
}) => {
  const self = await Friend.guest("سلمى");
  const player = await visit("ar", { as: self });
  const { page } = player;
  const roomId = await practise(player, self, { seats: 4, speed: Speed.INSTANT });
  await player.play();
  await player.turn();
  const news = page.locator(".news");
  await expect(
    news.getByText(player.says(table.allFollowed)).or(news.getByText(player.says(table.lacked))),
  ).toBeVisible();
  await player.inspect("table-reason");

  const closesAt = async () => {
    for await (const { snapshot } of self.tables.watchRoom({ roomId })) return snapshot?.turn?.closesAtMs;
  };
  const before = await closesAt();
  await expect(player.text(table.closesSoon)).toBeHidden();
  // Of the room's 15 idle minutes, the page is made to think that 13 and a half have passed.
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 810_000;
  });
  await expect(player.text(table.closesSoon)).toBeVisible();
  await expectClear(news, page.locator(".seat"));
  await player.inspect("table-idle");
  await player.button(table.stillHere).click();
  await expect.poll(closesAt).toBeGreaterThan(before ?? 0n);
});

test("in a Lounge bots keep their names, an answer stays, and the clock is the server's", async ({ visit }) => {
  const self = await Friend.guest("Najm");
  const player = await visit("en", { as: self, viewport: DESKTOP });
  const { page } = player;
  await player.putClockForward(3_600_000);
  const { lounge, botIds } = await loungeOfBots(self, { bots: 4, stages: 1 });
  const { loungeId } = lounge;
  await self.lounges.removeMember({ loungeId, memberId: botIds[0] });
  await page.goto(`/lounge/${loungeId}`);
  const bots = ["Najm (2)", "Barq", "Raad"];
  await expect(page.locator(".members .name")).toHaveText(["Najm", ...bots]);
  await self.start(lounge);
  await expect(page.locator(".seat:not(.me) .name")).toHaveText(bots);

  await player.turn();
  // The device's clock is an hour ahead.
  await expect(page.getByRole("timer")).toHaveText(/^(5\d\d|600)$/);
  await player.button(requests.ask).click();
  await player.button(requests.right).click();
  await expect(page.locator(".news")).toContainText(player.says(requests.given));
  await player.turn();
  await expect(page.locator(".news")).toContainText(player.says(requests.given));
  await player.inspect("table-answer");
  await player.putClockForward(-7_200_000);
  await expect(page.getByRole("timer")).toHaveText(/^(5\d\d|600)$/);
});

test("a lost connection covers no seat, and “I am back” takes the seat from the stand-in", async ({ visit }) => {
  const [self, other] = [await Friend.guest("سلمى"), await Friend.guest("سلمى")];
  // The other never plays, so the match is still there to come back to.
  const lounge = await self.open({ seats: 2 });
  await other.join(lounge);
  const roomId = await self.start(lounge);
  await Promise.all([self.opens(roomId), other.opens(roomId)]);
  const player = await visit("ar", { as: self });
  const { page } = player;
  await page.goto(`/room/${roomId}`);
  await expect(page.locator(".seat:not(.me) .name")).toHaveText("سلمى (2)");
  await self.leave(roomId);
  await expect(player.text(table.standingIn)).toBeVisible();
  await page.context().setOffline(true);
  await expect(player.text(table.reconnecting)).toBeVisible();
  await expectClear(page.locator(".reconnecting"), page.locator(".seat"));
  await player.inspect("table-offline");
  await page.context().setOffline(false);
  await expect(player.text(table.standingIn)).toBeVisible();
  await player.inspect("table-stand-in");
  await player.button(table.takeSeat).click();
  await expect(player.text(table.standingIn)).toBeHidden();
});

test("a refusal covers no seat, and the last trick opens only when asked", { tag: "@long" }, async ({ visit }) => {
  const self = await Friend.guest("سلمى");
  const player = await visit("ar", { as: self });
  const { page } = player;
  await practise(player, self, { seats: 2, speed: Speed.INSTANT });
  await player.turn();
  await page
    .locator('.held[aria-disabled="true"]')
    .first()
    .click({ position: { x: 12, y: 16 }, force: true });
  await expectClear(page.locator(".toast"), page.locator(".seat"));
  await player.inspect("table-refusal");

  const roomId = await practise(player, self, { seats: 13, speed: Speed.INSTANT, stages: 2 });
  await player.play();
  await expect(player.button(table.lastTrick)).toHaveAttribute("aria-disabled", "false");
  await player.button(table.lastTrick).click();
  const studied = await page.getByRole("dialog").innerText();
  // The stage is played out from another device, and the next is dealt, behind the dialog.
  const { tables } = self;
  for await (const { snapshot, events } of tables.watchRoom({ roomId })) {
    if (snapshot?.stage === 2 || events.some(({ kind }) => kind.case === "stageStarted")) break;
    const turns = [snapshot?.turn, ...events.map(({ kind }) => (kind.case === "turnStarted" ? kind.value : undefined))];
    for (const each of turns)
      if (each?.legal[0]) await tables.playCard({ roomId, turn: each.turn, card: each.legal[0] });
  }
  await page.locator(".stage-over button").dispatchEvent("click");
  await expect(page.locator(".bar .tag")).toHaveText("المرحلة 2 من 2");
  expect(await page.getByRole("dialog").innerText()).toBe(studied);
  await page.keyboard.press("Escape");
  await player.play();
  await expect(player.button(table.lastTrick)).toHaveAttribute("aria-disabled", "false");
  await expect(page.getByRole("dialog")).toBeHidden();
});
