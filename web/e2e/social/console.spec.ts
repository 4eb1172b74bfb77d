import { expect } from "@playwright/test";
import { test } from "../../console/e2e/operator";
import { calls } from "../../console/words/calls";
import { frame } from "../../console/words/frame";
import { social } from "../../console/words/social";
import { events, schedules } from "../../console/words/tournaments";
import { newId } from "../../src/api/id";
import { Role } from "../../src/gen/taheet/api/v1/api_pb";
import { Cause } from "../../src/gen/taheet/economy/v1/economy_pb";
import { TournamentState } from "../../src/gen/taheet/matchmaking/v1/tournament_pb";
import { common } from "../../src/words/common";
import { inbox } from "../../src/words/inbox";
import { causes } from "../../src/words/records";
import { states, tournaments } from "../../src/words/tournaments";
import { Friend } from "../friend";
import { staff } from "../staff";

const reason = "A test";

async function announced(title: string) {
  const listed = await staff().tournaments.listAllTournaments({ pageSize: 100 });
  return listed.tournaments.find(({ settings }) => settings?.title === title);
}

test("tournaments are scheduled on the clocks of a named place, once and repeating", async ({ operate }) => {
  const admin = await operate("en", "/tournaments");
  const day = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
  await admin.begin(calls.ScheduleTournament, [
    [events.english, "Eid cup"],
    [events.fee, "٢٠٠"],
    [events.percents, "60 30"],
    [events.zone, "Asia/Atlantis"],
    [events.localStart, `${day}T20:30`],
  ]);
  await admin.submit.click();
  await expect(admin.dialog.getByRole("alert")).toContainText(events.needsPercents.en);
  await admin.fill([[events.percents, "60%, 40%"]]);
  await admin.submit.click();
  await expect(admin.dialog.getByRole("alert")).toContainText(events.zone.en);
  await admin.fill([[events.zone, "Asia/Riyadh"]]);
  await admin.inspect("console-schedule");
  await admin.finish();
  expect(await announced("Eid cup")).toMatchObject({
    startsAtMs: BigInt(Date.parse(`${day}T17:30Z`)),
    settings: { entryFee: 200n, prizePercents: [60, 40] },
  });

  await admin.begin(calls.CreateTournamentSchedule, [
    [events.english, "Weekend"],
    [events.zone, "Asia/Dubai"],
    [schedules.time, "21:00"],
  ]);
  for (const name of ["Monday", "Tuesday", "Wednesday", "Thursday", "Saturday", "Sunday"]) {
    await admin.dialog.getByLabel(name).uncheck();
  }
  await admin.finish();
  const next = new Date(Number((await announced("Weekend"))?.startsAtMs));
  expect([next.getUTCDay(), next.getUTCHours()]).toEqual([5, 17]);
  const repeating = admin.panel(schedules.title).locator("tr", { hasText: "Weekend" });
  await expect(repeating).toContainText("Friday21:00 Asia/Dubai");
  await admin.inspect("console-tournaments");
  await admin.act(calls.StopTournamentSchedule, [], repeating);
  await expect(repeating).toHaveCount(0);
});

test("a tournament is started, inspected and cancelled, each by a role that may", async ({ operate }) => {
  const tournamentId = newId();
  const settings = { title: "Noon cup", titleAr: "كأس الظهيرة", entryFee: 100n };
  await staff().tournaments.scheduleTournament({ tournamentId, settings, reason });
  const players = await Promise.all(["هدى", "Omar", "Rami", "Nour"].map(Friend.guest));
  for (const each of players) await each.tournaments.enterTournament({ tournamentId, requestId: newId() });
  const admin = await operate("en", "/tournaments");
  await admin.act(calls.StartTournament, [], admin.row("Noon cup"));

  const name = `o${newId().slice(0, 8)}`;
  await staff().operators.addOperator({ name, role: Role.VIEWER, reason });
  const { credential } = await staff().operators.createOperatorToken({ tokenId: newId(), operatorName: name, reason });
  const other = await operate("ar", `/tournaments#token=${credential}`, { signedOut: true });
  const row = other.row(settings.titleAr);
  await expect(row).toContainText(states[TournamentState.RUNNING].ar);
  await expect(other.page.locator("tbody :is(a, button)")).toHaveCount(0);
  await expect(other.control(calls.ScheduleTournament)).toHaveCount(0);
  await staff().operators.updateOperator({ name, role: Role.MODERATOR, reason });
  await other.control(frame.refresh).click();
  await row.getByRole("link").click();
  await expect(other.panel(tournaments.standings).locator("tbody tr")).toHaveCount(4);
  await expect(other.panel(tournaments.tables).locator("tbody tr")).toContainText(["هدى"]);
  await other.inspect("console-tournament");
  await other.act(calls.CancelTournament);
  await expect(other.text(states[TournamentState.CANCELLED])).toBeVisible();
  await expect.poll(async () => (await players[0]?.economy.getWallet({}))?.wallet?.available).toBe(1000n);
  await other.page.goto(`/players/${players[0]?.playerId}?tab=ledger`);
  await other.row(causes[Cause.ENTRY_REFUND].ar).getByRole("link").click();
  await expect(other.panel({ en: settings.title, ar: settings.titleAr })).toContainText(events.settled.ar);
});

test("a player's page shows their friends and their inbox", async ({ operate }) => {
  const [me, huda, omar] = [await Friend.guest("سلمى"), await Friend.guest("Huda"), await Friend.guest("Omar")];
  await me.befriend(huda);
  await omar.friends.sendFriendRequest({ playerId: me.playerId });
  const admin = await operate("en", `/players/${me.playerId}`);
  await admin.tab(common.friends);
  const ties = admin.panel(common.friends);
  await expect(ties.locator("tbody tr")).toContainText([`Omar${social.received.en}`, `Huda${social.friend.en}`]);
  await expect(admin.panel(inbox.title)).toContainText("wants to be your friend");
  await admin.inspect("console-friends");
  expect(await admin.csv(ties)).toContain(huda.playerId);
  await ties.getByRole("link", { name: "Huda" }).click();
  await expect(admin.page.locator(".portrait")).toContainText("Huda");
});
